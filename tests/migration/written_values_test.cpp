#include <gmock/gmock.h>

#include "migration/tables/field_rule.h"

namespace ordex {
namespace {

using testing::HasSubstr;

// The JSON, or the cause after "row: " or "file: ", by how much it spoils.
std::string Convert(const std::string& path, Cell cell, const Spelling::Settings& settings = {}) {
  FieldRule rule{path, "x", TypeOfField(path)};
  EXPECT_TRUE(rule.spelling.SetAll(settings).ok());
  std::string json;
  const absl::Status status = rule.Convert(cell, json);
  if (status.ok()) return json;
  return fmt::format("{}: {}", FaultOf(status) == Fault::kBadArgument ? "file" : "row",
                     MessageOf(status));
}

TEST(WrittenValuesTest, EverySpellingOfADateGivesTheSameInstant) {
  for (const char* text :
       {"2026-03-14 20:05:00", "2026-03-14T20:05", "2026/3/14 20:05", "14/03/2026 20:05",
        "3/14/2026 8:05 PM", "14.03.2026 20:05:00", "14-Mar-26 20:05",
        "Sat, 14 Mar 2026 12:05:00 GMT", "March 14th, 2026 at 8:05 p.m.", "2026年3月14日 20时05分",
        "2026年3月14日 下午8:05", "20260314200500", "1773489900", "1773489900000",
        "2026-03-14 09:05:00 -0300", " 2026-03-14 12:05:00+00\u00A0", "20:05 14/03/2026"})
    EXPECT_EQ(Convert("created_at", {text}, {{"tz", "Asia/Shanghai"}}),
              R"("2026-03-14T20:05:00+08:00")")
        << text;
  EXPECT_EQ(Convert("created_at", {"3/3/2026 12:30 AM"}), R"("2026-03-03T00:30:00Z")");
  EXPECT_EQ(Convert("created_at", {"46095.5"}, {{"date_format", "excel"}}),
            R"("2026-03-14T12:00:00Z")");
  for (const char* number : {"20526", "1773446400000", "1773446400000000", "1773446400000000000"})
    EXPECT_EQ(Convert("created_at", {number, true, true}, {{"tz", "+08:00"}}),
              R"("2026-03-14T00:00:00+08:00")")
        << number;
}

TEST(WrittenValuesTest, ADateThatCouldBeEitherNeedsTheFlag) {
  for (const char* text : {"01/02/2026", "1.2.2026 10:00", "14/03/26"})
    EXPECT_THAT(Convert("created_at", {text}),
                AllOf(HasSubstr("file: "), HasSubstr("--date-format")));
  for (const char* format : {"dmy", "%d/%m/%Y %H:%M", "HH:mm dd/MM/yyyy", "DD-MM-YY"})
    EXPECT_EQ(Convert("created_at", {"01/02/2026"}, {{"date_format", format}}),
              R"("2026-02-01T00:00:00Z")")
        << format;
  EXPECT_EQ(Convert("created_at", {"01/02/26"}, {{"date_format", "mdy"}}),
            R"("2026-01-02T00:00:00Z")");
  EXPECT_THAT(Convert("created_at", {"14/03/2026"}, {{"date_format", "mdy"}}), HasSubstr("row: "));
  for (const char* text : {"2026-02-30", "2026-03", "2026", "yesterday", "2026-03-01 25:00",
                           "2026-03-01 10:00 CST", "46095", "2026031420", "1 2 3 4"})
    EXPECT_THAT(Convert("created_at", {text}),
                AllOf(HasSubstr("row: "), HasSubstr("is not a date")))
        << text;
  for (const char* text : {"", "NULL", "\\N", "0000-00-00 00:00:00"})
    EXPECT_EQ(Convert("paid_at", {text}), "");
}

TEST(WrittenValuesTest, MoneyIsADecimal) {
  const Spelling::Settings major = {{"money", "major"}};
  for (const char* text : {"1234.5", "1234,50", "1,234.50", "1.234,50", "1 234,5", "1'234.50",
                           "£1,234.50", "R$ 1.234,50", "1234.5000 EUR", "+01234.5"})
    EXPECT_EQ(Convert("amount", {text}, major), "123450") << text;
  for (const char* text : {"-0.07", "(0.07)", "0,07-", "−.07"})
    EXPECT_EQ(Convert("amount", {text}, major), "-7") << text;
  EXPECT_EQ(Convert("amount", {"92233720368547758.07"}, major), "9223372036854775807");
  EXPECT_EQ(Convert("amount", {"1,234,567"}, major), "123456700");
  EXPECT_EQ(Convert("amount", {"1,234"}, {{"money", "major"}, {"decimal", "."}}), "123400");
  EXPECT_EQ(
      Convert("amount", {"1,234"}, {{"money", "major"}, {"decimal", ","}, {"money_digits", "3"}}),
      "1234");
  EXPECT_EQ(Convert("amount", {"1.250", true}, major), "125");
  EXPECT_EQ(Convert("order_id", {R"(="0012")"}), R"("0012")");
  EXPECT_EQ(Convert("items.quantity", {"6.0"}), "6");
}

TEST(WrittenValuesTest, WhatIsInDoubtNamesItsFlag) {
  const Spelling::Settings major = {{"money", "major"}};
  for (const char* text : {"2.55", "3.00"})
    EXPECT_THAT(Convert("amount", {text}), AllOf(HasSubstr("file: "), HasSubstr("--money major")));
  EXPECT_THAT(Convert("amount", {"1,234"}, major),
              AllOf(HasSubstr("file: "), HasSubstr("--decimal")));
  EXPECT_THAT(Convert("amount", {"0.001"}, major),
              AllOf(HasSubstr("row: "), HasSubstr("--money-digits")));
  for (const char* text : {"12K", "1e3", "1,23,4", "5%", "--1", "92233720368547758.08", "1 2", "."})
    EXPECT_THAT(Convert("amount", {text}, major), HasSubstr("row: ")) << text;
  EXPECT_THAT(Convert("order_id", {"5.36365E+11"}), HasSubstr("a spreadsheet has rounded it"));
}

}  // namespace
}  // namespace ordex

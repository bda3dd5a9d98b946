#include <absl/strings/str_replace.h>

#include "tests/support/command_test.h"

namespace ordex {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kExport = R"(Invoice,Date,Title,Qty,Price,status
1,2026-03-14 10:05,"Pot; 12"" wide",2,1.15,paid
2,2026-03-15 09:00,Cup,-1,0.07,
1,2026-03-14 10:00,Lid,1,20,
1,2026-03-14 10:00,Lid,1,20,
)";

class FileImportTest : public CommandTest {
 protected:
  std::string Import(std::string_view text, std::vector<std::string> more = {}, int exit_code = 0) {
    more.insert(more.end(), {"--merchant", "m", "--money", "major"});
    for (const char* map : {"order_id=Invoice", "created_at=Date", "items.title=Title",
                            "items.quantity=Qty", "items.price=Price"})
      more.insert(more.end(), {"--map", map});
    more.insert(more.begin(), {"import", folder_.Write("a.csv", text)});
    return Run(more, exit_code);
  }

  const std::multiset<std::string> expected_ = {
      Canonical(
          R"({"merchant_id":"m","order_id":"1","created_at":"2026-03-14T10:00:00Z","status":"paid","amount":4230,"items":[
        {"title":"Pot; 12\" wide","quantity":2,"price":115},{"title":"Lid","quantity":1,"price":2000},{"title":"Lid","quantity":1,"price":2000}]})"),
      Canonical(
          R"({"merchant_id":"m","order_id":"2","created_at":"2026-03-15T09:00:00Z","amount":-7,"items":[{"title":"Cup","quantity":-1,"price":7}]})")};
};

TEST_F(FileImportTest, RowsWithOneIdAreOneOrdersLinesAndASecondRunChangesNothing) {
  EXPECT_THAT(Import(kExport), HasSubstr("Stored 2 orders"));
  EXPECT_EQ(OrdersIn(), expected_);
  const std::string token = api().Get("/v1/changes").At("next");
  Import(kExport);
  EXPECT_EQ(api().Get("/v1/changes?after=" + token)["changes"].size, 0);
}

TEST_F(FileImportTest, EveryWayOfSavingGivesTheSameOrders) {
  using absl::StrReplaceAll;
  const std::string clean = kExport;
  int number = 0;
  for (const std::string& text :
       {StrReplaceAll(clean, {{",", ";"}, {".", ","}}), StrReplaceAll(clean, {{",", "\t"}}),
        StrReplaceAll(clean, {{",", " | "}}),
        "\xEF\xBB\xBF" + StrReplaceAll(clean, {{"\n", "\r\n"}}),
        StrReplaceAll(clean, {{"\n", "\r"}}), clean.substr(0, clean.size() - 1),
        StrReplaceAll(clean, {{"Invoice,Date", " INVOICE , date"}, {"status", "Status "}}),
        "sep=,\nSales, March\n\n" + clean, StrReplaceAll(clean, {{"\n", "\n\n,,,,,\n"}}),
        StrReplaceAll(clean, {{"\n", ",,\n"}}), clean + clean.substr(0, clean.find('\n')),
        StrReplaceAll(clean, {{"2026-03-14", "14/03/2026"}, {"2026-03-15", "Mar 15 2026"}})}) {
    const std::string index = fmt::format("saved-{}", ++number);
    Import(text, {"--index", index});
    EXPECT_EQ(OrdersIn(index), expected_) << text;
  }
}

TEST_F(FileImportTest, OtherEncodingsNeedTheFlag) {
  // 订单号,时间 and 茶 in GB18030.
  const std::string csv = folder_.Write(
      "gb.csv", "\xB6\xA9\xB5\xA5\xBA\xC5,\xCA\xB1\xBC\xE4,status\n1,2026-03-01,\xB2\xE8\n");
  const std::string json = folder_.Write("gb.jsonl",
                                         "{\"\xB6\xA9\xB5\xA5\xBA\xC5\":\"2\",\"\xCA\xB1\xBC\xE4\":"
                                         "\"2026-03-01\",\"status\":\"\xB2\xE8\"}");
  for (const std::string& file : {csv, json}) {
    std::vector<std::string> command = {"import",          file,    "--merchant",     "m", "--map",
                                        "order_id=订单号", "--map", "created_at=时间"};
    EXPECT_THAT(Run(command, 1), HasSubstr("--encoding"));
    command.insert(command.end(), {"--encoding", "gb18030"});
    Run(command);
  }
  EXPECT_EQ(api().Get("/v1/orders").At("orders.status"), "茶,茶");
  EXPECT_THAT(Import("Invoice\n\xFF\xFF", {"--encoding", "gb18030"}, 1),
              HasSubstr("line 2: it has bytes that are not gb18030"));
  EXPECT_THAT(Import("\xFF\xFEI", {}, 1), HasSubstr("--encoding utf-16"));
}

TEST_F(FileImportTest, BadRowsGoToTheRejectsFileAndTheRestAreStored) {
  const std::string rejects = folder_ / "rejects.jsonl";
  const std::string text = std::string(kExport) +
                           "3,2026-03-01,\"Two\nlines\",1\n,2026-03-01,A,1,1,\n4,soon,A,1,1,\n5,"
                           "2026-03-01,A,1,0.001,\n6,,A,1,1,\n";
  EXPECT_THAT(Import(text, {"--rejects", rejects}, 1), HasSubstr("rejected 5"));
  EXPECT_EQ(OrdersIn(), expected_);
  EXPECT_THAT(*ReadFile(rejects),
              AllOf(HasSubstr(R"(a.csv","line":6,"cause":"it has 4 cells, but the header has 6)"),
                    HasSubstr(R"(8,"cause":"Invoice: every row needs)"),
                    HasSubstr(R"(9,"cause":"Date: \"soon\" is not a date)"),
                    HasSubstr(R"(10,"cause":"Price: \"0.001\" has a fraction)"),
                    HasSubstr(R"(11,"cause":"created_at: every order needs)")));
  EXPECT_THAT(Import(text, {"--rejects", folder_ / "a.csv"}, 1),
              HasSubstr("not a file of rejects"));
}

TEST_F(FileImportTest, WhatPutsAWholeFileInDoubtStoresNothing) {
  const std::string clean = kExport;
  EXPECT_THAT(Import(clean + "3,01/02/2026,A,1,1,\n", {}, 1),
              HasSubstr("a.csv: line 6: Date: \"01/02/2026\" could be day-first"));
  EXPECT_THAT(Import(clean + "3,2026-01-02,\"A,1,1,\n4,2026-01-02,B,1,1,\n", {}, 1),
              HasSubstr("line 6: a quote is not closed"));
  EXPECT_THAT(Import("Invoice,Day\n1,2\n", {}, 1), HasSubstr("it has no column \"Date\""));
  EXPECT_THAT(
      Run({"import",
           folder_.Write(
               "b.csv",
               "merchant_id,order_id,created_at,amount\nm,1,2026-03-01,3\nm,2,2026-03-01,2.5")},
          1),
      HasSubstr("--money major"));
  EXPECT_THAT(Import(clean, {"--dry-run"}),
              AllOf(HasSubstr(R"("amount":4230)"), HasSubstr("Would store 2 orders")));
  EXPECT_EQ(api().Get("/v1/orders").At("total"), "0");
}

TEST_F(FileImportTest, StandardColumnsNeedNoMapAndWithoutLinesALaterRowReplacesAnEarlier) {
  const std::string file = folder_.Write(
      "b.csv", R"(Merchant ID,Order-Id,createdAt,Receiver City,tags,currency,amount,note
a,1,2026-03-01,Oslo,"x, y",,1,n
b,1,2026-03-01,,,,2,n
b,1,2026-03-02,,,,3,n
c,1,2026-03-01,,,JPY,500,n
)");
  EXPECT_THAT(
      Run({"import", file, "--money", "major"}, 1),
      AllOf(HasSubstr("line 3: a later row, on line 4"), HasSubstr("no --map names them: note"),
            HasSubstr("line 5: currency: \"JPY\" has 0 digits")));
  EXPECT_THAT(
      OrdersIn(),
      ElementsAre(
          R"({"amount":100,"created_at":"2026-03-01T00:00:00Z","merchant_id":"a","order_id":"1","receiver":{"city":"Oslo"},"tags":["x","y"]})",
          R"({"amount":300,"created_at":"2026-03-02T00:00:00Z","merchant_id":"b","order_id":"1"})"));
  EXPECT_THAT(Run({"import", file, "--merchant", "a"}, 1),
              HasSubstr(R"(it is "b", but --merchant says "a")"));
}

TEST_F(FileImportTest, SlipsThatWouldChangeAmountsAreCaught) {
  Import(kExport, {folder_ / "./a.csv"});
  EXPECT_EQ(OrdersIn(), expected_);
  const std::string file = folder_.Write(
      "a.json",
      R"({"merchant_id":"m","order_id":"9","created_at":"2026-03-01","amount":1200,"currency":"JPY"})");
  EXPECT_THAT(Run({"import", file, "--money", "major"}, 1), HasSubstr("--money-digits"));
  EXPECT_THAT(Run({"import", file, "--map", "rating=stars"}, 1), HasSubstr("which no order has"));
}

TEST_F(FileImportTest, JsonTakesTheSameFlagsAndKeepsWhatTheyDoNotConcern) {
  const std::string file = folder_.Write(
      "a.json",
      "\xEF\xBB\xBF"
      R"([{" Order_ID":7,"when":"01/02/2026 10:00","Amount":12.5,"status":"a","STATUS":1.50,"items":[{"PRICE":"1.234,5"}]}])");
  EXPECT_THAT(Run({"import", file, "--merchant", "m", "--map", "created_at=when"}, 1),
              HasSubstr("--date-format"));
  Run({"import", file, "--merchant", "m", "--map", "created_at=when", "--money", "major",
       "--date-format", "dmy", "--tz", "+01:00"});
  EXPECT_THAT(
      OrdersIn(),
      ElementsAre(
          R"({"STATUS":1.50,"amount":1250,"created_at":"2026-02-01T10:00:00+01:00","items":[{"price":123450}],"merchant_id":"m","order_id":7,"status":"a"})"));
}

}  // namespace
}  // namespace ordex

#include "migration/json_records.h"

#include <gtest/gtest.h>

#include "base/json.h"

namespace ordex {
namespace {

// Each record as "line:text;", without its spaces.
std::string Cut(std::string_view text, size_t piece = 1 << 16) {
  std::string out;
  JsonRecords records([&](size_t line, const absl::StatusOr<std::string_view>& record) {
    std::string found(record.value_or("dropped"));
    std::erase(found, ' ');
    out += fmt::format("{}:{};", line, found);
  });
  absl::Status status;
  for (size_t at = 0; at < text.size() && status.ok(); at += piece)
    status = records.Feed(text.substr(at, piece));
  if (status.ok()) status = records.Finish();
  return out.append(MessageOf(status));
}

TEST(JsonRecordsTest, EveryWayOfSavingGivesTheSameRecordsWhereverTheReadsEnd) {
  for (size_t piece = 3; piece < 30; ++piece) {
    EXPECT_EQ(Cut("{\"a\":1}\n{\"b\":\"]\"}", piece), R"(1:{"a":1};2:{"b":"]"};)");
    EXPECT_EQ(Cut("{\"a\":1}\r\n\r\n  \r{\"b\":2}\r", piece), R"(1:{"a":1};4:{"b":2};)");
    EXPECT_EQ(Cut(R"([{"a":[1,{}]},{"b":"\\\"}]"}])", piece),
              R"(1:{"a":[1,{}]};1:{"b":"\\\"}]"};)");
    EXPECT_EQ(Cut("[\r\n {\r\n  \"a\": 1\r\n },\r\n {}\r\n]\r\n", piece), R"(2:{"a":1};5:{};)");
    EXPECT_EQ(Cut("{\n \"a\": {\n }\n}\n{\n}\n", piece), R"(1:{"a":{}};5:{};)");
  }
}

TEST(JsonRecordsTest, ABadRecordSpoilsOnlyItself) {
  EXPECT_EQ(Cut("Orders\n{\"a\":\"cut\n{}\n"), R"(1:Orders;2:{"a":"cut;3:{};)");
  EXPECT_EQ(Cut("[1, \"x\", {}]"), R"(1:1;1:"x";1:{};)");
  EXPECT_EQ(Cut("{" + std::string(kMaxJsonBytes, '1') + "\n{}"), "1:dropped;2:{};");
}

TEST(JsonRecordsTest, SaysWhyItCannotGoOn) {
  EXPECT_EQ(Cut("[{},\n{}"), "1:{};2:{};line 2: the file ends before the ] of its array");
  EXPECT_EQ(Cut("[{\"a\n}]"), "line 1: a string is not closed, so the rest cannot be read");
}

}  // namespace
}  // namespace ordex

#include "base/json.h"

#include <gtest/gtest.h>
#include <rapidjson/reader.h>

#include "base/json_filter.h"
#include "base/json_merge.h"
#include "base/json_pretty.h"
#include "tests/support/random.h"

namespace ordex {
namespace {

std::string Merge(std::string_view base, std::string_view patch, MergeStyle style) {
  JsonDocument first;
  JsonDocument second;
  std::string out;
  return MergeJson(**first.Parse(base), **second.Parse(patch), style, out) ? out : "unchanged";
}

std::string Filter(std::string_view text, const JsonFilter& filter) {
  JsonDocument json;
  std::string out;
  JsonWriter writer(out);
  filter.Apply(**json.Parse(text), writer);
  return out;
}

TEST(JsonTest, AcceptsExactlyTheMutationsThatASecondParserAccepts) {
  Random random(1);
  const std::string seed =
      R"({"aaaa": [1, -20.5, true, null, {"bbbb": "x\"y\\"}, [], {}], "cccc" : {"dddd":false}, "ffff":"0"})";
  int valid = 0;
  JsonDocument json;
  for (int i = 0; i < 100'000; ++i) {
    std::string text = seed;
    for (int64_t left = 1 + random.Below(3); left > 0; --left) {
      const std::string_view alphabet = "{}[]:,\"\\ \n0-.x";
      text.replace(1 + random.Below(static_cast<int64_t>(text.size()) - 1), random.Below(3),
                   random.Below(2), alphabet[random.Below(14)]);
    }
    rapidjson::StringStream stream(text.c_str());
    rapidjson::BaseReaderHandler<> ignore;
    const bool expected = !rapidjson::Reader().Parse(stream, ignore).IsError();
    ASSERT_EQ(json.Parse(text).ok(), expected) << text;
    valid += expected ? 1 : 0;
  }
  EXPECT_GT(valid, 5000);
}

TEST(JsonTest, UnescapesTextAndKeepsWhatWasWritten) {
  JsonDocument json;
  const Json& root = **json.Parse(R"( {"k\u00e9y" : "a\nb", "n": 1.50e+2 } )");
  EXPECT_EQ(root["kéy"].text, "a\nb");
  EXPECT_EQ(root["kéy"].raw, R"("a\nb")");
  EXPECT_EQ(root["n"].text, "1.50e+2");
}

TEST(JsonTest, RefusesARepeatedNameButNotASimilarOne) {
  JsonDocument json;
  EXPECT_FALSE(json.Parse(R"({"a":1,"b":2,"\u0061":3})").ok());
  EXPECT_TRUE(json.Parse(R"({"ab":1,"ac":2})").ok());
  EXPECT_FALSE(json.Parse("{\"a\":\"\xFF\"}").ok());
}

TEST(JsonMergeTest, EachStyleTreatsNullsAndExistingValuesInItsOwnWay) {
  const std::string_view base = R"({"a":1,"o":{"x":1},"l":[{"k":1},{"k":2}]})";
  EXPECT_EQ(Merge(base, R"({"a":null,"o":{"y":{"z":null}},"l":[]})", MergeStyle::kMergePatch),
            R"({"o":{"x":1,"y":{}},"l":[]})");
  EXPECT_EQ(Merge(base, R"({"a":null,"l":2})", MergeStyle::kOverwrite),
            R"({"a":null,"o":{"x":1},"l":2})");
  EXPECT_EQ(Merge(base, R"({"a":2,"l":[{},{"k":9,"p":3}]})", MergeStyle::kFillGaps),
            R"({"a":1,"o":{"x":1},"l":[{"k":1},{"k":2,"p":3}]})");
  EXPECT_EQ(Merge(base, R"({"l":[ {"k":1}, {"k":2} ],"b":null})", MergeStyle::kMergePatch),
            "unchanged");
}

TEST(JsonFilterTest, PathsReachThroughArraysAndDottedNames) {
  const std::string_view text =
      R"({"a":{"b":1,"bc":2},"a.b":3,"l":[{"x":1,"y":2},{"y":3}],"ab":4})";
  EXPECT_EQ(Filter(text, {.includes = {"a.b", "l.x"}}), R"({"a":{"b":1},"a.b":3,"l":[{"x":1}]})");
  EXPECT_EQ(Filter(text, {.excludes = {"a.b", "*.y"}}),
            R"({"a":{"bc":2},"l":[{"x":1},{}],"ab":4})");
  EXPECT_EQ(Filter(text, {.includes = {"a*"}, .excludes = {"a"}}), R"({"ab":4})");
}

TEST(JsonPrettyTest, IndentsAndLeavesStringsAlone) {
  EXPECT_EQ(IndentJson(R"({"a":[1, {}],"b":"{,\" }"})"),
            "{\n  \"a\": [\n    1,\n    {}\n  ],\n  \"b\": \"{,\\\" }\"\n}\n");
}

}  // namespace
}  // namespace ordex

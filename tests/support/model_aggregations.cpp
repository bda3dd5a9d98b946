#include "tests/support/model_aggregations.h"

#include <absl/time/time.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace ordex::model {
namespace {

using enum Type;
using Orders = std::vector<const Order*>;

long double NumberOf(const Json& json) {
  return std::strtold(std::string(json.text).c_str(), nullptr);
}

Summary Metric(const Model& model) {
  const auto kind = model.random().Pick<std::string>({"sum", "min", "max", "avg", "value_count"});
  const FieldKind& field = kind == "value_count"
                               ? PickField(model.random(), {kKeyword, kInteger})
                               : PickField(model.random(), {kInteger, kDouble, kDate});
  const auto check = [kind, &field](const Orders& orders, const Json& result) {
    std::vector<long double> numbers;
    __int128 quarters = 0;  // Exact, which even a long double would not be.
    for (const Order* order : orders) {
      const std::vector<Scalar>& values = ValuesOf(*order, field.path);
      if (field.type == kKeyword)
        numbers.resize(numbers.size() + std::set(values.begin(), values.end()).size());
      for (size_t i = 0; field.type != kKeyword && i < values.size(); ++i) {
        quarters +=
            static_cast<__int128>(4 * numbers.emplace_back(std::get<long double>(values[i])));
      }
    }
    const long double sum = static_cast<long double>(quarters) / 4;
    const long double got = NumberOf(result["value"]);
    if (kind == "value_count" || kind == "sum") {
      EXPECT_EQ(got, kind == "sum" ? sum : numbers.size());
    } else if (numbers.empty()) {
      EXPECT_EQ(result["value"].raw, "null");
    } else if (kind == "avg") {
      EXPECT_DOUBLE_EQ(static_cast<double>(got), static_cast<double>(sum / numbers.size()));
    } else {
      EXPECT_EQ(got, kind == "min" ? std::ranges::min(numbers) : std::ranges::max(numbers));
    }
  };
  return {fmt::format(R"({{"{}":{{"field":"{}"}}}})", kind, field.path), check};
}

Scalar StartOf(const std::string& interval, absl::TimeZone zone, const Scalar& value) {
  const absl::Time time = absl::FromUnixMillis(static_cast<int64_t>(std::get<long double>(value)));
  const absl::TimeZone::CivilInfo local = zone.At(time);
  absl::CivilDay day(local.cs);
  while ((interval == "week" && absl::GetWeekday(day) != absl::Weekday::monday) ||
         (interval == "month" && day.day() != 1))
    --day;
  const absl::Time start = interval == "hour"
                               ? time - absl::Minutes(local.cs.minute()) - local.subsecond
                               : absl::FromCivil(day, zone);
  return static_cast<long double>(absl::ToUnixMillis(start));
}

struct Grouping {
  const FieldKind* field;
  std::function<Scalar(const Scalar&)> key_of = std::identity();
  std::vector<Scalar> missing;
  bool by_count = false;
  size_t size = SIZE_MAX;
};

void CheckBuckets(const Grouping& grouping, const Summary& inner, const Orders& orders,
                  const Json& result) {
  std::map<Scalar, Orders> groups;
  for (const Order* order : orders) {
    const std::vector<Scalar>& values = ValuesOf(*order, grouping.field->path);
    std::set<Scalar> keys;
    for (const Scalar& value : values.empty() ? grouping.missing : values)
      keys.insert(grouping.key_of(value));
    for (const Scalar& key : keys) groups[key].push_back(order);
  }
  std::vector<std::pair<Scalar, Orders>> expected(groups.begin(), groups.end());
  if (grouping.by_count)
    std::ranges::stable_sort(expected, std::greater(),
                             [](const auto& group) { return group.second.size(); });
  ASSERT_EQ(result["buckets"].size, std::min(expected.size(), grouping.size));
  size_t at = 0;
  for (const Json& bucket : result["buckets"]) {
    const auto& [key, members] = expected[at++];
    ASSERT_TRUE(key == (bucket["key"].is_string() ? Scalar(std::string(bucket["key"].text))
                                                  : Scalar(NumberOf(bucket["key"]))))
        << bucket.raw;
    ASSERT_EQ(NumberOf(bucket["doc_count"]), members.size());
    inner.check(members, bucket["inner"]);
  }
  size_t others = 0;
  for (; at < expected.size(); ++at) others += expected[at].second.size();
  EXPECT_EQ(NumberOf(result["sum_other_doc_count"]), others);
}

}  // namespace

Summary RandomSummary(const Model& model, int depth) {
  Random& random = model.random();
  if (depth == 2 || random.OneIn(3)) return Metric(model);
  const bool is_histogram = random.OneIn(2);
  Grouping grouping{is_histogram ? &PickField(random, {kDate})
                                 : &PickField(random, {kKeyword, kInteger, kDouble, kBoolean})};
  std::string options = fmt::format(R"("field":"{}")", grouping.field->path);
  // The double may still be mapped as a long, which refuses a fraction.
  if (grouping.field->type != kDouble && random.OneIn(4)) {
    options +=
        R"(,"missing":)" + ToJson(grouping.missing.emplace_back(model.RandomValue(*grouping.field)),
                                  grouping.field->type);
  }
  if (is_histogram) {
    const auto interval =
        random.Pick<std::string>({depth == 0 ? "hour" : "month", "day", "week", "month"});
    const auto name =
        random.Pick<std::string>({"UTC", "Europe/Berlin", "America/Sao_Paulo", "Asia/Kolkata"});
    absl::TimeZone zone;
    EXPECT_TRUE(absl::LoadTimeZone(name, &zone));
    grouping.key_of = [interval, zone](const Scalar& value) {
      return StartOf(interval, zone, value);
    };
    options += fmt::format(R"(,"calendar_interval":"{}","time_zone":"{}","min_doc_count":1)",
                           interval, name);
  } else {
    grouping.by_count = random.OneIn(2);
    grouping.size = random.Pick({1, 3, 12});
    options += fmt::format(R"(,"size":{}{})", grouping.size,
                           grouping.by_count ? "" : R"(,"order":{"_key":"asc"})");
  }
  const Summary inner = RandomSummary(model, depth + 1);
  return {fmt::format(R"({{"{}":{{{}}},"aggs":{{"inner":{}}}}})",
                      is_histogram ? "date_histogram" : "terms", options, inner.json),
          [grouping, inner](const Orders& orders, const Json& result) {
            CheckBuckets(grouping, inner, orders, result);
          }};
}

}  // namespace ordex::model

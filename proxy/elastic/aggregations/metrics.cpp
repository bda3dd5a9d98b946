#include <fmt/format.h>

#include <algorithm>

#include "proxy/elastic/aggregations/kinds.h"

namespace ordex {
namespace {

using Kind = Aggregation::Kind;

// Elasticsearch writes every metric as a double. Past 2^53 that would round, so digits go instead.
void WriteExactly(__int128 value, JsonWriter& out) {
  constexpr __int128 kLargestExactDouble = __int128{1} << 53;
  const bool fits = value <= kLargestExactDouble && value >= -kLargestExactDouble;
  out.Raw(fmt::to_string(value).append(fits ? ".0" : ""));
}

void WriteMetric(std::string_view name, Kind kind, const ValueSource& source, const Shown& shown) {
  const std::optional<long double> metric = shown.result.Metric(kind, shown.aggregation.column);
  JsonWriter& out = shown.out.Key(name);
  if (!metric) {
    out.Null();
    return;
  }
  if (kind == Kind::kValueCount || kind == Kind::kCardinality) {
    out.Integer(static_cast<int64_t>(*metric));
    return;
  }
  if (shown.aggregation.column.kind == ValueKind::kFloat || kind == Kind::kAverage) {
    out.Double(static_cast<double>(*metric));
  } else {
    WriteExactly(kind == Kind::kSum ? shown.result.integer_sum : static_cast<int64_t>(*metric),
                 out);
  }
  if (source.style.numbers && (name == "value" || shown.result.value_count > 0))
    out.Key(std::string(name) + "_as_string").String(source.style.numbers->Print(*metric));
  if (source.type == FieldType::kDate && kind != Kind::kSum)
    out.Key(std::string(name) + "_as_string").String(source.Print(static_cast<int64_t>(*metric)));
}

// The first value with more than that share of them all up to it. `ends` sums up the counts.
void WritePercentile(double percent, const std::vector<uint64_t>& ends, const Shown& shown) {
  if (ends.empty()) {
    shown.out.Null();
    return;
  }
  const auto rank = std::min(
      static_cast<uint64_t>(percent / 100 * static_cast<double>(ends.back())), ends.back() - 1);
  const int64_t value = std::get<int64_t>(
      shown.result.buckets[std::ranges::upper_bound(ends, rank) - ends.begin()].key);
  shown.out.Double(shown.aggregation.column.kind == ValueKind::kFloat ? FromSortableBits(value)
                                                                      : static_cast<double>(value));
}

}  // namespace

absl::Status ReadMetric(const Json& json, const Draft& draft) {
  const Kind kind = draft.aggregation.kind;
  const bool only_counts = kind == Kind::kValueCount || kind == Kind::kCardinality;
  // Distinct values are counted exactly, which meets any precision_threshold.
  RETURN_IF_ERROR(ExpectMembers(
      json, json.key,
      {"field", "missing", kind == Kind::kCardinality ? "precision_threshold" : "format"}));
  RETURN_IF_ERROR(ReadInteger(json["precision_threshold"], 0, 0, kHighest).status());
  ASSIGN_OR_RETURN(
      const ValueSource source,
      ValueSource::Attach(draft.scope, json, only_counts ? FieldType::kKeyword : FieldType::kDouble,
                          draft.aggregation));
  draft.presenter.write = [source, kind](const Shown& shown) {
    if (kind != Kind::kStats) return WriteMetric("value", kind, source, shown);
    WriteMetric("count", Kind::kValueCount, source, shown);
    WriteMetric("min", Kind::kMin, source, shown);
    WriteMetric("max", Kind::kMax, source, shown);
    WriteMetric("avg", Kind::kAverage, source, shown);
    WriteMetric("sum", Kind::kSum, source, shown);
  };
  return only_counts ? absl::OkStatus() : source.ExpectNumbers(json);
}

absl::Status ReadPercentiles(const Json& json, const Draft& draft) {
  constexpr size_t kMaxPercents = 1000;
  // They are exact, which meets whatever tdigest or hdr ask for.
  RETURN_IF_ERROR(
      ExpectMembers(json, json.key, {"field", "missing", "percents", "keyed", "tdigest", "hdr"}));
  ASSIGN_OR_RETURN(const ValueSource source,
                   ValueSource::Attach(draft.scope, json, FieldType::kDouble, draft.aggregation));
  ASSIGN_OR_RETURN(const bool is_keyed, ReadBoolean(json["keyed"], true));
  std::vector<double> percents;
  for (const Json& entry : json["percents"])
    percents.push_back(ParseNumber<double>(entry.text).value_or(-1));
  if (json["percents"].is_null()) percents = {1, 5, 25, 50, 75, 95, 99};
  if (percents.empty() || percents.size() > kMaxPercents ||
      !std::ranges::all_of(percents, [](double percent) { return percent >= 0 && percent <= 100; }))
    return BadArgument("[percents] must be 1 to {} numbers from 0 to 100", kMaxPercents);
  std::ranges::sort(percents);
  percents.erase(std::unique(percents.begin(), percents.end()), percents.end());
  draft.presenter.type = "tdigest_percentiles";
  draft.presenter.write = [percents, is_keyed](const Shown& shown) {
    std::vector<uint64_t> ends;
    ends.reserve(shown.result.buckets.size());
    for (const Bucket& bucket : shown.result.buckets)
      ends.push_back((ends.empty() ? 0 : ends.back()) + bucket.count);
    JsonWriter& out = shown.out.Key("values");
    is_keyed ? out.BeginObject() : out.BeginArray();
    for (const double percent : percents) {
      is_keyed ? out.Key(PrintAsKey(percent))
               : out.BeginObject().Key("key").Double(percent).Key("value");
      WritePercentile(percent, ends, shown);
      if (!is_keyed) out.EndObject();
    }
    is_keyed ? out.EndObject() : out.EndArray();
  };
  return source.ExpectNumbers(json);
}

}  // namespace ordex

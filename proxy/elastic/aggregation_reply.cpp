#include "proxy/elastic/aggregation_reply.h"

#include <fmt/format.h>

#include <cmath>

#include "base/timestamp.h"
#include "proxy/value_json.h"

namespace ordex {
namespace {

using Kind = Aggregation::Kind;

// Elasticsearch writes every metric as a double. Past 2^53 that would round, so digits go instead.
void WriteExactly(__int128 value, JsonWriter& out) {
  constexpr __int128 kLargestExactDouble = __int128{1} << 53;
  const bool fits = value <= kLargestExactDouble && value >= -kLargestExactDouble;
  out.Raw(fmt::to_string(value).append(fits ? ".0" : ""));
}

void WriteMetric(const Aggregation& aggregation, const Aggregate& result, JsonWriter& out) {
  const std::optional<long double> metric = result.Metric(aggregation);
  out.Key("value");
  if (!metric) {
    out.Null();
    return;
  }
  if (aggregation.kind == Kind::kValueCount) {
    out.Integer(static_cast<int64_t>(result.value_count));
    return;
  }
  if (aggregation.column.kind == ValueKind::kFloat || aggregation.kind == Kind::kAverage) {
    out.Double(static_cast<double>(*metric));
  } else {
    WriteExactly(
        aggregation.kind == Kind::kSum ? result.integer_sum : static_cast<int64_t>(*metric), out);
  }
  if (aggregation.type == FieldType::kDate && aggregation.kind != Kind::kSum) {
    out.Key("value_as_string").String(FormatTimestamp(static_cast<int64_t>(*metric)));
  }
}

void WriteBuckets(const Aggregation& aggregation, const Aggregate& result, JsonWriter& out) {
  if (aggregation.kind == Kind::kTerms) {
    out.Raw(R"("doc_count_error_upper_bound":0)")
        .Key("sum_other_doc_count")
        .Integer(static_cast<int64_t>(result.value_count));
  }
  out.Key("buckets").BeginArray();
  for (const Bucket& bucket : result.buckets) {
    out.BeginObject();
    if (aggregation.type == FieldType::kDate) {
      out.Key("key_as_string")
          .String(FormatTimestamp(std::get<int64_t>(bucket.key), aggregation.rounding.zone));
    } else if (aggregation.type == FieldType::kBoolean) {
      out.Key("key_as_string").String(std::get<int64_t>(bucket.key) != 0 ? "true" : "false");
    }
    WriteValue(bucket.key, aggregation.type, out.Key("key"));
    out.Key("doc_count").Integer(static_cast<int64_t>(bucket.count));
    WriteAggregations(aggregation.children, bucket.children, out);
    out.EndObject();
  }
  out.EndArray();
}

}  // namespace

void WriteAggregations(const std::vector<Aggregation>& aggregations,
                       const std::vector<Aggregate>& results, JsonWriter& out) {
  for (size_t i = 0; i < aggregations.size(); ++i) {
    out.Key(aggregations[i].name).BeginObject();
    (aggregations[i].makes_buckets() ? WriteBuckets : WriteMetric)(aggregations[i], results[i],
                                                                   out);
    out.EndObject();
  }
}

}  // namespace ordex

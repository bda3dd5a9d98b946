#include "proxy/sql/aggregation_report.h"

#include "base/timestamp.h"
#include "index/report/group_table.h"
#include "proxy/sql/pushdown.h"
#include "proxy/sql/typing.h"

namespace ordex {
namespace {

using Kind = Aggregation::Kind;

std::optional<Expr> KeyOf(const Aggregation& aggregation, const Expr& field) {
  if (aggregation.kind == Kind::kTerms) return field;
  const DateRounding& rounding = aggregation.rounding;
  if (aggregation.kind != Kind::kDateHistogram || aggregation.shift != 0 ||
      rounding.unit == DateRounding::Unit::kFixed || field.type != SqlType::kInstant)
    return std::nullopt;
  const auto unit =
      static_cast<TimePart>(static_cast<int>(TimePart::kDay) + static_cast<int>(rounding.unit) -
                            static_cast<int>(DateRounding::Unit::kDay));
  return *sql::Truncate(unit, *sql::ToLocal(field, rounding.zone.name()));
}

}  // namespace

std::optional<AggregationReport> AggregationReport::Of(const Schema& schema,
                                                       const SearchRequest& request) {
  AggregationReport made(request);
  if (request.report != nullptr || !made.Add(schema, request.aggregations)) return std::nullopt;
  std::optional<Expr> filter = ConditionOf(schema, request.query);
  if (!filter) return std::nullopt;
  made.report_.filter = *std::move(filter);
  return made;
}

bool AggregationReport::Add(const Schema& schema, const std::vector<Aggregation>& aggregations) {
  for (const Aggregation& aggregation : aggregations) {
    const std::optional<Expr> field = FieldOfColumn(schema, aggregation.column);
    if (!field || aggregation.missing.index() != 0 || aggregation.keeps_missing ||
        aggregation.is_paged || aggregation.key_parts != 0)
      return false;
    if (aggregation.kind == Kind::kSum || aggregation.kind == Kind::kAverage ||
        aggregation.kind == Kind::kValueCount) {
      if (!IsWhole(field->type)) return false;
      places_[&aggregation] = report_.measures.size();
      report_.measures.insert(report_.measures.end(),
                              {{Measure::Kind::kSum, *field}, {Measure::Kind::kCount, *field}});
      continue;
    }
    const std::optional<Expr> key = KeyOf(aggregation, *field);
    if (!key) return false;
    places_[&aggregation] = report_.columns.size();
    report_.columns.push_back(*key);
    if (!Add(schema, aggregation.children)) return false;
  }
  return true;
}

void AggregationReport::Unfold(const GroupTable& table, uint32_t group,
                               const std::vector<Aggregation>& aggregations,
                               std::vector<Aggregate>& results) const {
  for (size_t i = 0; i < aggregations.size(); ++i) {
    const Aggregation& aggregation = aggregations[i];
    const size_t place = places_.at(&aggregation);
    if (!aggregation.makes_buckets()) {
      const Datum sum = table.At(group, report_.ColumnOfMeasure(place));
      results[i].integer_sum += sum == kNull ? 0 : sum;
      results[i].value_count +=
          static_cast<uint64_t>(table.At(group, report_.ColumnOfMeasure(place + 1)));
      continue;
    }
    const Datum datum = table.At(group, place);
    if (datum == kNull) continue;
    Value key = HasTerms(aggregation.column.kind) ? Value(std::string(TextOf(datum)))
                                                  : Value(static_cast<int64_t>(datum));
    if (aggregation.kind == Kind::kDateHistogram)
      key = FirstInstantOf(absl::CivilSecond(1970) + (static_cast<int64_t>(datum) / 1000),
                           aggregation.rounding.zone);
    Bucket& bucket = results[i].BucketFor(std::move(key), aggregation);
    bucket.count += static_cast<uint64_t>(table.At(group, report_.ColumnOfMeasure(0)));
    Unfold(table, group, aggregation.children, bucket.children);
  }
}

absl::Status AggregationReport::Unfold(ShardHits& hits) const {
  GroupTable table(report_);
  RETURN_IF_ERROR(table.Merge(hits.report));
  hits.aggregates.assign(request_->aggregations.size(), {});
  for (uint32_t group = 0; group < table.size(); ++group) {
    if (request_->limit == 0 && !request_->post_filter)
      hits.total += static_cast<uint64_t>(table.At(group, report_.ColumnOfMeasure(0)));
    Unfold(table, group, request_->aggregations, hits.aggregates);
  }
  return absl::OkStatus();
}

}  // namespace ordex

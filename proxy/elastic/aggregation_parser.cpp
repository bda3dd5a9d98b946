#include "proxy/elastic/aggregation_parser.h"

#include <algorithm>
#include <array>

#include "base/json_read.h"
#include "index/schema/scalar.h"
#include "proxy/elastic/bucket_options.h"

namespace ordex {
namespace {

using Kind = Aggregation::Kind;

absl::Status ReadMetricOptions(const Json& json, Aggregation& aggregation) {
  RETURN_IF_ERROR(ExpectMembers(json, json.key, {"field", "missing"}));
  if (!aggregation.children.empty())
    return BadArgument("[{}] cannot have aggregations inside it", json.key);
  if (HasTerms(aggregation.column.kind) && aggregation.kind != Kind::kValueCount) {
    return BadArgument("[{}] does not work on the type {}", json.key, NameOf(aggregation.type));
  }
  return absl::OkStatus();
}

struct AggregationKind {
  std::string_view name;
  Kind kind;
  absl::Status (*read_options)(const Json&, Aggregation&);
  FieldType unmapped_as;
};

constexpr std::array kKinds = {
    AggregationKind{"terms", Kind::kTerms, ReadTermsOptions, FieldType::kKeyword},
    AggregationKind{"date_histogram", Kind::kDateHistogram, ReadDateHistogramOptions,
                    FieldType::kDate},
    AggregationKind{"sum", Kind::kSum, ReadMetricOptions, FieldType::kDouble},
    AggregationKind{"min", Kind::kMin, ReadMetricOptions, FieldType::kDouble},
    AggregationKind{"max", Kind::kMax, ReadMetricOptions, FieldType::kDouble},
    AggregationKind{"avg", Kind::kAverage, ReadMetricOptions, FieldType::kDouble},
    AggregationKind{"value_count", Kind::kValueCount, ReadMetricOptions, FieldType::kKeyword},
};

bool NamesChildren(const Json& member) {
  return member.key == "aggs" || member.key == "aggregations";
}

class AggregationParser {
 public:
  explicit AggregationParser(const IndexView& index) : index_(index) {}

  absl::StatusOr<std::vector<Aggregation>> ParseChildren(const Json& parent) {
    std::vector<Aggregation> aggregations;
    if (parent.Find("aggs") != nullptr && parent.Find("aggregations") != nullptr) {
      return Error(Fault::kBadSyntax, "give either [aggs] or [aggregations]");
    }
    for (const Json& member : parent) {
      if (!NamesChildren(member)) continue;
      RETURN_IF_ERROR(ExpectObject(member, member.key));
      for (const Json& json : member) {
        if (++count_ > kMaxAggregations)
          return BadArgument("there are more than {} aggregations", kMaxAggregations);
        ASSIGN_OR_RETURN(aggregations.emplace_back(), Parse(json));
      }
    }
    return aggregations;
  }

 private:
  absl::StatusOr<Aggregation> Parse(const Json& json) {
    RETURN_IF_ERROR(ExpectObject(json, json.key));
    const Json* options = nullptr;
    const AggregationKind* kind = nullptr;
    for (const Json& member : json) {
      if (NamesChildren(member)) continue;
      const auto* found = std::ranges::find(kKinds, member.key, &AggregationKind::name);
      if (found == kKinds.end())
        return Error(Fault::kBadSyntax, "the aggregation {} is not supported", Quoted(member.key));
      if (kind != nullptr)
        return Error(Fault::kBadSyntax, "the aggregation {} has two types", Quoted(json.key));
      kind = found;
      options = &member;
    }
    if (kind == nullptr)
      return Error(Fault::kBadSyntax, "the aggregation {} has no type", Quoted(json.key));

    Aggregation aggregation{.name = std::string(json.key), .kind = kind->kind};
    ASSIGN_OR_RETURN(aggregation.children, ParseChildren(json));
    ASSIGN_OR_RETURN(const std::string_view path, ReadText((*options)["field"]));
    ASSIGN_OR_RETURN(const Field* field, index_.FindField(path));
    if (field != nullptr) RETURN_IF_ERROR(IndexView::CheckWholeValues(*field));
    aggregation.type = field != nullptr ? field->type : kind->unmapped_as;
    aggregation.column =
        field != nullptr ? field->column : ColumnRef{kAbsentColumn.id, KindOf(aggregation.type)};
    RETURN_IF_ERROR(kind->read_options(*options, aggregation));
    if (path.empty()) return BadArgument("the aggregation {} needs a field", Quoted(json.key));
    RETURN_IF_ERROR(AboutField("missing", ReadMissing((*options)["missing"], aggregation)));
    return aggregation;
  }

  static absl::Status ReadMissing(const Json& json, Aggregation& aggregation) {
    if (json.is_null()) return absl::OkStatus();
    ASSIGN_OR_RETURN(const std::string_view text, ReadText(json));
    if (HasTerms(aggregation.column.kind)) {
      aggregation.missing = std::string(text);
    } else {
      ASSIGN_OR_RETURN(aggregation.missing, ParseScalar(aggregation.type, text));
    }
    return absl::OkStatus();
  }

  const IndexView& index_;
  size_t count_ = 0;
};

}  // namespace

absl::StatusOr<std::vector<Aggregation>> ParseAggregations(const IndexView& index,
                                                           const Json& parent) {
  return AggregationParser(index).ParseChildren(parent);
}

}  // namespace ordex

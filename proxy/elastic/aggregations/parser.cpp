#include "proxy/elastic/aggregations/parser.h"

#include <algorithm>
#include <array>

#include "proxy/elastic/aggregations/kinds.h"

namespace ordex {
namespace {

using Kind = Aggregation::Kind;

absl::Status ReadLevel(const Json& json, const Draft& draft) {
  draft.aggregation.min_count = 0;
  draft.presenter.write = WriteOnlyBucket;
  return ExpectMembers(json, json.key, {"path"});
}

struct AggregationKind {
  std::string_view name;
  Kind kind;
  absl::Status (*read)(const Json&, const Draft&);
};

constexpr std::array kKinds = {
    AggregationKind{"terms", Kind::kTerms, ReadTerms},
    AggregationKind{"date_histogram", Kind::kDateHistogram, ReadHistogram},
    AggregationKind{"histogram", Kind::kHistogram, ReadHistogram},
    AggregationKind{"multi_terms", Kind::kTerms, ReadMultiTerms},
    AggregationKind{"composite", Kind::kTerms, ReadComposite},
    AggregationKind{"filter", Kind::kFilters, ReadFilter},
    AggregationKind{"filters", Kind::kFilters, ReadFilters},
    AggregationKind{"missing", Kind::kFilters, ReadMissing},
    AggregationKind{"range", Kind::kFilters, ReadRanges},
    AggregationKind{"date_range", Kind::kFilters, ReadRanges},
    AggregationKind{"nested", Kind::kLevel, ReadLevel},
    AggregationKind{"reverse_nested", Kind::kLevel, ReadLevel},
    AggregationKind{"sum", Kind::kSum, ReadMetric},
    AggregationKind{"min", Kind::kMin, ReadMetric},
    AggregationKind{"max", Kind::kMax, ReadMetric},
    AggregationKind{"avg", Kind::kAverage, ReadMetric},
    AggregationKind{"value_count", Kind::kValueCount, ReadMetric},
    AggregationKind{"stats", Kind::kStats, ReadMetric},
    AggregationKind{"cardinality", Kind::kCardinality, ReadMetric},
    AggregationKind{"percentiles", Kind::kPercentiles, ReadPercentiles},
    AggregationKind{"top_hits", Kind::kTopHits, ReadTopHits},
};

bool NamesChildren(const Json& member) {
  return member.key == "aggs" || member.key == "aggregations";
}

// Moves `scope` to the rows that nested or reverse_nested leads to.
absl::Status ChangeLevel(const Json& json, QueryScope& scope, Aggregation& aggregation) {
  ASSIGN_OR_RETURN(const std::string_view path, ReadText(json["path"]));
  const Field* target = path.empty() ? nullptr : scope.index.schema().Find(path);
  if (json.key == "nested") {
    ASSIGN_OR_RETURN(const std::vector<const Field*> descent, scope.DescentTo(path));
    for (const Field* nested : descent) aggregation.descents.push_back(nested->column);
    scope.nested = target;
    return absl::OkStatus();
  }
  if (scope.nested == nullptr)
    return BadArgument("[reverse_nested] has to be inside a [nested] aggregation");
  for (; scope.nested != target && scope.nested != nullptr; scope.nested = scope.nested->nested_in)
    ++aggregation.ascents;
  if (scope.nested == nullptr && !path.empty())
    return BadArgument("{} is not a nested field around this one", Quoted(path));
  return absl::OkStatus();
}

class Parser {
 public:
  explicit Parser(std::vector<HitWriter>& top_hits) : top_hits_(top_hits) {}

  absl::Status ParseChildren(const QueryScope& scope, const Json& parent,
                             std::vector<Aggregation>& aggregations,
                             std::vector<Presenter>& presenters) {
    if (parent.Find("aggs") != nullptr && parent.Find("aggregations") != nullptr)
      return Error(Fault::kBadSyntax, "give either [aggs] or [aggregations]");
    for (const Json& member : parent) {
      if (!NamesChildren(member)) continue;
      RETURN_IF_ERROR(ExpectObject(member, member.key));
      for (const Json& json : member) {
        if (++count_ > kMaxAggregations)
          return BadArgument("there are more than {} aggregations", kMaxAggregations);
        RETURN_IF_ERROR(Parse(
            json, {scope, aggregations.emplace_back(), presenters.emplace_back(), top_hits_}));
      }
    }
    return absl::OkStatus();
  }

 private:
  absl::Status Parse(const Json& json, const Draft& draft) {
    RETURN_IF_ERROR(ExpectObject(json, json.key));
    const Json* options = nullptr;
    const AggregationKind* kind = nullptr;
    for (const Json& member : json) {
      if (NamesChildren(member) || member.key == "meta") continue;
      if (kind != nullptr)
        return Error(Fault::kBadSyntax, "the aggregation {} has two types", Quoted(json.key));
      kind = std::ranges::find(kKinds, member.key, &AggregationKind::name);
      if (kind == kKinds.end())
        return Error(Fault::kBadSyntax, "the aggregation {} is not supported", Quoted(member.key));
      options = &member;
    }
    if (kind == nullptr)
      return Error(Fault::kBadSyntax, "the aggregation {} has no type", Quoted(json.key));

    Aggregation& aggregation = draft.aggregation;
    aggregation.name = json.key;
    aggregation.kind = kind->kind;
    draft.presenter.type = kind->name;
    draft.presenter.meta = json["meta"].raw;
    QueryScope inside = draft.scope;
    if (kind->kind == Kind::kLevel) RETURN_IF_ERROR(ChangeLevel(*options, inside, aggregation));
    RETURN_IF_ERROR(ParseChildren(inside, json, aggregation.children, draft.presenter.children));
    if (!aggregation.makes_buckets() && !aggregation.children.empty())
      return BadArgument("[{}] cannot have aggregations inside it", kind->name);
    return kind->read(*options, draft);
  }

  std::vector<HitWriter>& top_hits_;
  size_t count_ = 0;
};

}  // namespace

absl::Status ParseAggregations(const QueryScope& scope, const Json& search,
                               std::vector<Aggregation>& aggregations,
                               std::vector<Presenter>& presenters,
                               std::vector<HitWriter>& top_hits) {
  return Parser(top_hits).ParseChildren(scope, search, aggregations, presenters);
}

}  // namespace ordex

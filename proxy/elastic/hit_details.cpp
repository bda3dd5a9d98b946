#include "proxy/elastic/hit_details.h"

#include <algorithm>

#include "index/search/best_hits.h"

namespace ordex {
namespace {

// The items of `nested` that lie inside a row of `outer`.
Span ItemsInside(SingleOrder& order, const Field* nested, const Field* outer, uint32_t row) {
  if (nested == outer) return {row, row + 1};
  return nested == nullptr
             ? Span()
             : order.LevelOf(nested).ItemsOf(ItemsInside(order, nested->nested_in, outer, row));
}

void WriteItems(const InnerHits& inner, HitContext context, SingleOrder& order, Span items,
                JsonWriter& out) {
  context = {context.index, &inner.details, -1, kHighest, context.total_as_integer};
  const RowSorter sorter(inner.sort, order.LevelOf(inner.nested));
  std::vector<std::pair<SortValues, uint32_t>> hits;
  std::optional<float> max_score;
  for (const auto& [row, score] :
       order.Match(inner.nested, items, inner.query.query, &inner.query.scoring)) {
    hits.emplace_back(sorter.ValuesOf(row, score), row);
    max_score = std::max(max_score.value_or(0), score);
  }
  std::ranges::sort(hits, [&inner](const auto& a, const auto& b) {
    return CompareSortValues(inner.sort, a.first, b.first) < 0;
  });
  out.Key(inner.name).BeginObject().Key("hits").BeginObject();
  inner.writer.WriteSummary(context, hits.size(), inner.page.empty() ? std::nullopt : max_score,
                            out);
  out.Key("hits").BeginArray();
  for (size_t i = inner.page.begin; i < std::min<size_t>(inner.page.end, hits.size()); ++i) {
    inner.writer.WriteMembers(context, order, hits[i].first, out.BeginObject());
    inner.details.WriteInnerHits(context, order, inner.nested, hits[i].second, "", out);
    out.EndObject();
  }
  out.EndArray().EndObject().EndObject();
}

}  // namespace

absl::Status HitDetails::AddInnerHits(const QueryScope& scope, const Json& options,
                                      ScoredQuery query, HitDetails details) {
  constexpr size_t kMaxInnerHits = 20;
  RETURN_IF_ERROR(ExpectMembers(
      options, "inner_hits",
      {"name", "from", "size", "sort", "_source", "fields", "docvalue_fields", "highlight",
       "version", "seq_no_primary_term", "track_scores", "ignore_unmapped"}));
  InnerHits inner{.nested = scope.nested, .query = std::move(query), .details = std::move(details)};
  ASSIGN_OR_RETURN(inner.name, ReadText(options["name"], scope.nested->path));
  if (std::ranges::contains(inner_hits, inner.name, &InnerHits::name))
    return BadArgument("two [inner_hits] are called {}; give one another [name]",
                       Quoted(inner.name));
  if (inner_hits.size() == kMaxInnerHits)
    return BadArgument("there are more than {} [inner_hits]", kMaxInnerHits);
  ASSIGN_OR_RETURN(inner.page, ReadInnerPage(options));
  ASSIGN_OR_RETURN(inner.writer, HitWriter::Read(scope, options, {}));
  inner.writer.Aim(inner.query.query);
  inner.sort = inner.writer.ChooseSort(scope.index.schema(), true);
  inner_hits.push_back(std::move(inner));
  return absl::OkStatus();
}

void HitDetails::WriteNames(SingleOrder& order, const Field* nested, uint32_t row,
                            JsonWriter& out) const {
  std::vector<std::string_view> names;
  for (const NamedQuery& query : named) {
    if (query.nested == nested && std::ranges::count(names, query.name) == 0 &&
        !order.Match(nested, {row, row + 1}, query.query).empty())
      names.push_back(query.name);
  }
  if (!names.empty()) out.Key("matched_queries").StringArray(names);
}

void HitDetails::WriteInnerHits(const HitContext& context, SingleOrder& order, const Field* nested,
                                uint32_t row, std::string_view more, JsonWriter& out) const {
  if (more.empty() && (inner_hits.empty())) return;
  out.Key("inner_hits").BeginObject();
  for (const InnerHits& inner : inner_hits)
    WriteItems(inner, context, order, ItemsInside(order, inner.nested, nested, row), out);
  if (!more.empty()) out.Raw(more);
  out.EndObject();
}

}  // namespace ordex

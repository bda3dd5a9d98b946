#include "proxy/elastic/hit_list.h"

#include <algorithm>
#include <set>

#include "base/gather.h"
#include "proxy/elastic/hit_details.h"
#include "proxy/elastic/many_entries.h"

namespace ordex {

Future<absl::Status> HitList::Find(const Services& services) {
  if (sources.empty()) co_return absl::OkStatus();
  CO_RETURN_IF_ERROR(CheckSorts());
  Span page{sources[0].search->offset, sources[0].search->offset + sources[0].search->size};
  const bool wants_hits = !page.empty();
  // One after another, so that a pattern of many indexes takes no more of the shards than one does.
  for (Source& source : sources) {
    if (sources.size() > 1) {
      source.search->offset = 0;
      source.search->size = wants_hits ? page.end : 0;
      source.search->finishes_aggregates = false;
      co_await ResumeOn(services.workers);
    }
    CO_ASSIGN_OR_RETURN(source.page,
                        co_await SearchOrders(services, *source.context.index, *source.search));
    total += source.page.total;
    const float best =
        source.context.uniform_score < 0 ? source.page.max_score : source.context.uniform_score;
    if (source.page.total > 0 && wants_hits) max_score = std::max(max_score.value_or(0), best);
  }
  if (sources.size() > 1) {
    Merge(page);
  } else {
    hits.resize(sources[0].page.orders.size());
    for (uint32_t i = 0; i < hits.size(); ++i) hits[i] = {0, i};
  }
  co_return absl::OkStatus();
}

absl::Status HitList::CheckSorts() const {
  const auto has_terms = [](const SortKey& key) { return HasTerms(key.column.kind); };
  for (const Source& source : sources) {
    if (!std::ranges::equal(source.writer->given_sort(), sources[0].writer->given_sort(), {},
                            has_terms, has_terms))
      return BadArgument(
          "the sort has a field that is a number in one index and a keyword in another");
  }
  return absl::OkStatus();
}

bool HitList::Precedes(Hit a, Hit b) const {
  const Source& x = sources[a.source];
  const Source& y = sources[b.source];
  const float x_score = x.writer->ScoreOf(x.context, ValuesOf(a));
  const float y_score = y.writer->ScoreOf(y.context, ValuesOf(b));
  if (x.writer->given_sort().empty() && x_score != y_score) return x_score > y_score;
  const std::vector<SortKey>& x_keys = x.search->request.sort;
  const std::vector<SortKey>& y_keys = y.search->request.sort;
  // The keys that only break ties need not be alike.
  for (size_t i = 0; i < std::min(x_keys.size(), y_keys.size()) &&
                     HasTerms(x_keys[i].column.kind) == HasTerms(y_keys[i].column.kind);
       ++i) {
    const SortKey& key = x_keys[i];
    if (HasTerms(key.column.kind)) {
      if (const int order = CompareSortValues({key}, {ValuesOf(a)[i]}, {ValuesOf(b)[i]});
          order != 0)
        return order < 0;
      continue;
    }
    const long double first = key.column == kScoreColumn
                                  ? x_score
                                  : NumberOf(key.column.kind, std::get<int64_t>(ValuesOf(a)[i]));
    const long double second =
        y_keys[i].column == kScoreColumn
            ? y_score
            : NumberOf(y_keys[i].column.kind, std::get<int64_t>(ValuesOf(b)[i]));
    if (first != second) return (first < second) != key.descending;
  }
  return false;
}

void HitList::Merge(Span page) {
  std::vector<Hit> heads;
  for (uint32_t i = 0; i < sources.size(); ++i) {
    if (!sources[i].page.orders.empty()) heads.push_back({i, 0});
  }
  std::set<Value> groups;
  for (uint32_t count = 0; count < page.end && !heads.empty();) {
    const auto best =
        std::ranges::min_element(heads, [this](Hit a, Hit b) { return Precedes(a, b); });
    const bool is_new =
        !sources[0].search->request.collapse || groups.insert(ValuesOf(*best).back()).second;
    if (is_new && count++ >= page.begin) hits.push_back(*best);
    if (++best->position == sources[best->source].page.orders.size()) heads.erase(best);
  }
}

absl::Status HitList::Write(std::span<const std::string> inner_hits, JsonWriter& out) const {
  sources[0].writer->WriteSummary(sources[0].context, total, max_score,
                                  out.Key("hits").BeginObject());
  out.Key("hits").BeginArray();
  for (size_t i = 0; i < hits.size(); ++i) {
    const auto& [context, writer, search, page] = sources[hits[i].source];
    SingleOrder order(context.index->schema(), page.orders[hits[i].position]);
    writer->WriteMembers(context, order, ValuesOf(hits[i]), out.BeginObject());
    context.details->WriteInnerHits(context, order, nullptr, 0,
                                    inner_hits.empty() ? std::string_view() : inner_hits[i], out);
    RETURN_IF_ERROR(CheckReplySize(out.EndObject()));
    if (writer->is_slow() || !context.details->empty())
      RETURN_IF_ERROR(CheckWanted(context.index->TargetOn(0)));
  }
  out.EndArray().EndObject();
  return absl::OkStatus();
}

}  // namespace ordex

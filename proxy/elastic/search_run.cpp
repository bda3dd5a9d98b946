#include "proxy/elastic/search_run.h"

#include "proxy/elastic/aggregations/across_indexes.h"
#include "proxy/elastic/aggregations/parser.h"
#include "proxy/elastic/elastic_routes.h"
#include "proxy/elastic/many_entries.h"
#include "proxy/elastic/term_survey.h"

namespace ordex {
namespace {

Query InGroup(ColumnRef column, const Value& group) {
  if (const auto* term = std::get_if<std::string>(&group)) return {TermsQuery{column, {*term}}};
  if (const auto* number = std::get_if<int64_t>(&group)) return {NumbersQuery{column, {*number}}};
  return Not({ExistsQuery{column}});
}

OrderSearch SearchOfGroup(const OrderSearch& whole, const GroupHits& wanted, const Value& group,
                          const HitDetails& details) {
  const SearchRequest& outer = whole.request;
  OrderSearch search{.offset = wanted.page.begin,
                     .size = wanted.page.size(),
                     .with_source = wanted.writer.needs_source() || !details.empty(),
                     .routing = whole.routing};
  search.request = {
      .merchants = outer.merchants,
      .query = AllOf({outer.query, InGroup(outer.collapse.value_or(kAbsentColumn), group)}),
      .post_filter = outer.post_filter,
      .sort = wanted.sort,
      .scoring = outer.scoring,
      .collapse = wanted.collapse};
  return search;
}

}  // namespace

absl::Status SearchRun::Parse(const Json& body, const Target& target) {
  options_.has_several_indexes = indexes_.size() > 1;
  searches_.reserve(indexes_.size());
  for (const IndexView& index : indexes_) {
    ASSIGN_OR_RETURN(ElasticSearch search, ParseSearch(index, body, target, options_));
    const std::optional<ColumnRef>& collapse =
        searches_.emplace_back(std::move(search)).search.request.collapse;
    if (collapse && collapse->kind != searches_[0].search.request.collapse.value_or(*collapse).kind)
      return BadArgument("the indexes map the field of [collapse] with different types");
  }
  return absl::OkStatus();
}

HitContext SearchRun::ContextOf(size_t index) const {
  return {&indexes_[index], &searches_[index].details, searches_[index].uniform_score,
          options_.total_up_to, options_.total_as_integer};
}

Future<absl::Status> SearchRun::Run() {
  for (size_t i = 0; i < searches_.size(); ++i) {
    CO_RETURN_IF_ERROR(co_await SurveyTerms(call_.services, indexes_[i], searches_[i]));
    list_.sources.push_back({ContextOf(i), &searches_[i].hits, &searches_[i].search});
  }
  CO_RETURN_IF_ERROR(co_await list_.Find(call_.services));
  if (list_.hits.empty() || searches_[0].group_hits.empty()) co_return absl::OkStatus();
  co_return co_await FindGroupHits();
}

Future<absl::Status> SearchRun::FindGroupHits() {
  std::string all;
  JsonWriter out(all);
  for (const HitList::Hit hit : list_.hits) {
    const size_t begin = all.size();
    out.Rewind({begin, false});
    for (size_t number = 0; number < searches_[0].group_hits.size(); ++number) {
      std::vector<OrderSearch> searches(searches_.size());
      HitList list;
      for (size_t i = 0; i < searches.size(); ++i) {
        const GroupHits& wanted = searches_[i].group_hits[number];
        searches[i] = SearchOfGroup(searches_[i].search, wanted, list_.ValuesOf(hit).back(),
                                    searches_[i].details);
        list.sources.push_back({ContextOf(i), &wanted.writer, &searches[i]});
        list.sources[i].context.total_up_to = kHighest;
      }
      co_await ResumeOn(call_.services.workers);
      CO_RETURN_IF_ERROR(CheckWanted(indexes_[0].TargetOn(0)));
      CO_RETURN_IF_ERROR(co_await list.Find(call_.services));
      CO_RETURN_IF_ERROR(
          list.Write({}, out.Key(searches_[0].group_hits[number].name).BeginObject()));
      out.EndObject();
    }
    group_hits_.push_back(all.substr(begin));
  }
  co_return absl::OkStatus();
}

Future<absl::Status> SearchRun::WriteAggregates(JsonWriter& out) {
  size_t lead = 0;
  if (searches_.size() > 1) {
    std::vector<IndexAggregates> all;
    all.reserve(list_.sources.size());
    for (HitList::Source& source : list_.sources)
      all.push_back({&source.search->request.aggregations, &source.page.aggregates});
    CO_ASSIGN_OR_RETURN(lead, AddUpIndexes(all));
    CO_RETURN_IF_ERROR(FinishAggregates(*all[lead].aggregations, *all[lead].results));
  }
  const std::vector<Aggregation>& aggregations = searches_[lead].search.request.aggregations;
  const std::vector<Aggregate>& results = list_.sources[lead].page.aggregates;
  Presentation presentation{out, options_.has_typed_keys};
  if (!searches_[lead].top_hits.empty()) {
    for (size_t i = 0; i < searches_.size(); ++i)
      presentation.sources.push_back({ContextOf(i), &searches_[i].top_hits});
    CO_RETURN_IF_ERROR(co_await FetchTopHits(call_.services, aggregations, results, presentation));
    co_await ResumeOn(call_.services.workers);
  }
  out.Key("aggregations").BeginObject();
  WriteAggregations(searches_[lead].presenters, aggregations, results, presentation);
  co_return CheckReplySize(out.EndObject());
}

Future<absl::StatusOr<std::string>> SearchRun::Write(std::string first_members) {
  constexpr size_t kBytesAroundHit = 200;
  constexpr size_t kCostOfSlowHit = 50;  // Times that of copying its bytes.
  size_t bytes = kBytesAroundHit * (list_.hits.size() + 4);
  size_t shard_count = 0;
  bool is_slow = false;
  for (const HitList::Source& source : list_.sources) {
    bytes += source.page.source_bytes();
    shard_count += source.page.shard_count;
    is_slow |= source.writer->is_slow() || !source.context.details->empty();
  }
  if (bytes * (is_slow ? kCostOfSlowHit : 1) > kMaxBytesOnEventLoop)
    co_await ResumeOn(call_.services.workers);

  std::string body;
  body.reserve(bytes);
  JsonWriter out(body);
  out.BeginObject();
  if (!first_members.empty()) out.Raw(first_members);
  out.Key("took").Integer((std::chrono::steady_clock::now() - start_) /
                          std::chrono::milliseconds(1));
  WriteShards(shard_count, out.Raw(R"("timed_out":false)"));
  if (searches_.empty()) {
    HitWriter().WriteSummary({nullptr, nullptr, 0, options_.total_up_to, options_.total_as_integer},
                             0, std::nullopt, out.Key("hits").BeginObject());
    out.Raw(R"("hits":[])").EndObject();
  } else {
    CO_RETURN_IF_ERROR(list_.Write(group_hits_, out));
    if (!searches_[0].search.request.aggregations.empty())
      CO_RETURN_IF_ERROR(co_await WriteAggregates(out));
  }
  out.EndObject();
  co_return body;
}

}  // namespace ordex

#include "proxy/elastic/term_survey.h"

#include <algorithm>
#include <cmath>

namespace ordex {
namespace {

using Kind = Aggregation::Kind;

// The words that are looked for in one column.
struct TextUse {
  ColumnRef column;
  std::vector<ColumnRef> descents;
  std::vector<Scoring*> scorings;
};

void FindUses(Scoring& scoring, std::vector<ColumnRef> descents, std::vector<TextUse>& uses) {
  const ColumnRef column = scoring.phrase.column;
  if (scoring.kind == Scoring::Kind::kText) {
    const auto use = std::ranges::find(uses, column, &TextUse::column);
    (use != uses.end() ? *use : uses.emplace_back(TextUse{column, descents, {}}))
        .scorings.push_back(&scoring);
  }
  if (scoring.kind == Scoring::Kind::kItems) descents.push_back(column);
  for (Scoring& part : scoring.parts) FindUses(part, descents, uses);
}

void FindUses(HitDetails& details, std::vector<TextUse>& uses) {
  for (InnerHits& inner : details.inner_hits) {
    std::vector<ColumnRef> descents;
    for (const Field* nested = inner.nested; nested != nullptr; nested = nested->nested_in)
      descents.insert(descents.begin(), nested->column);
    FindUses(inner.query.scoring, std::move(descents), uses);
    FindUses(inner.details, uses);
  }
}

void FindThoseWithEmptyBuckets(std::vector<Aggregation>& aggregations,
                               std::vector<Aggregation*>& found) {
  for (Aggregation& aggregation : aggregations) {
    if (aggregation.kind == Kind::kTerms && aggregation.min_count == 0)
      found.push_back(&aggregation);
    FindThoseWithEmptyBuckets(aggregation.children, found);
  }
}

// Empty buckets differ only in their keys.
Aggregation AllTermsOf(const Aggregation& terms) {
  const auto by_key =
      std::ranges::find(terms.order, Aggregation::Order::By::kKey, &Aggregation::Order::by);
  return {.column = terms.column,
          .type = terms.type,
          .missing = terms.missing,
          .order = {{.descending = by_key != terms.order.end() && by_key->descending}},
          .is_wanted = terms.is_wanted};
}

Aggregation StatisticsOf(const TextUse& use) {
  Aggregation words{.kind = Kind::kFilters, .min_count = 0};
  for (const Scoring* scoring : use.scorings) {
    const std::vector<std::string>& tokens = scoring->phrase.tokens;
    for (const std::string& token : tokens) {
      const bool is_prefix = scoring->phrase.ends_in_prefix && &token == &tokens.back();
      words.filters.push_back(
          is_prefix ? Query{TermRangeQuery{use.column, token, token + std::string(kAfterAllTerms)}}
                    : Query{TermsQuery{use.column, {token}}});
    }
  }
  return {.kind = Kind::kLevel,
          .descents = use.descents,
          .children = {{.kind = Kind::kTextLengths, .column = use.column}, std::move(words)},
          .min_count = 0};
}

void Apply(const std::vector<Aggregate>& statistics, const TextUse& use) {
  const auto rows = static_cast<double>(statistics[0].value_count);
  if (rows == 0) return;
  auto word = statistics[1].buckets.begin();
  for (Scoring* scoring : use.scorings) {
    double rarity = 0;
    for (const std::string& token : scoring->phrase.tokens) {
      const auto holders = static_cast<double>(word++->count);
      if (token != kRemovedWord) rarity += std::log(1 + ((rows - holders + 0.5) / (holders + 0.5)));
    }
    scoring->weight *= static_cast<float>(rarity);
    scoring->average_length =
        static_cast<float>(static_cast<double>(statistics[0].integer_sum) / rows);
  }
}

}  // namespace

Future<absl::Status> SurveyTerms(const Services& services, const IndexView& index,
                                 ElasticSearch& parsed) {
  OrderSearch& search = parsed.search;
  std::vector<TextUse> uses;
  if (search.request.scoring) FindUses(*search.request.scoring, {}, uses);
  FindUses(parsed.details, uses);
  std::vector<Aggregation*> with_empty;
  FindThoseWithEmptyBuckets(search.request.aggregations, with_empty);
  if (uses.empty() && with_empty.empty()) co_return absl::OkStatus();
  CO_RETURN_IF_ERROR(Confine(index, search.request));
  OrderSearch survey;
  survey.routing = search.routing;
  survey.request.merchants = search.request.merchants;
  for (const TextUse& use : uses) survey.request.aggregations.push_back(StatisticsOf(use));
  for (const Aggregation* terms : with_empty)
    survey.request.aggregations.push_back(AllTermsOf(*terms));
  CO_ASSIGN_OR_RETURN(const OrderPage page, co_await SearchOrders(services, index, survey));
  for (size_t i = 0; i < uses.size(); ++i) Apply(page.aggregates[i].buckets[0].children, uses[i]);
  for (size_t i = 0; i < with_empty.size(); ++i) {
    for (const Bucket& bucket : page.aggregates[uses.size() + i].buckets)
      with_empty[i]->known_terms.push_back(bucket.key);
  }
  co_return absl::OkStatus();
}

}  // namespace ordex

#include "proxy/elastic/term_weights.h"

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

Future<absl::Status> WeighTerms(const Services& services, const IndexView& index,
                                OrderSearch& search) {
  std::vector<TextUse> uses;
  if (search.request.scoring) FindUses(*search.request.scoring, {}, uses);
  if (uses.empty()) co_return absl::OkStatus();
  CO_RETURN_IF_ERROR(Confine(index, search.request));
  OrderSearch survey;
  survey.routing = search.routing;
  survey.request.merchants = search.request.merchants;
  for (const TextUse& use : uses) survey.request.aggregations.push_back(StatisticsOf(use));
  CO_ASSIGN_OR_RETURN(const OrderPage page, co_await SearchOrders(services, index, survey));
  for (size_t i = 0; i < uses.size(); ++i) Apply(page.aggregates[i].buckets[0].children, uses[i]);
  co_return absl::OkStatus();
}

}  // namespace ordex

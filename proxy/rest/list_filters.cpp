#include "proxy/rest/list_filters.h"

#include <algorithm>
#include <array>

#include "base/timestamp.h"
#include "index/analysis/fold.h"
#include "index/query/field_queries.h"

namespace ordex {
namespace {

enum class Test : uint8_t {
  kAnyOf,
  kFrom,
  kBefore,
  kAtLeast,
  kAtMost,
  kDigitSuffix,
  kWords,
  kMissing
};

struct Filter {
  std::string_view name;
  Test test;
  std::string_view field;  // Empty for the index's time field.
};

constexpr std::array kFilters = {
    Filter{"order_id", Test::kAnyOf, "_id"},
    Filter{"status", Test::kAnyOf, "status"},
    Filter{"order_type", Test::kAnyOf, "order_type"},
    Filter{"channel", Test::kAnyOf, "channel"},
    Filter{"invoice_status", Test::kAnyOf, "invoice_status"},
    Filter{"after_sale_status", Test::kAnyOf, "after_sale_status"},
    Filter{"buyer_id", Test::kAnyOf, "buyer_id"},
    Filter{"sku_id", Test::kAnyOf, "items.sku_id"},
    Filter{"tracking_no", Test::kAnyOf, "tracking_no"},
    Filter{"tags", Test::kAnyOf, "tags"},
    Filter{"phone", Test::kAnyOf, "receiver.phone"},
    Filter{"receiver_name", Test::kAnyOf, "receiver.name"},
    Filter{"created_from", Test::kFrom, ""},
    Filter{"created_to", Test::kBefore, ""},
    Filter{"updated_from", Test::kFrom, "updated_at"},
    Filter{"updated_to", Test::kBefore, "updated_at"},
    Filter{"paid_from", Test::kFrom, "paid_at"},
    Filter{"paid_to", Test::kBefore, "paid_at"},
    Filter{"promise_from", Test::kFrom, "promise_at"},
    Filter{"promise_to", Test::kBefore, "promise_at"},
    Filter{"amount_min", Test::kAtLeast, "amount"},
    Filter{"amount_max", Test::kAtMost, "amount"},
    Filter{"phone_suffix", Test::kDigitSuffix, "receiver.phone"},
    Filter{"q", Test::kWords, kFoldedTitleField},
    Filter{"missing", Test::kMissing, ""},
};

const Filter* FindFilter(std::string_view name) {
  const auto* found = std::ranges::find(kFilters, name, &Filter::name);
  return found == kFilters.end() ? nullptr : found;
}

absl::StatusOr<Query> QueryTime(const Field& field, Test test, std::string text,
                                absl::TimeZone zone) {
  if (field.type != FieldType::kDate)
    return BadArgument("{} is not a date in this index", field.path);
  // The + of an offset arrives as a space if it was not escaped.
  constexpr size_t kOffsetSize = 6;
  constexpr size_t kDateAndMinuteSize = 16;
  if (text.size() >= kDateAndMinuteSize + kOffsetSize && text[text.size() - kOffsetSize] == ' ') {
    text[text.size() - kOffsetSize] = '+';
  }
  const std::optional<Timestamp> time = ParseTimestamp(text, zone);
  if (!time || !time->has_day) {
    return BadArgument("{} is neither a date like 2026-03-01 nor a time like 2026-03-01T08:00:00Z",
                       Quoted(text));
  }
  if (test == Test::kFrom) return Query{NumberRangeQuery{field.column, time->millis, kHighest}};
  return Query{NumberRangeQuery{field.column, kLowest, time->millis - 1}};
}

absl::StatusOr<Query> QueryAmount(const Field& field, Test test, std::string_view text) {
  if (field.column.kind == ValueKind::kInteger && !ParseNumber<int64_t>(text)) {
    return BadArgument("{} is not a whole number of minor units, such as cents", Quoted(text));
  }
  return test == Test::kAtLeast ? QueryRange(field, Bound{text}, std::nullopt)
                                : QueryRange(field, std::nullopt, Bound{text});
}

absl::StatusOr<Query> QueryFolded(const Field& field, Test test, std::string_view text) {
  std::string folded;
  AppendFolded(text, folded);
  if (test == Test::kWords) {
    std::ranges::replace_if(folded, [](char c) { return c >= '\t' && c <= '\r'; }, ' ');
    if (Trim(folded).empty()) return MatchAll();
    return QueryPattern(field, TermPattern::Kind::kContainsEveryWord, folded);
  }
  std::erase_if(folded, std::not_fn(IsDigit));
  if (folded.empty()) return BadArgument("{} has no digits", Quoted(text));
  return QueryPattern(field, TermPattern::Kind::kDigitSuffix, folded);
}

absl::StatusOr<Query> QueryMissing(const IndexView& index, std::string_view list) {
  ASSIGN_OR_RETURN(const std::vector<std::string_view> paths, SplitList(list));
  BoolQuery none;
  for (const std::string_view path : paths) {
    if (index.schema().Find(path) == nullptr)
      return BadArgument("the index has no field {}", Quoted(path));
    ASSIGN_OR_RETURN(none.must_not.emplace_back(), index.QueryExists(path));
  }
  return Query{std::move(none)};
}

}  // namespace

std::vector<std::string_view> ListFilterNames() {
  std::vector<std::string_view> names(kFilters.size());
  std::ranges::transform(kFilters, names.begin(), &Filter::name);
  return names;
}

bool IsListFilter(std::string_view name) { return FindFilter(name) != nullptr; }

std::string_view FieldOfListFilter(std::string_view name) {
  const Filter* filter = FindFilter(name);
  return filter != nullptr && filter->test == Test::kAnyOf ? filter->field : std::string_view();
}

absl::StatusOr<std::vector<std::string_view>> SplitList(std::string_view list) {
  std::vector<std::string_view> items = Split(list, ',');
  for (std::string_view& item : items) item = Trim(item);
  std::erase(items, std::string_view());
  if (items.empty()) return BadArgument("it needs a value; leave it out to have no filter");
  return items;
}

absl::StatusOr<Query> ParseListFilter(const IndexView& index, std::string_view name,
                                      std::string_view value, absl::TimeZone zone) {
  const Filter& filter = *FindFilter(name);
  if (filter.test == Test::kMissing) return QueryMissing(index, value);
  ASSIGN_OR_RETURN(const Field* field,
                   index.RequireField(filter.field.empty() ? index.schema().mapping().time_field
                                                           : filter.field));
  switch (filter.test) {
    case Test::kFrom:
    case Test::kBefore: return QueryTime(*field, filter.test, std::string(value), zone);
    case Test::kAtLeast:
    case Test::kAtMost: return QueryAmount(*field, filter.test, value);
    case Test::kDigitSuffix:
    case Test::kWords: return QueryFolded(*field, filter.test, value);
    default: break;
  }
  ASSIGN_OR_RETURN(std::vector<std::string_view> items, SplitList(value));
  // One value may have a comma in it, as a name does, or spaces around it.
  if (field->type == FieldType::kKeyword && items[0] != value) items.push_back(value);
  if (field->type != FieldType::kText) return QueryEquals(*field, items);
  std::vector<Query> phrases;
  for (const std::string_view item : items) {
    ASSIGN_OR_RETURN(std::vector<std::string> tokens, SearchTokens(field->search_analyzer, item));
    if (tokens.size() == 1) phrases.push_back({TermsQuery{field->column, tokens}});
    if (tokens.size() > 1) phrases.push_back({PhraseQuery{field->column, std::move(tokens)}});
  }
  return AnyOf(std::move(phrases));
}

}  // namespace ordex

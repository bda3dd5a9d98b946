#include "index/query/search_request.h"

#include <algorithm>

namespace ordex {

int64_t SortKey::MissingNumber() const {
  const bool is_low = missing_first != descending;
  if (column.kind == ValueKind::kFloat) {
    constexpr double kInfinity = std::numeric_limits<double>::infinity();
    return SortableBits(is_low ? -kInfinity : kInfinity);
  }
  const bool is_narrow =
      type == FieldType::kByte || type == FieldType::kShort || type == FieldType::kInteger;
  if (is_narrow && mode != Mode::kSum) return is_low ? INT32_MIN : INT32_MAX;
  return is_low ? kLowest : kHighest;
}

int CompareSortValues(const std::vector<SortKey>& keys, const SortValues& a, const SortValues& b) {
  for (size_t i = 0; i < std::min({a.size(), b.size(), keys.size()}); ++i) {
    if (a[i] == b[i]) continue;
    const bool a_missing = std::holds_alternative<std::monostate>(a[i]);
    if (a_missing || std::holds_alternative<std::monostate>(b[i]))
      return a_missing == keys[i].missing_first ? -1 : 1;
    return (a[i] < b[i]) != keys[i].descending ? -1 : 1;
  }
  return 0;
}

std::optional<std::vector<std::string>> NarrowMerchants(
    const Query& query, std::optional<std::vector<std::string>> allowed) {
  for (const Query* clause : Conjuncts(query)) {
    // A bool with other kinds of clause is one conjunct, but its `must` still confines it.
    if (const auto* compound = clause->As<BoolQuery>()) {
      for (const Query& inner : compound->must)
        allowed = NarrowMerchants(inner, std::move(allowed));
    }
    const auto* named = clause->As<TermsQuery>();
    if (named == nullptr || named->column != kMerchantColumn) continue;
    if (!allowed) {
      allowed = named->terms;
    } else {
      std::erase_if(*allowed, [named](const std::string& merchant) {
        return !std::ranges::binary_search(named->terms, merchant);
      });
    }
  }
  return allowed;
}

}  // namespace ordex

#include "index/search/column_matchers.h"

#include <algorithm>
#include <numeric>

namespace ordex {
namespace {

using Cost = Matcher::Cost;

// Up to here, a vector pass for each code beats one look-up for each row.
constexpr size_t kMaxVectorPasses = 8;

// Rough nanoseconds, to set against Postings::Cost().
uint64_t ScanCost(const Column& column, size_t passes, uint32_t visited) {
  if (column.is_dense() && passes <= kMaxVectorPasses) {
    return uint64_t{visited} * passes * column.codes().width() / 32;
  }
  return uint64_t{visited} * (2 + (column.codes().size() / column.row_count()));
}

bool PostingsAreCheaper(const Column& column, std::span<const uint64_t> codes, uint64_t scan_cost,
                        uint32_t visited) {
  if (column.postings().empty()) return false;
  uint64_t cost = 0;
  for (const uint64_t code : codes) {
    cost += column.postings().Cost(static_cast<uint32_t>(code), visited);
    if (cost >= scan_cost) return false;
  }
  return true;
}

MatcherPtr ReadPostings(const Column& column, std::vector<uint64_t> codes) {
  return MakeMatcher(Cost::kWholeWords, [&column, codes = std::move(codes)](RowSet& rows) {
    RowSet listed = RowSet::None(rows.window());
    for (const uint64_t code : codes)
      column.postings().AddRows(static_cast<uint32_t>(code), listed);
    rows.Intersect(listed);
  });
}

MatcherPtr ScanRange(const Column& column, Column::CodeRange range) {
  if (column.is_dense() && !column.has_gaps() && range.low == 0 &&
      range.high == column.max_code()) {
    return MatchEveryRow();
  }
  return MakeMatcher(column.is_dense() ? Cost::kWholeWords : Cost::kEachRow,
                     [&column, range](RowSet& rows) { column.KeepRows(rows, range); });
}

MatcherPtr ScanForEach(const Column& column, std::vector<uint64_t> codes) {
  return MakeMatcher(Cost::kWholeWords, [&column, codes = std::move(codes)](RowSet& rows) {
    RowSet found = RowSet::None(rows.window());
    for (const uint64_t code : codes) {
      RowSet equal = rows;
      column.KeepRows(equal, Column::CodeRange{code, code});
      found.Unite(equal);
    }
    rows.Intersect(found);
  });
}

MatcherPtr LookUpEachRow(const Column& column, std::vector<uint64_t> codes, uint32_t visited) {
  if (column.max_code() / 512 > visited) {  // A bitmap would cost more to clear than it saves.
    return MakeMatcher(Cost::kEachRow, [&column, codes = std::move(codes)](RowSet& rows) {
      column.KeepRows(rows, [&](uint64_t code) { return std::ranges::binary_search(codes, code); });
    });
  }
  std::vector<bool> wanted(column.max_code() + 1);
  for (const uint64_t code : codes) wanted[code] = true;
  return MakeMatcher(Cost::kEachRow, [&column, wanted = std::move(wanted)](RowSet& rows) {
    column.KeepRows(rows, [&](uint64_t code) { return wanted[code]; });
  });
}

}  // namespace

MatcherPtr MatchCodes(const Column& column, std::vector<uint64_t> codes, uint32_t visited) {
  if (codes.empty()) return nullptr;
  const bool is_range = codes.back() - codes.front() + 1 == codes.size();
  const size_t passes = is_range ? 1 : codes.size();
  if (PostingsAreCheaper(column, codes, ScanCost(column, passes, visited), visited)) {
    return ReadPostings(column, std::move(codes));
  }
  if (is_range) return ScanRange(column, {codes.front(), codes.back()});
  if (column.is_dense() && passes <= kMaxVectorPasses) return ScanForEach(column, std::move(codes));
  return LookUpEachRow(column, std::move(codes), visited);
}

MatcherPtr BindLeaf(const NumberRangeQuery& query, const Column& column, uint32_t /*visited*/) {
  const std::optional<Column::CodeRange> range = column.CodesBetween(query.low, query.high);
  return range ? ScanRange(column, *range) : nullptr;
}

MatcherPtr BindLeaf(const NumbersQuery& query, const Column& column, uint32_t visited) {
  std::vector<uint64_t> codes;
  for (const int64_t number : query.numbers) {
    if (const auto range = column.CodesBetween(number, number)) codes.push_back(range->low);
  }
  return MatchCodes(column, std::move(codes), visited);
}

MatcherPtr BindLeaf(const TermRangeQuery& query, const Column& column, uint32_t visited) {
  const Span ordinals{column.dictionary().LowerBound(query.begin),
                      column.dictionary().LowerBound(query.end)};
  if (ordinals.empty()) return nullptr;
  if (ordinals.size() > visited / 16) return ScanRange(column, {ordinals.begin, ordinals.end - 1});
  std::vector<uint64_t> codes(ordinals.size());
  std::iota(codes.begin(), codes.end(), ordinals.begin);
  return MatchCodes(column, std::move(codes), visited);
}

MatcherPtr BindLeaf(const TermsQuery& query, const Column& column, uint32_t visited) {
  std::vector<uint64_t> codes;
  for (const std::string& term : query.terms) {
    if (const auto ordinal = column.dictionary().Find(term)) codes.push_back(*ordinal);
  }
  return MatchCodes(column, std::move(codes), visited);
}

MatcherPtr BindLeaf(const ExistsQuery& /*query*/, const Column& column, uint32_t /*visited*/) {
  return ScanRange(column, {0, column.max_code()});
}

}  // namespace ordex

#include "migration/tables/csv_header.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "migration/input_file.h"
#include "migration/tables/csv_rows.h"
#include "migration/tables/field_rule.h"

namespace ordex {
namespace {

constexpr size_t kMostRowsAbove = 50;

// The very name, or else the only one that is like it.
absl::StatusOr<std::optional<size_t>> PlaceOf(const std::string& name,
                                              const std::vector<std::string>& names,
                                              const std::vector<std::string>& plain_names) {
  const bool is_exact = std::ranges::contains(names, name);
  const std::vector<std::string>& among = is_exact ? names : plain_names;
  const std::string sought = is_exact ? name : PlainName(name);
  if (std::ranges::count(among, sought) > 1)
    return BadArgument("the header has the column {} more than once", Quoted(name));
  const auto found = std::ranges::find(among, sought);
  return found == among.end() ? std::nullopt : std::optional<size_t>(found - among.begin());
}

}  // namespace

absl::StatusOr<CsvHeader> CsvHeader::Find(std::string_view start,
                                          std::span<const WantedColumn> wanted) {
  std::vector<std::string> sought;
  for (const WantedColumn& column : wanted) sought.push_back(PlainName(column.name));
  CsvHeader best;
  std::vector<std::string> best_names;
  std::pair<size_t, size_t> best_score;  // With no match, the widest row serves for the message.
  for (const char separator : {',', ';', '\t', '|'}) {
    size_t row_count = 0;
    CsvRows rows(separator, [&](const CsvRows::Row& row) {
      std::vector<std::string> plain;
      for (const std::string_view cell : row.cells)
        plain.push_back(IsUtf8(cell) ? PlainName(TrimCell(cell)) : "");
      const size_t matches = std::ranges::count_if(
          sought, [&plain](const std::string& name) { return std::ranges::contains(plain, name); });
      if (const std::pair score(matches, plain.size()); score > best_score) {
        best_score = score;
        best = {separator, row.line};
        for (const std::string_view cell : row.cells) best.names.emplace_back(TrimCell(cell));
        best_names = std::move(plain);
      }
      return ++row_count > kMostRowsAbove ? absl::CancelledError() : absl::OkStatus();
    });
    if (rows.Feed(start).ok()) rows.Finish().IgnoreError();
  }
  if (best.names.empty()) return BadArgument("it is empty; the first row has to name the columns");
  std::vector<std::string> missing;
  for (const WantedColumn& column : wanted) {
    ASSIGN_OR_RETURN(best.places.emplace_back(), PlaceOf(column.name, best.names, best_names));
    if (!best.places.back() && !column.is_optional) missing.push_back(Quoted(column.name));
  }
  if (!std::ranges::all_of(best.names, IsUtf8))
    return BadArgument("line {}: {}", best.line, MessageOf(NotUtf8("")));
  if (missing.empty()) return best;
  return Error(Fault::kNotFound, "it has no column {}; line {} has: {:.500}",
               fmt::join(missing, " or "), best.line, fmt::to_string(fmt::join(best.names, ", ")));
}

}  // namespace ordex

#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/json.h"
#include "migration/tables/spelling.h"

namespace ordex {

// One value as its source has it.
struct Cell {
  std::string_view text;
  bool is_number = false;      // In JSON.
  bool is_in_message = false;  // From a database's log, and so not spelled as its export is.
  bool is_missing = false;     // Its object has no such member, not even a null.

  [[nodiscard]] static Cell Of(const Json& value, bool is_in_message = false) {
    return {value.is_scalar() || value.is_null() ? value.text : value.raw,
            value.type == JsonType::kNumber, is_in_message};
  }
};

// How a column becomes a field of an order.
struct FieldRule {
  enum class Type : uint8_t { kText, kList, kBoolean, kDate, kNumber, kInteger, kMoney };

  std::string path;
  std::string column;  // Empty for a constant.
  Type type = Type::kText;
  Spelling spelling;
  std::map<std::string, std::string, std::less<>> replacements;  // For the cell's text.
  std::string fallback;      // The JSON that stands for an empty cell.
  bool must_agree = false;   // With the fallback.
  bool is_optional = false;  // A file need not have the column.

  // Sets `json` to the value, or to nothing for an empty cell. Fails with kBadDocument if the cell
  // is bad, and with kBadArgument if it shows that a setting is missing, without which other cells
  // may be misread.
  [[nodiscard]] absl::Status Convert(Cell cell, std::string& json) const;
};

// Those of the standard fields, by their paths.
[[nodiscard]] const std::map<std::string, FieldRule::Type, std::less<>>& StandardTypes();
// Text, unless it is a standard field.
[[nodiscard]] FieldRule::Type TypeOfField(std::string_view path);

// Fails if ICU knows that the currency has other minor units than hundredths.
[[nodiscard]] absl::Status CheckHasCents(std::string_view currency);

// Without spaces around it, of whatever width.
[[nodiscard]] std::string_view TrimCell(std::string_view text);

}  // namespace ordex

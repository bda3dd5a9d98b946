#pragma once

#include <optional>
#include <string>
#include <vector>

#include "migration/tables/field_rule.h"
#include "migration/tables/row.h"

// How the rows of some tables become orders. A full load and a flow of changes both follow it.
namespace ordex {

inline constexpr size_t kMaxTables = 100;
inline constexpr uint32_t kDefaultMaxRows = 10'000;

struct Table {
  enum class Role : uint8_t {
    kMain,    // A row for each order.
    kLines,   // Rows that belong to an order, and are folded into an array.
    kLookUp,  // Rows that another table's rows name.
  };
  enum class Join : uint8_t { kBySize, kInMemory, kOnDisk };

  std::string name;
  Role role = Role::kMain;
  std::vector<std::string> files;
  Spelling spelling;
  std::vector<std::string> key;  // Columns. Lines need none.
  std::vector<FieldRule> fields;

  size_t parent = 0;
  // Of lines, the columns with their order's key. Of a look-up table, the parent's that have its
  // key.
  std::vector<std::string> link;
  std::string into;  // The array of the lines. A field that is not in it is the order's.
  uint32_t max_rows = kDefaultMaxRows;
  Join join = Join::kBySize;
  std::vector<size_t> look_ups;  // The tables that it looks rows up in.

  [[nodiscard]] size_t first_field_cell() const { return kFixedCells + look_ups.size(); }
  [[nodiscard]] size_t cell_count() const { return first_field_cell() + fields.size(); }
};

// A sum over an order's lines, or their number. It gives way to a field with the same path.
struct Total {
  std::string path;
  size_t table = 0;
  std::string sum;    // A field of the lines. Empty to count them.
  std::string times;  // Another, which is 1 where it is missing.
};

struct Pipeline {
  std::string index;
  // Parents come first. The first is the main table, or else lines that carry their orders' fields.
  std::vector<Table> tables;
  std::vector<Total> totals;

  // One join of a row with a look-up table's, whose cells then start at `first_cell`.
  struct Step {
    size_t table;
    size_t key_cell;
    size_t first_cell;
  };
  // What a row of the main table or of lines goes through, in order.
  [[nodiscard]] std::vector<Step> StepsOf(size_t table) const;

  // Reads a pipeline's TOML. The flags replace the settings at its top.
  [[nodiscard]] static absl::StatusOr<Pipeline> Parse(std::string_view toml,
                                                      const Spelling::Settings& flags);

  // That of one table with the standard fields, and with those of `maps`, each FIELD=COLUMN.
  [[nodiscard]] static absl::StatusOr<Pipeline> OfExport(const std::vector<std::string>& maps,
                                                         const std::string& merchant,
                                                         const Spelling& spelling);
};

}  // namespace ordex

#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "base/date_format.h"
#include "base/text.h"
#include "index/analysis/analyzer.h"
#include "index/schema/mapping.h"

namespace ordex {

struct Field {
  enum class Role : uint8_t { kNone, kMerchant, kTime, kId };
  // What an object does with a member that is not mapped.
  enum class Dynamic : uint8_t { kMap, kIgnore, kRefuse };

  std::string path;
  FieldType type = FieldType::kObject;
  ColumnRef column = kAbsentColumn;
  Role role = Role::kNone;
  bool is_personal = false;
  bool is_dynamic = false;
  bool is_nested = false;
  bool ignore_malformed = false;
  Dynamic dynamic = Dynamic::kMap;
  uint32_t ignore_above = 0;  // Longer keywords are stored but not indexed. 0 means no limit.
  const Field* nested_in = nullptr;  // The nearest nested field above it.
  std::vector<const Field*> multi_fields;
  std::vector<const Field*> copy_to;
  absl::flat_hash_map<std::string_view, const Field*> members;  // Of an object, by name.

  std::string type_name;  // As it was declared.
  // A keyword's is its normalizer, and has no tokenizer if there is none.
  Analyzer analyzer;
  Analyzer search_analyzer;
  DateFormat date_format;
  double scaling_factor = 1;
  std::optional<std::string> null_value;

  [[nodiscard]] bool Ignores(std::string_view keyword) const;
  [[nodiscard]] std::vector<const Field*> MemberList() const {
    std::vector<const Field*> list;
    for (const auto& [name, member] : members) list.push_back(member);
    return list;
  }
};

// Sets what the options of its mapping say, and refuses those that its type does not take. Leaves
// copy_to to the caller. `settings` are the index's.
[[nodiscard]] absl::Status ApplyOptions(const Json& options, const Json& settings, Field& field);

// A value of a number, date or boolean field, as its column holds it.
[[nodiscard]] absl::StatusOr<int64_t> ParseValue(const Field& field, std::string_view text);

}  // namespace ordex

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "index/value.h"

namespace ordex {

inline constexpr size_t kMaxFields = 5000;
inline constexpr size_t kMaxFieldDepth = 20;
inline constexpr size_t kMaxPathBytes = 1000;

// The titles that the order list's `q` searches, and the hidden, folded copy that it reads.
inline constexpr std::string_view kTitleField = "items.title";
inline constexpr std::string_view kFoldedTitleField = "items.title._folded";

enum class FieldType : uint8_t {
  kObject,
  kKeyword,
  kText,
  kFolded,  // A keyword without case, accents or width. Users cannot declare one.
  kBoolean,
  kDate,
  kByte,
  kShort,
  kInteger,
  kLong,
  kFloat,
  kDouble,
  kHalfFloat,
  kScaledFloat,
  kOpaque,  // Stored and returned, but not indexed, such as a geo_point.
};

[[nodiscard]] std::string_view NameOf(FieldType type);
[[nodiscard]] std::optional<FieldType> FieldTypeNamed(std::string_view name);
[[nodiscard]] ValueKind KindOf(FieldType type);

struct FieldSpec {
  std::string path;
  FieldType type = FieldType::kObject;
  bool is_multi_field = false;  // Indexes its parent's values in another way.
  bool is_dynamic = false;      // Guessed from a value, and so allowed to widen.
  std::string
      options;  // The rest of its declaration, as a JSON object with sorted members, or empty.
};

// How an index reads its documents. Fields are only ever appended, parents first.
struct Mapping {
  uint64_t version = 1;

  std::vector<FieldSpec> fields;
  // Both are set in an order index, and neither in a plain one.
  std::string merchant_field;
  std::string time_field;
  std::string id_field;  // If set, this field always equals the document's id.
  std::vector<std::string> personal_fields;
  std::string options;   // Of the document as a whole, as in a FieldSpec.
  std::string settings;  // A flat JSON object, without "index." before the names, or empty.

  [[nodiscard]] const FieldSpec* Find(std::string_view path) const;
};

// Adds `fields`, with any objects that their paths imply. A dynamic field that is there already
// stays as it is, except that a double widens a dynamic long; a declared one must be the same
// again. Raises the version if anything changed. On an error `mapping` is left half-changed.
[[nodiscard]] absl::Status AddFields(std::span<const FieldSpec> fields, Mapping& mapping);

// Adds the fields of `old` that `mapping` has room for: not those that it has, nor the parts of a
// field that it declares otherwise.
void InheritFields(const Mapping& old, Mapping& mapping);

[[nodiscard]] std::string EncodeMapping(const Mapping& mapping);
[[nodiscard]] absl::StatusOr<Mapping> DecodeMapping(std::string_view bytes);

}  // namespace ordex

#pragma once

#include <string>
#include <vector>

#include "base/json_writer.h"
#include "base/text.h"
#include "migration/field_renames.h"
#include "migration/tables/field_rule.h"

namespace ordex {

// Applies an import's flags to orders in JSON. What no flag concerns stays as it was written.
class JsonCleaner {
 public:
  // With `mends_names`, a name such as "Order ID" becomes the standard field's, unless that is
  // there too.
  JsonCleaner(FieldRenames renames, std::string merchant, const Spelling& spelling,
              bool mends_names);

  // The result holds until the next call. Fails as FieldRule::Convert() does.
  [[nodiscard]] absl::StatusOr<std::string_view> Clean(std::string_view record);
  // Fails if a rename has applied to no order.
  [[nodiscard]] absl::Status Finish() const;

 private:
  struct Field {
    std::string name;
    std::string plain_name;
    std::optional<FieldRule> rule;
    std::vector<Field> members;
  };

  [[nodiscard]] const Field* FieldFor(const Json& object, std::string_view name,
                                      const Field& parent) const;
  [[nodiscard]] bool IsClean(const Json& value, const Field& field) const;
  absl::Status Write(const Json& value, const Field& field, JsonWriter& out);
  absl::Status WriteMembers(const Json& object, const Field& field, JsonWriter& out);

  FieldRenames renames_;
  std::string merchant_;
  Spelling spelling_;
  std::vector<std::string> unseen_;  // Of the old paths.
  bool mends_names_;
  Field root_;
  JsonDocument json_;
  std::string renamed_;
  std::string cleaned_;
  std::string converted_;
};

}  // namespace ordex

#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/json_builder.h"

namespace ordex {

// Gives fields other paths. What is inside a field goes with it, unless a rule of its own names it.
class FieldRenames {
 public:
  // Each rule is NEW=OLD, with whole dotted paths on both sides.
  [[nodiscard]] static absl::StatusOr<FieldRenames> Parse(const std::vector<std::string>& rules);

  [[nodiscard]] const std::map<std::string, std::string, std::less<>>& new_by_old() const {
    return new_by_old_;
  }
  [[nodiscard]] std::string NewPathOf(std::string_view old_path) const;
  // Fails if two values would meet, or one would have to leave the array that it is in.
  [[nodiscard]] absl::StatusOr<std::string> Apply(const Json& document) const;

 private:
  // `into` is for the object whose new path is `base`, with a dot at the end unless it is empty.
  absl::Status Place(const Json& value, const std::string& old_path, std::string_view base,
                     ObjectBuilder& into) const;
  absl::Status WriteElement(const Json& value, const std::string& old_path, JsonWriter& out) const;

  std::map<std::string, std::string, std::less<>> new_by_old_;
};

}  // namespace ordex

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/json_writer.h"

namespace ordex {

// In a pattern, * stands for any text.
[[nodiscard]] bool MatchesStars(std::string_view pattern, std::string_view text);
// Whether `pattern` names `path` or an object that holds it.
[[nodiscard]] bool CoversPath(std::string_view pattern, std::string_view path);

// Picks fields of a document by their dotted paths. {"a.b": 1} and {"a": [{"b": 1}]} both have
// the path a.b.
struct JsonFilter {
  std::vector<std::string> includes;  // Empty means everything.
  std::vector<std::string> excludes;  // Wins over `includes`.

  [[nodiscard]] bool keeps_everything() const { return includes.empty() && excludes.empty(); }

  // Refuses more patterns, or longer ones, than any real request has: each is tried on each field.
  [[nodiscard]] absl::Status CheckSize() const;

  // Writes what is left of `object`. An array element with nothing left is dropped, unless
  // `keep_positions` asks for {} in its place.
  void Apply(const Json& object, JsonWriter& out, bool keep_positions = false) const;
  // The same for an object that stands at `path` in its document.
  void ApplyAt(const std::string& path, const Json& object, JsonWriter& out) const;
};

}  // namespace ordex

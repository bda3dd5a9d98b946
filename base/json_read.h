#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"

// Reads the options of a request. Each error names the member at fault. As on Elasticsearch, a
// number or a boolean may come in quotes.
namespace ordex {

[[nodiscard]] absl::Status ExpectObject(const Json& json, std::string_view what);

// Refuses anything but an object whose members are all among `known`.
[[nodiscard]] absl::Status ExpectMembers(const Json& json, std::string_view what,
                                         std::initializer_list<std::string_view> known);

// The single member of an object such as {"term": {...}}.
[[nodiscard]] absl::StatusOr<const Json*> OnlyMember(const Json& json, std::string_view what);

// These return `fallback` for a JSON null, and so for a member that is missing.
[[nodiscard]] absl::StatusOr<std::string_view> ReadText(const Json& json,
                                                        std::string_view fallback = {});
[[nodiscard]] absl::StatusOr<bool> ReadBoolean(const Json& json, bool fallback);
[[nodiscard]] absl::StatusOr<int64_t> ReadInteger(const Json& json, int64_t fallback, int64_t min,
                                                  int64_t max);
// In milliseconds, from a text such as 500ms, 10s or 30m.
[[nodiscard]] absl::StatusOr<int64_t> ReadDuration(const Json& json, int64_t fallback, int64_t max);
// One scalar or an array of them.
[[nodiscard]] absl::StatusOr<std::vector<std::string>> ReadTexts(const Json& json);

// The same rules for the parameters of a URL.
[[nodiscard]] absl::StatusOr<bool> ParseBoolean(std::string_view name, std::string_view text);
[[nodiscard]] absl::StatusOr<int64_t> ParseInteger(std::string_view name, std::string_view text,
                                                   int64_t min, int64_t max);

}  // namespace ordex

#pragma once

#include "base/json_writer.h"
#include "proxy/route.h"

// What the routes of indexes and of aliases share. End an edit of aliases with CheckAliases().
namespace ordex {

// `options` may have is_write_index.
[[nodiscard]] absl::Status AddAlias(const std::string& index, std::string_view alias,
                                    const Json& options, ClusterMap& map);

// Takes a list or a pattern, in which no alias counts.
[[nodiscard]] absl::Status DeleteIndexes(const Call& call, std::string_view names, ClusterMap& map);

// The member "aliases": those of `index` that the list `names` has or matches. Returns how many.
size_t WriteAliases(const ClusterMap& map, std::string_view index, std::string_view names,
                    JsonWriter& out);

// Whether the list `names` has or matches `alias`, and does not take it out again with a -.
[[nodiscard]] bool NamesAlias(std::string_view names, std::string_view alias);

}  // namespace ordex

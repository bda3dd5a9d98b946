#pragma once

#include <string>
#include <string_view>

#include "cluster/cluster_map.h"

// What a backup keeps of a map, and the changes that restoring it makes to another.
namespace ordex {

// The map without its nodes and jobs, as text.
[[nodiscard]] std::string SaveSettings(ClusterMap map);
[[nodiscard]] absl::StatusOr<ClusterMap> ReadSettings(std::string_view text);

// Gives `map` the saved placements and indexes, empty, and closes it to everything but the restore
// `id`. Refuses a map that has an index, unless an unfinished restore left that. The slots stay
// the map's own. A cluster that a placement needs is added if `may_add_clusters`.
[[nodiscard]] absl::Status BeginRestore(const ClusterMap& saved, const std::string& id,
                                        bool may_add_clusters, ClusterMap& map);
// Fails unless `id` is the restore under way.
[[nodiscard]] absl::Status CheckRestore(std::string_view id, const ClusterMap& map);
// Adds the keys, aliases, views, schedules and the buffer's settings, and opens the map again.
void FinishRestore(const ClusterMap& saved, ClusterMap& map);
// Removes the indexes of an unfinished restore, if there is one.
void AbortRestore(ClusterMap& map);

}  // namespace ordex

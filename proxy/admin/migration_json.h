#pragma once

#include "base/json_writer.h"
#include "cluster/cluster_map.h"

namespace ordex {

// Requires: `migration` is one of the map's.
void WriteMigration(const ClusterMap& map, const Migration& migration, JsonWriter& out);
[[nodiscard]] std::string MigrationJson(const ClusterMap& map, const Migration& migration);

void WriteSchedule(const ArchiveSchedule& schedule, JsonWriter& out);

}  // namespace ordex

#include "cluster/restore_edits.h"

#include "base/crypto.h"
#include "base/text.h"
#include "base/timestamp.h"
#include "cluster/map_edits.h"
#include "cluster/migration_edits.h"
#include "cluster/routing.h"

namespace ordex {
namespace {

constexpr size_t kDigestBytes = 32;

absl::Status LacksCluster(std::string_view need, const std::string& name, const Cluster& saved) {
  return Error(Fault::kConflict,
               "the backup has {}; first run `ordex admin cluster add {} --tier {} --shards {}`",
               need, name, NameOf(saved.tier), saved.shards.size());
}

absl::Status RestorePlacements(const ClusterMap& saved, bool may_add_clusters, ClusterMap& map) {
  for (const auto& [merchant, shards] : saved.placements) {
    const auto& [name, old_cluster] = saved.ClusterOf(shards.front());
    if (!map.clusters.contains(name)) {
      if (!may_add_clusters)
        return LacksCluster(fmt::format("{} on a cluster of its own", Quoted(merchant)), name,
                            old_cluster);
      RETURN_IF_ERROR(AddCluster(name, old_cluster.tier, old_cluster.shards.size(), 0, map));
    }
    const Cluster& cluster = map.clusters.at(name);
    if (cluster.tier == Tier::kCold)
      return Error(Fault::kConflict, "the backup has {} on the cluster {}, which is cold here",
                   Quoted(merchant), name);
    map.placements[merchant] =
        SpreadOver(cluster, merchant, std::min(shards.size(), cluster.shards.size()));
  }
  return absl::OkStatus();
}

}  // namespace

std::string SaveSettings(ClusterMap map) {
  map.nodes.clear();
  map.copies.clear();
  map.migrations.clear();
  map.move.reset();
  map.buffer.holders.clear();
  const std::string bytes = EncodeMap(map);
  return EncodeBase64(Sha256(bytes) + bytes);
}

absl::StatusOr<ClusterMap> ReadSettings(std::string_view text) {
  const std::string sealed = DecodeBase64(text).value_or("");
  const std::string_view bytes =
      std::string_view(sealed).substr(std::min(kDigestBytes, sealed.size()));
  if (!sealed.starts_with(Sha256(bytes)))
    return AboutField("settings", BadArgument("they are not those of a backup"));
  return DecodeMap(bytes, {});
}

absl::Status BeginRestore(const ClusterMap& saved, const std::string& id, bool may_add_clusters,
                          ClusterMap& map) {
  AbortRestore(map);
  if (!map.indexes.empty()) {
    return Error(Fault::kConflict,
                 "this server has the index {}; a restore overwrites nothing, and needs a server "
                 "without indexes",
                 Quoted(map.indexes.begin()->first));
  }
  if (const Migration* active = ActiveMigration(map))
    return Error(Fault::kConflict, "the migration {} is not over", active->id);
  if (map.hot_slots.empty())
    return Error(Fault::kConflict, "there is no hot cluster; first run `ordex admin cluster add`");
  RETURN_IF_ERROR(RestorePlacements(saved, may_add_clusters, map));
  for (const auto& [name, index] : saved.indexes) {
    if (index.archived_before && map.cold_slots.empty()) {
      const auto& [cold_name, cold] = saved.ClusterOf(saved.cold_slots.front());
      return LacksCluster("archived orders", cold_name, cold);
    }
    const IndexId new_id = map.next_index_id++;
    map.indexes[name] = {new_id, new_id, index.schema, map.version, index.archived_before};
  }
  map.restore = id;
  map.epoch = map.version;
  return absl::OkStatus();
}

absl::Status CheckRestore(std::string_view id, const ClusterMap& map) {
  if (id == map.restore) return absl::OkStatus();
  return Error(Fault::kNotFound, "that restore is over, or another has taken its place");
}

void FinishRestore(const ClusterMap& saved, ClusterMap& map) {
  map.keys.insert(saved.keys.begin(), saved.keys.end());
  map.aliases = saved.aliases;
  map.views = saved.views;
  // Above every version of the map, which gives the later views their ids.
  for (uint64_t id = uint64_t{1} << 48; auto& [name, view] : map.views) view.id = id++;
  map.schedules = saved.schedules;
  for (auto& [index, schedule] : map.schedules) schedule.next_at = NextRunOf(schedule, NowMillis());
  map.buffer.window_millis = saved.buffer.window_millis;
  map.buffer.max_megabytes = saved.buffer.max_megabytes;
  map.restore.clear();
  map.epoch = map.version;
}

void AbortRestore(ClusterMap& map) {
  if (std::exchange(map.restore, {}).empty()) return;
  map.indexes.clear();
  map.epoch = map.version;
}

}  // namespace ordex

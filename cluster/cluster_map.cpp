#include "cluster/cluster_map.h"

#include "cluster/migration_codec.h"
#include "index/schema/definition.h"
#include "index/schema/schema.h"

namespace ordex {
namespace {

constexpr uint32_t kFormatVersion = 1;

void EncodeCopy(const Copy& copy, pb::ClusterMap::Copy* out) {
  out->set_node(copy.node);
  out->set_folder_id(copy.folder_id);
}

void EncodeMembers(const ClusterMap& map, pb::ClusterMap& stored) {
  stored.mutable_drained_zones()->Assign(map.drained_zones.begin(), map.drained_zones.end());
  for (const auto& [name, node] : map.nodes) {
    auto& out = *stored.add_nodes();
    out.set_name(name);
    out.set_cluster(node.cluster);
    out.set_zone(node.zone);
    out.set_folder_id(node.folder_id);
    out.set_drained(node.drained);
  }
  for (const auto& [shard, copies] : map.copies) {
    auto& out = *stored.add_copies();
    out.set_shard(shard);
    for (const Copy& copy : copies.wanted) EncodeCopy(copy, out.add_wanted());
    for (const Copy& copy : copies.in_sync) EncodeCopy(copy, out.add_in_sync());
    EncodeCopy(copies.primary, out.mutable_primary());
    out.set_term(copies.term);
    out.set_released(copies.released);
  }
}

void EncodeBuffer(const BufferSettings& buffer, pb::ClusterMap& stored) {
  stored.set_buffer_window_millis(buffer.window_millis);
  stored.set_buffer_max_megabytes(buffer.max_megabytes);
  stored.set_buffer_flush_wanted(buffer.flush_wanted);
  for (const auto& [id, holder] : buffer.holders) {
    auto& out = *stored.add_buffer_holders();
    out.set_id(id);
    out.set_address(holder.address);
    out.set_flushed(holder.flushed);
  }
}

BufferSettings DecodeBuffer(const pb::ClusterMap& stored) {
  BufferSettings buffer{stored.buffer_window_millis(), stored.buffer_max_megabytes(),
                        stored.buffer_flush_wanted()};
  for (const auto& holder : stored.buffer_holders())
    buffer.holders[holder.id()] = {holder.address(), holder.flushed()};
  return buffer;
}

void DecodeMembers(const pb::ClusterMap& stored, ClusterMap& map) {
  map.drained_zones.insert(stored.drained_zones().begin(), stored.drained_zones().end());
  for (const auto& node : stored.nodes())
    map.nodes[node.name()] = {node.cluster(), node.zone(), node.folder_id(), node.drained()};
  for (const auto& in : stored.copies()) {
    ShardCopies copies{.primary = {in.primary().node(), in.primary().folder_id()},
                       .term = in.term(),
                       .released = in.released()};
    for (const auto& copy : in.wanted()) copies.wanted.push_back({copy.node(), copy.folder_id()});
    for (const auto& copy : in.in_sync()) copies.in_sync.push_back({copy.node(), copy.folder_id()});
    map.copies[in.shard()] = std::move(copies);
  }
}

}  // namespace

const std::pair<const std::string, IndexEntry>* ClusterMap::Resolve(std::string_view name) const {
  if (const auto found = indexes.find(name); found != indexes.end()) return &*found;
  const auto alias = aliases.find(name);
  return alias != aliases.end() && alias->second.size() == 1 ? Resolve(alias->second.begin()->first)
                                                             : nullptr;
}

const IndexEntry* ClusterMap::FindIndex(std::string_view name) const {
  const auto* found = Resolve(name);
  return found != nullptr ? &found->second : nullptr;
}

bool ClusterMap::IsBehindOrdersAlias(const IndexEntry& index) const {
  return aliases.contains(kOrdersIndex) && FindIndex(kOrdersIndex) == &index &&
         index.schema->is_order_index();
}

const IndexEntry* ClusterMap::FindIndex(IndexId id) const {
  for (const auto& [name, index] : indexes) {
    if (index.id == id) return &index;
  }
  if (id == kProbeIndex) {
    static const IndexEntry kProbes{id, id, *Schema::Compile(StandardOrderMapping())};
    return &kProbes;
  }
  return move && move->rebuilt && move->rebuilt->id == id ? &*move->rebuilt : nullptr;
}

const std::pair<const std::string, Cluster>& ClusterMap::ClusterOf(ShardId shard) const {
  const auto found = std::ranges::find_if(clusters, [shard](const auto& entry) {
    return std::ranges::binary_search(entry.second.shards, shard);
  });
  Require(found != clusters.end(), "every shard is in a cluster");
  return *found;
}

const ShardCopies& ClusterMap::CopiesOf(ShardId shard) const {
  static const ShardCopies kNone;
  const auto found = copies.find(shard);
  return found == copies.end() ? kNone : found->second;
}

std::string_view NameOf(Tier tier) {
  if (tier == Tier::kHot) return "hot";
  return tier == Tier::kCold ? "cold" : "dedicated";
}

std::string EncodeMap(const ClusterMap& map) {
  pb::ClusterMap stored;
  stored.set_id(map.id);
  stored.set_restore(map.restore);
  EncodeMembers(map, stored);
  EncodeMigrations(map, stored);
  EncodeBuffer(map.buffer, stored);
  for (const auto& [name, view] : map.views) {
    pb::ClusterMap::View& out = *stored.add_views();
    out.set_name(name);
    out.set_id(view.id);
    out.set_index(view.index);
    out.mutable_by()->Assign(view.by.begin(), view.by.end());
    out.mutable_sums()->Assign(view.sums.begin(), view.sums.end());
    out.set_grain(view.grain);
    out.set_zone(view.zone);
    out.set_unnest(view.unnest);
  }
  stored.mutable_purge_seqs()->insert(map.purge_seqs.begin(), map.purge_seqs.end());
  stored.set_format_version(kFormatVersion);
  stored.set_version(map.version);
  stored.set_epoch(map.epoch);
  stored.set_next_index_id(map.next_index_id);
  stored.set_next_shard_id(map.next_shard_id);
  stored.mutable_hot_slots()->Assign(map.hot_slots.begin(), map.hot_slots.end());
  stored.mutable_cold_slots()->Assign(map.cold_slots.begin(), map.cold_slots.end());
  for (const auto& [name, cluster] : map.clusters) {
    auto& out = *stored.add_clusters();
    out.set_name(name);
    out.set_tier(static_cast<uint32_t>(cluster.tier));
    if (cluster.replicas) out.set_replicas(*cluster.replicas);
    out.mutable_shards()->Assign(cluster.shards.begin(), cluster.shards.end());
  }
  for (const auto& [merchant, shards] : map.placements) {
    auto& out = *stored.add_placements();
    out.set_merchant(merchant);
    out.mutable_shards()->Assign(shards.begin(), shards.end());
  }
  for (const auto& [name, index] : map.indexes) {
    auto& out = *stored.add_indexes();
    out.set_name(name);
    EncodeIndex(index, out);
  }
  for (const auto& [name, alias] : map.aliases) {
    for (const auto& [index, is_write_index] : alias) {
      auto& out = *stored.add_aliases();
      out.set_name(name);
      out.set_index(index);
      if (is_write_index) out.set_is_write_index(*is_write_index);
    }
  }
  for (const auto& [digest, key] : map.keys) {
    auto& out = *stored.add_keys();
    out.set_digest(digest);
    out.set_id(key.id);
    out.set_name(key.name);
    out.set_all_merchants(!key.merchants);
    if (key.merchants)
      out.mutable_merchants()->Assign(key.merchants->begin(), key.merchants->end());
    out.set_scopes(key.scopes);
    out.set_created_at(key.created_at);
    out.set_qps(key.quota.qps);
    out.set_concurrency(key.quota.concurrency);
    out.set_timeout_millis(key.quota.timeout_millis);
    out.set_priority(static_cast<uint32_t>(key.quota.priority));
  }
  return stored.SerializeAsString();
}

absl::StatusOr<ClusterMap> DecodeMap(std::string_view bytes, const ClusterMap& previous) {
  pb::ClusterMap stored;
  if (!stored.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())) ||
      stored.format_version() != kFormatVersion) {
    return Error(Fault::kDamaged, "the cluster map is damaged, or from a newer version of ordex");
  }
  ClusterMap map{.id = stored.id(),
                 .version = stored.version(),
                 .epoch = stored.epoch(),
                 .next_index_id = stored.next_index_id(),
                 .next_shard_id = stored.next_shard_id(),
                 .hot_slots = ToVector(stored.hot_slots()),
                 .cold_slots = ToVector(stored.cold_slots())};
  map.restore = stored.restore();
  DecodeMembers(stored, map);
  map.buffer = DecodeBuffer(stored);
  for (const auto& view : stored.views())
    map.views[view.name()] = {
        view.id(),    view.index(), ToVector(view.by()), ToVector(view.sums()),
        view.grain(), view.zone(),  view.unnest()};
  map.purge_seqs.insert(stored.purge_seqs().begin(), stored.purge_seqs().end());
  RETURN_IF_ERROR(DecodeMigrations(stored, previous, map));
  for (const auto& cluster : stored.clusters()) {
    map.clusters[cluster.name()] = {
        static_cast<Tier>(cluster.tier()), ToVector(cluster.shards()),
        cluster.has_replicas() ? std::optional(cluster.replicas()) : std::nullopt};
  }
  for (const auto& placement : stored.placements()) {
    map.placements[placement.merchant()] = ToVector(placement.shards());
  }
  for (const auto& index : stored.indexes()) {
    ASSIGN_OR_RETURN(map.indexes[index.name()], DecodeIndex(index, previous));
  }
  for (const auto& alias : stored.aliases()) {
    map.aliases[alias.name()][alias.index()] =
        alias.has_is_write_index() ? std::optional(alias.is_write_index()) : std::nullopt;
  }
  for (const auto& key : stored.keys()) {
    map.keys[key.digest()] = {
        key.id(),
        key.name(),
        key.all_merchants() ? std::nullopt : std::optional(ToVector(key.merchants())),
        key.scopes(),
        key.created_at(),
        {key.qps(), key.concurrency(), key.timeout_millis(),
         static_cast<Priority>(key.priority())}};
  }
  return map;
}

}  // namespace ordex

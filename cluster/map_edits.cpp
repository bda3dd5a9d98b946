#include "cluster/map_edits.h"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "index/schema/schema.h"

namespace ordex {
namespace {

constexpr size_t kMaxNameBytes = 255;

absl::Status CheckIndexName(std::string_view name) {
  const auto refuse = [name](std::string_view rule) {
    return Error(Fault::kBadIndexName, "{} cannot name an index: {}", Quoted(name), rule);
  };
  if (name.empty() || name.size() > kMaxNameBytes) return refuse("it must have 1 to 255 bytes");
  if (std::ranges::any_of(name, absl::ascii_isupper)) return refuse("it must be in lower case");
  if (name.find_first_of("_-+") == 0) return refuse("it must not start with _, - or +");
  if (name.find_first_of("\\/*?\"<>|,#: ") != std::string_view::npos || Printable(name) != name) {
    return refuse(R"(it must not have a space, a control character or any of \/*?"<>|,#:)");
  }
  if (name == "." || name == ".." || name == "v1" || name == "healthz" || name == "openapi.json")
    return refuse("it is reserved");
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckGroupName(std::string_view name) {
  const auto is_plain = [](char c) {
    return absl::ascii_isalnum(c) || c == '-' || c == '_' || c == '.';
  };
  if (!name.empty() && name.size() <= kMaxNameBytes && std::ranges::all_of(name, is_plain))
    return absl::OkStatus();
  return BadArgument("{} is not a name of letters, digits, -, _ and dots", Quoted(name));
}

absl::Status AddCluster(std::string_view name, Tier tier, uint32_t shard_count,
                        std::optional<uint32_t> replicas, ClusterMap& map) {
  RETURN_IF_ERROR(CheckGroupName(name));
  if (map.clusters.contains(name))
    return Error(Fault::kConflict, "there is a cluster {} already", Quoted(name));
  if (shard_count == 0 || shard_count > kMaxShardsInCluster) {
    return BadArgument("a cluster has from 1 to {} shards", kMaxShardsInCluster);
  }
  Cluster& cluster = map.clusters[std::string(name)];
  cluster.tier = tier;
  cluster.replicas = replicas;
  for (uint32_t i = 0; i < shard_count; ++i) cluster.shards.push_back(map.next_shard_id++);
  std::vector<ShardId>& slots = tier == Tier::kCold ? map.cold_slots : map.hot_slots;
  if (tier == Tier::kDedicated || (!slots.empty() && !map.indexes.empty())) return absl::OkStatus();
  std::vector<ShardId> shards;
  for (const auto& [other_name, other] : map.clusters) {
    if (other.tier == tier) shards.insert(shards.end(), other.shards.begin(), other.shards.end());
  }
  slots.resize(kSlotCount);
  for (size_t slot = 0; slot < kSlotCount; ++slot) slots[slot] = shards[slot % shards.size()];
  map.epoch = map.version;
  return absl::OkStatus();
}

absl::Status CreateIndex(std::string_view name, Mapping mapping, ClusterMap& map) {
  RETURN_IF_ERROR(CheckIndexName(name));
  if (map.indexes.contains(name))
    return Error(Fault::kIndexExists, "index [{}] already exists", name);
  if (map.indexes.size() >= kMaxIndexes)
    return BadArgument("there are {} indexes, the most allowed", kMaxIndexes);
  ASSIGN_OR_RETURN(auto schema, Schema::Compile(std::move(mapping)));
  const IndexId id = map.next_index_id++;
  map.indexes[std::string(name)] = {.id = id, .first_id = id, .schema = std::move(schema)};
  return absl::OkStatus();
}

absl::Status DeleteIndex(std::string_view name, ClusterMap& map) {
  return map.indexes.erase(std::string(name)) > 0 ? absl::OkStatus() : NoSuchIndex(name);
}

absl::Status ExtendMapping(IndexId index, std::span<const FieldSpec> fields, ClusterMap& map) {
  for (auto& [name, entry] : map.indexes) {
    if (entry.id != index) continue;
    Mapping mapping = entry.schema->mapping();
    RETURN_IF_ERROR(AddFields(fields, mapping));
    entry.mapped_at = map.version;
    ASSIGN_OR_RETURN(entry.schema, Schema::Compile(std::move(mapping)));
    if (map.move && map.move->rebuilt && map.move->index == index) {
      // The index that will replace this one has to search the new fields too.
      Mapping rebuilt = map.move->rebuilt->schema->mapping();
      InheritFields(entry.schema->mapping(), rebuilt);
      ASSIGN_OR_RETURN(map.move->rebuilt->schema, Schema::Compile(std::move(rebuilt)));
    }
    return absl::OkStatus();
  }
  return Error(Fault::kNoIndex, "the index was deleted");
}

absl::Status NoSuchIndex(std::string_view name) {
  return Error(Fault::kNoIndex, "no such index [{}]", name);
}

}  // namespace ordex

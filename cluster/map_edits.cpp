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
  if (name == "." || name == ".." || name == "v1" || name == "healthz" || name == "openapi.json" ||
      name == "metrics" || name == "console")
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
  RETURN_IF_ERROR(CheckNotRestoring(map));
  if (map.indexes.contains(name))
    return Error(Fault::kIndexExists, "index [{}] already exists", name);
  if (map.aliases.contains(name))
    return Error(Fault::kBadIndexName, "{} is the name of an alias", Quoted(name));
  if (map.indexes.size() >= kMaxIndexes)
    return BadArgument("there are {} indexes, the most allowed", kMaxIndexes);
  ASSIGN_OR_RETURN(auto schema, Schema::Compile(std::move(mapping)));
  map.epoch = map.version;  // A pattern of names may stand for it.
  const IndexId id = map.next_index_id++;
  map.indexes[std::string(name)] = {.id = id, .first_id = id, .schema = std::move(schema)};
  return absl::OkStatus();
}

absl::Status DeleteIndex(const std::string& name, ClusterMap& map) {
  for (auto& [alias_name, alias] : map.aliases) alias.erase(name);
  std::erase_if(map.aliases, [](const auto& alias) { return alias.second.empty(); });
  std::erase_if(map.views, [&name](const auto& view) { return view.second.index == name; });
  return map.indexes.erase(name) > 0 ? absl::OkStatus() : NoSuchIndex(name);
}

absl::Status ChangeMapping(IndexId index, absl::FunctionRef<absl::Status(Mapping&)> change,
                           ClusterMap& map) {
  for (auto& [name, entry] : map.indexes) {
    if (entry.id != index) continue;
    Mapping mapping = entry.schema->mapping();
    RETURN_IF_ERROR(change(mapping));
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

absl::Status CheckAliases(const ClusterMap& map) {
  size_t count = 0;
  for (const auto& [name, alias] : map.aliases) {
    RETURN_IF_ERROR(CheckIndexName(name));
    if (map.indexes.contains(name))
      return Error(Fault::kBadIndexName, "{} is the name of an index, so it cannot be an alias",
                   Quoted(name));
    if (std::ranges::count_if(alias, [](const auto& entry) { return entry.second == true; }) > 1)
      return BadArgument("the alias {} would have more than one write index", Quoted(name));
    count += alias.size();
  }
  if (count <= kMaxAliases) return absl::OkStatus();
  return BadArgument("there would be more than {} aliases, counted once for each of their indexes",
                     kMaxAliases);
}

absl::StatusOr<std::string_view> WriteIndexOf(const ClusterMap& map, std::string_view name) {
  const auto alias = map.aliases.find(name);
  if (alias == map.aliases.end()) return name;
  for (const auto& [index, is_write_index] : alias->second) {
    if (is_write_index.value_or(alias->second.size() == 1)) return index;
  }
  return BadArgument("the alias {} has no write index; give one of its indexes is_write_index",
                     Quoted(name));
}

absl::Status NoSuchIndex(std::string_view name) {
  return Error(Fault::kNoIndex, "no such index [{}]", name);
}

absl::Status CheckNotRestoring(const ClusterMap& map) {
  if (map.restore.empty()) return absl::OkStatus();
  return Error(Fault::kUnavailable,
               "a backup is being restored; if that was cut off, run `ordex admin restore` again, "
               "or with --abort");
}

}  // namespace ordex

#include "cluster/placement.h"

#include <algorithm>
#include <tuple>

namespace ordex {
namespace {

// Places the shards of one cluster.
class Placer {
 public:
  Placer(const ByName<Liveness>& liveness, const std::string& cluster, ClusterMap& map)
      : map_(map), shards_(map.clusters[cluster].shards), copy_count_(CopiesWanted(map, cluster)) {
    for (const auto& [name, node] : map.nodes) {
      if (node.cluster != cluster || IsDrained(map, node)) continue;
      const auto known = liveness.find(name);
      nodes_[{name, node.folder_id}] = {node.zone,
                                        known == liveness.end() ? Liveness::kDown : known->second};
    }
  }

  void Place() {
    if (std::ranges::none_of(
            nodes_, [](const auto& entry) { return entry.second.liveness == Liveness::kUp; }))
      return;
    for (const ShardId shard : shards_) {
      std::vector<Copy>& wanted = map_.copies[shard].wanted;
      std::erase_if(wanted, [this](const Copy& copy) { return !nodes_.contains(copy); });
      for (const Copy& copy : wanted) ++nodes_[copy].copies;
    }
    for (const ShardId shard : shards_) Fill(map_.copies[shard]);
    for (bool moved = true; moved;) {
      moved = false;
      for (const ShardId shard : shards_) moved |= Improve(map_.copies[shard]);
    }
    for (const ShardId shard : shards_) ChoosePrimary(map_.copies[shard]);
  }

 private:
  struct Candidate {
    std::string zone;
    Liveness liveness = Liveness::kDown;
    int copies = 0;
    int primaries = 0;
  };

  // How many of the shard's copies, other than `except`, are in that node's zone.
  [[nodiscard]] ptrdiff_t Neighbours(const ShardCopies& shard, const Copy& node,
                                     const Copy& except) const {
    return std::ranges::count_if(shard.wanted, [&](const Copy& copy) {
      return copy != except && nodes_.at(copy).zone == nodes_.at(node).zone;
    });
  }

  // The best node to take the place of `leaving`; null if none can.
  [[nodiscard]] const Copy* BestNewNode(const ShardCopies& shard, const Copy& leaving) const {
    const auto rank = [&](const Copy& node) {
      return std::tuple(Neighbours(shard, node, leaving), nodes_.at(node).copies,
                        !shard.IsInSync(node));
    };
    const Copy* best = nullptr;
    for (const auto& [node, facts] : nodes_) {
      if (facts.liveness == Liveness::kUp && !shard.IsWanted(node) &&
          (best == nullptr || rank(node) < rank(*best)))
        best = &node;
    }
    return best;
  }

  void Fill(ShardCopies& shard) {
    for (; shard.wanted.size() > copy_count_; shard.wanted.pop_back())
      --nodes_[shard.wanted.back()].copies;
    while (shard.wanted.size() < copy_count_) {
      const Copy* node = BestNewNode(shard, {});
      if (node == nullptr) return;
      ++nodes_[shard.wanted.emplace_back(*node)].copies;
    }
  }

  bool Improve(ShardCopies& shard) {
    for (Copy& copy : shard.wanted) {
      const Candidate& now = nodes_[copy];
      const Copy* other = now.liveness == Liveness::kDown ? nullptr : BestNewNode(shard, copy);
      if (other == nullptr) continue;
      const bool is_better = std::pair(Neighbours(shard, *other, copy), nodes_[*other].copies + 1) <
                             std::pair(Neighbours(shard, copy, copy), now.copies);
      if (now.liveness != Liveness::kLost && !is_better) continue;
      --nodes_[copy].copies;
      ++nodes_[*other].copies;
      copy = *other;
      return true;
    }
    return false;
  }

  void ChoosePrimary(ShardCopies& shard) {
    std::ranges::sort(shard.wanted, {}, [&](const Copy& copy) {
      const Candidate& node = nodes_[copy];
      return std::tuple(node.liveness != Liveness::kUp, node.primaries, zone_primaries_[node.zone],
                        copy != shard.primary, copy);
    });
    std::sort(shard.wanted.begin() + 1, shard.wanted.end());
    ++nodes_[shard.wanted[0]].primaries;
    ++zone_primaries_[nodes_[shard.wanted[0]].zone];
    // A shard that no primary has ever started is empty, so any copies of it are equal.
    if (shard.term == 0)
      shard = {.wanted = shard.wanted,
               .in_sync = shard.wanted,
               .primary = shard.wanted[0],
               .released = true};
  }

  ClusterMap& map_;
  const std::vector<ShardId>& shards_;
  size_t copy_count_;
  std::map<Copy, Candidate> nodes_;
  ByName<int> zone_primaries_;
};

}  // namespace

bool IsDrained(const ClusterMap& map, const NodeEntry& node) {
  return node.drained || map.drained_zones.contains(node.zone);
}

size_t CopiesWanted(const ClusterMap& map, std::string_view cluster) {
  const auto found = map.clusters.find(cluster);
  if (found != map.clusters.end() && found->second.replicas) return *found->second.replicas + 1;
  const auto is_member = [cluster](const auto& entry) {
    return entry.second.cluster == cluster && !entry.second.drained;
  };
  return std::ranges::count_if(map.nodes, is_member) > 1 ? 2 : 1;
}

bool PlaceShards(const ByName<Liveness>& liveness, ClusterMap& map) {
  const std::map<ShardId, ShardCopies> before = map.copies;
  for (const auto& [name, cluster] : map.clusters) Placer(liveness, name, map).Place();
  return map.copies != before;
}

std::vector<ShardId> EvenOutSlots(const ClusterMap& map, Tier tier) {
  const std::vector<ShardId>& slots = tier == Tier::kCold ? map.cold_slots : map.hot_slots;
  std::map<ShardId, int64_t> surplus;
  std::vector<ShardId> shards;
  for (const auto& [name, cluster] : map.clusters) {
    if (cluster.tier == tier)
      shards.insert(shards.end(), cluster.shards.begin(), cluster.shards.end());
  }
  for (const ShardId shard : slots) ++surplus[shard];
  // The slots that do not divide evenly stay with the shards that have the most.
  std::ranges::stable_sort(shards, std::greater(), [&](ShardId shard) { return surplus[shard]; });
  for (size_t i = 0; i < shards.size(); ++i)
    surplus[shards[i]] -=
        static_cast<int64_t>((kSlotCount + shards.size() - 1 - i) / shards.size());

  std::vector<ShardId> changes;
  auto taker = shards.rbegin();
  for (size_t slot = 0; slot < slots.size(); ++slot) {
    if (surplus[slots[slot]] <= 0) continue;
    while (surplus[*taker] >= 0) ++taker;
    --surplus[slots[slot]];
    ++surplus[*taker];
    changes.resize(kSlotCount);
    changes[slot] = *taker;
  }
  return changes;
}

}  // namespace ordex

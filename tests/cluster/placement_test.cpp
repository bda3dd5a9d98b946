#include "cluster/placement.h"

#include <gtest/gtest.h>

#include "cluster/map_edits.h"
#include "tests/support/random.h"

namespace ordex {
namespace {

void ExpectGoodPlacement(const ClusterMap& map, const ByName<Liveness>& liveness) {
  std::set<std::string> zones;
  size_t usable = 0;
  for (const auto& [name, node] : map.nodes) {
    if (node.drained || liveness.at(name) != Liveness::kUp) continue;
    zones.insert(node.zone);
    ++usable;
  }
  const size_t wanted = CopiesWanted(map, "hot");
  if (usable < wanted) return;
  for (const auto& [id, shard] : map.copies) {
    std::set<std::string> own_zones;
    for (const Copy& copy : shard.wanted) {
      own_zones.insert(map.nodes.at(copy.node).zone);
      EXPECT_TRUE(liveness.at(copy.node) == Liveness::kUp && !map.nodes.at(copy.node).drained);
    }
    EXPECT_EQ(std::set(shard.wanted.begin(), shard.wanted.end()).size(), wanted);
    EXPECT_EQ(own_zones.size(), std::min(wanted, zones.size()));
  }
}

TEST(PlacementTest, CopiesEndOnLiveNodesInDifferentZonesAndThenStayPut) {
  Random random(1);
  for (int trial = 0; trial < 200 && !HasFailure(); ++trial) {
    ClusterMap map;
    ASSERT_TRUE(AddCluster("hot", Tier::kHot, 1 + random.Below(12), random.Below(3), map).ok());
    ByName<Liveness> liveness;
    for (int change = 0; change < 15; ++change) {
      const int64_t number = random.Below(7);
      const std::string name = std::to_string(number);
      map.nodes[name] = {"hot", std::to_string(number % 3), "folder", random.OneIn(8)};
      liveness[name] = random.OneIn(5) ? Liveness::kLost : Liveness::kUp;
      PlaceShards(liveness, map);
      ExpectGoodPlacement(map, liveness);
      EXPECT_FALSE(PlaceShards(liveness, map));
      for (auto& [id, shard] : map.copies) shard = {shard.wanted, shard.wanted, shard.wanted[0], 1};
      EXPECT_FALSE(PlaceShards(liveness, map));
    }
  }
}

}  // namespace
}  // namespace ordex

#include "cluster/routing.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "cluster/map_edits.h"

namespace ordex {
namespace {

ClusterMap HotAndDedicated() {
  ClusterMap map;
  EXPECT_TRUE(AddCluster("hot", Tier::kHot, 4, 0, map).ok());
  EXPECT_TRUE(AddCluster("big", Tier::kDedicated, 8, 0, map).ok());
  map.placements["whale"] = map.clusters["big"].shards;
  return map;
}

// Stored orders are found only while these hold. The value is XXH3's published one for no bytes.
TEST(RoutingTest, TheSlotIsTheMerchantsXxh3Modulo1024) {
  EXPECT_EQ(SlotOf(""), 0x2D06800538D394C2 % 1024);
}

TEST(RoutingTest, ASearchVisitsOnlyTheShardsOfItsMerchants) {
  ClusterMap map = HotAndDedicated();
  EXPECT_EQ(ShardsToSearch(map, {{"shop"}}, false), std::vector{HomeOfOrder(map, "shop", "any")});
  EXPECT_EQ(ShardsToSearch(map, {{"whale"}}, false), map.clusters["big"].shards);
  EXPECT_EQ(ShardsToSearch(map, std::nullopt, false).size(), 12);
}

TEST(RoutingTest, ALargeMerchantsOrdersSpreadEvenlyEvenWithConsecutiveIds) {
  const ClusterMap map = HotAndDedicated();
  std::map<ShardId, int> counts;
  for (int id = 0; id < 50'000; ++id) ++counts[HomeOfOrder(map, "whale", std::to_string(id))];
  ASSERT_EQ(counts.size(), 8);
  const auto [emptiest, fullest] =
      std::ranges::minmax_element(counts, {}, [](const auto& entry) { return entry.second; });
  EXPECT_LE(fullest->second, emptiest->second * 1.1);
}

}  // namespace
}  // namespace ordex

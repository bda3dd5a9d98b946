#include "proxy/admin/advice.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include "base/text.h"
#include "cluster/placement.h"
#include "cluster/routing.h"

namespace ordex {
namespace {

// A merchant crowds the others once it has a fifth of the hot tier, and enough orders to matter.
constexpr uint64_t kCrowdingShare = 5;
constexpr uint64_t kMinCrowdingOrders = 10'000;

std::string ForShell(const std::string& word) {
  const auto is_plain = [](char c) {
    return absl::ascii_isalnum(c) || c == '-' || c == '_' || c == '.';
  };
  if (std::ranges::all_of(word, is_plain)) return word;
  return "'" + absl::StrReplaceAll(word, {{"'", R"('\'')"}}) + "'";
}

std::string NewCluster(const ClusterMap& map, Tier tier, size_t shards, std::string& name) {
  for (int number = 1; number == 1 || map.clusters.contains(name); ++number)
    name = fmt::format("{}-{}", NameOf(tier), number);
  return fmt::format("ordex admin cluster add {} --tier {} --shards {}", name, NameOf(tier),
                     shards);
}

// To a dedicated cluster with more shards than it has now.
std::string IsolateCommand(const ClusterMap& map, const std::string& merchant) {
  const size_t spread = ShardsOfMerchant(map, merchant).size();
  const bool is_isolated =
      map.ClusterOf(ShardsOfMerchant(map, merchant)[0]).second.tier == Tier::kDedicated;
  const auto wider = std::ranges::find_if(map.clusters, [&](const auto& entry) {
    return entry.second.tier == Tier::kDedicated &&
           (!is_isolated || entry.second.shards.size() > spread);
  });
  std::string name = wider != map.clusters.end() ? wider->first : "";
  const std::string first =
      name.empty()
          ? NewCluster(map, Tier::kDedicated, std::max<size_t>(4, 2 * spread), name) + " && "
          : "";
  if (merchant.starts_with('-'))
    return fmt::format("{}ordex admin merchant move --to {} -- {}", first, name,
                       ForShell(merchant));
  return fmt::format("{}ordex admin merchant move {} --to {}", first, ForShell(merchant), name);
}

std::string ShrinkCommand(const ClusterMap& map, const Cluster& cluster, const ShardFacts& facts) {
  const auto largest = std::ranges::max_element(facts.large_merchants, {},
                                                [](const auto& entry) { return entry.second; });
  if (cluster.tier != Tier::kCold && largest != facts.large_merchants.end() &&
      (cluster.tier == Tier::kDedicated || 2 * largest->second > facts.orders)) {
    return IsolateCommand(map, largest->first);
  }
  std::string name;
  return NewCluster(map, cluster.tier, cluster.shards.size(), name) + " && ordex admin rebalance";
}

}  // namespace

std::vector<Advice> Advise(const ClusterMap& map, const std::map<ShardId, ShardFacts>& shards,
                           uint64_t max_shard_orders) {
  std::vector<Advice> advice;
  uint64_t hot_orders = 0;
  ByName<uint64_t> hot_merchants;
  for (const auto& [shard, facts] : shards) {
    const auto& [name, cluster] = map.ClusterOf(shard);
    if (facts.orders > max_shard_orders) {
      advice.push_back({fmt::format("shard {} of {} has {} orders; {} is a comfortable most", shard,
                                    name, facts.orders, max_shard_orders),
                        ShrinkCommand(map, cluster, facts)});
    }
    if (cluster.tier != Tier::kHot) continue;
    hot_orders += facts.orders;
    for (const auto& [merchant, orders] : facts.large_merchants) hot_merchants[merchant] += orders;
  }
  for (const auto& [merchant, orders] : hot_merchants) {
    if (orders < kMinCrowdingOrders || kCrowdingShare * orders < hot_orders) continue;
    advice.push_back({fmt::format("the merchant {} has {} orders, {}% of the hot tier",
                                  Quoted(merchant), orders, 100 * orders / hot_orders),
                      IsolateCommand(map, merchant)});
  }
  for (const Tier tier : {Tier::kHot, Tier::kCold}) {
    if (!EvenOutSlots(map, tier).empty())
      advice.push_back(
          {fmt::format("some {} shards have less than their share of the slots", NameOf(tier)),
           "ordex admin rebalance"});
  }
  return advice;
}

}  // namespace ordex

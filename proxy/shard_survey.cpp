#include "proxy/shard_survey.h"

#include <algorithm>
#include <array>
#include <list>

#include "cluster/placement.h"

namespace ordex {

std::string_view NameOf(Health health) {
  constexpr std::array<std::string_view, 3> kNames = {"green", "yellow", "red"};
  return kNames[static_cast<size_t>(health)];
}

Future<absl::StatusOr<Survey>> AskEveryone(const Services& services, const ClusterMap& map,
                                           IndexId index, Reach reach) {
  if (map.version == 0) co_return NoMapYet();
  struct Question {
    ShardId shard;
    DescribeRequest request;
    std::optional<Future<absl::StatusOr<ShardFacts>>> answer;
  };
  std::list<Question> questions;
  const auto ask = [&](ShardId shard, const std::string& node) {
    Question& question = questions.emplace_back(
        Question{shard, {.node = node, .with_digest = !node.empty() && reach == Reach::kDigests}});
    question.answer = services.shards.Describe({shard, index, map.epoch}, question.request);
  };
  for (const auto& [name, node] : map.nodes) ask(0, name);
  if (!services.is_cluster) ask(0, kLocalNode);
  for (const auto& [name, cluster] : map.clusters) {
    for (const ShardId shard : cluster.shards) {
      ask(shard, "");
      if (reach == Reach::kPrimaries) continue;
      const ShardCopies& copies = map.CopiesOf(shard);
      for (const Copy& copy : copies.in_sync) ask(shard, copy.node);
      for (const Copy& copy : copies.wanted) {
        if (!copies.IsInSync(copy) && reach == Reach::kCopies) ask(shard, copy.node);
      }
    }
  }
  Survey survey;
  for (Question& question : questions) {
    auto pending = *std::move(question.answer);
    absl::StatusOr<ShardFacts> answer = co_await pending;
    survey[{question.shard, question.request.node}] = std::move(answer);
  }
  for (const auto& [who, answer] : survey) {
    if (!answer.ok() && FaultOf(answer.status()) == Fault::kStaleMap) co_return answer.status();
  }
  co_return survey;
}

Health CopyCount::health() const {
  if (active == 0) return Health::kRed;
  return active < wanted ? Health::kYellow : Health::kGreen;
}

CopyCount CountCopies(const Services& services, const ClusterMap& map, const Survey& survey,
                      ShardId shard) {
  const bool is_served = survey.at({shard, ""}).ok();
  if (!services.is_cluster) return {is_served ? 1U : 0U};
  const size_t up = std::ranges::count_if(map.CopiesOf(shard).in_sync, [&survey](const Copy& copy) {
    return survey.at({0, copy.node}).ok();
  });
  return {is_served ? std::max<size_t>(up, 1) : 0,
          std::max<size_t>(CopiesWanted(map, map.ClusterOf(shard).first), 1)};
}

Health HealthOf(const Services& services, const ClusterMap& map, const Survey& survey) {
  if (map.hot_slots.empty() || !map.restore.empty()) return Health::kRed;
  Health health = services.maps.health().ok() ? Health::kGreen : Health::kYellow;
  for (ShardId shard = 1; shard < map.next_shard_id; ++shard)
    health = std::max(health, CountCopies(services, map, survey, shard).health());
  return health;
}

}  // namespace ordex

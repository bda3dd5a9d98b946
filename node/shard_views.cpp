#include "node/shard_views.h"

#include "index/report/live_view.h"

namespace ordex {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto kPauseAfterFailure = 1min;
// Each is about a quarter of a millisecond's work.
constexpr int64_t kFewWrites = 100;
constexpr size_t kFewGroups = 5000;

}  // namespace

ShardViews::ShardViews() = default;
ShardViews::~ShardViews() = default;

void ShardViews::OfIndex::MoveTo(std::shared_ptr<const Snapshot> next) {
  std::optional<SnapshotDifference> difference;
  for (auto& [id, entry] : entries) {
    if (entry.view == nullptr || snapshot->seq == next->seq) continue;
    if (!difference) difference.emplace(*snapshot, *next);
    // It is built again, without the groups that have emptied. That fails too if the cause lasts.
    entry.failure = entry.view->Apply(*difference);
    if (!entry.failure.ok()) entry.view.reset();
  }
  snapshot = std::move(next);
}

ShardViews::Answer ShardViews::Ask(const Wanted& wanted, const Report& over,
                                   const std::optional<std::vector<std::string>>& merchants,
                                   bool may_block) {
  using enum Answer::Kind;
  const std::unique_lock lock =
      may_block ? std::unique_lock(mutex_) : std::unique_lock(mutex_, std::try_to_lock);
  if (!lock.owns_lock()) return {kTooSlowHere};
  OfIndex& index = indexes_[wanted.index];
  if (index.term != wanted.term) index = {wanted.term, wanted.snapshot};
  Entry& entry = index.entries[wanted.id];
  if (entry.definition == wanted.definition && entry.view != nullptr) {
    if (!may_block && (std::abs(wanted.snapshot->seq - index.snapshot->seq) > kFewWrites ||
                       entry.view->CostOf(merchants) > kFewGroups))
      return {kTooSlowHere};
    index.MoveTo(wanted.snapshot);
    if (entry.view != nullptr) return {kGiven, entry.view->Answer(over, merchants)};
  }
  if (entry.definition != wanted.definition ||
      (!entry.failure.ok() && Clock::now() - entry.failed_at > kPauseAfterFailure)) {
    entry = {wanted.definition};
    return {kBuildIt};
  }
  return {.kind = kBeingBuilt, .failure = entry.failure};
}

void ShardViews::Install(const Wanted& wanted, absl::StatusOr<std::unique_ptr<LiveView>> view) {
  const std::lock_guard lock(mutex_);
  const auto index = indexes_.find(wanted.index);
  if (index == indexes_.end() || index->second.term != wanted.term) return;
  std::map<uint64_t, Entry>& entries = index->second.entries;
  const auto entry = entries.find(wanted.id);
  if (entry == entries.end() || entry->second.definition != wanted.definition) return;
  if (view.ok()) {
    index->second.MoveTo(wanted.snapshot);
    entry->second = {wanted.definition, *std::move(view)};
  } else if (FaultOf(view.status()) == Fault::kBadArgument ||
             FaultOf(view.status()) == Fault::kTooLarge) {
    entry->second = {wanted.definition, nullptr, view.status(), Clock::now()};
  } else {
    entries.erase(entry);
  }
}

void ShardViews::KeepUp(
    const MapStore& maps, int64_t term,
    const std::function<std::shared_ptr<const Snapshot>(IndexId)>& snapshot_of) {
  const std::lock_guard lock(mutex_);
  const std::shared_ptr<const ClusterMap> map = maps.Current();
  for (auto at = indexes_.begin(); at != indexes_.end();) {
    OfIndex& index = at->second;
    std::erase_if(index.entries, [&map](const auto& entry) {
      return std::ranges::none_of(
          map->views, [&entry](const auto& view) { return view.second.id == entry.first; });
    });
    std::shared_ptr<const Snapshot> latest =
        index.term == term && !index.entries.empty() ? snapshot_of(at->first) : nullptr;
    if (latest == nullptr) {
      at = indexes_.erase(at);
    } else {
      at++->second.MoveTo(std::move(latest));
    }
  }
}

}  // namespace ordex

#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "base/future.h"
#include "cluster/cluster_map.h"
#include "node/log_record.h"

namespace ordex {

// A backup that hears from its primary promises not to replace it for kGrant. The primary counts
// on a shorter time from when it sent the message, which allows for clocks that run at other rates.
inline constexpr std::chrono::milliseconds kGrant(2000);
inline constexpr std::chrono::milliseconds kLease(1600);

// What one primary, in one term, knows of its followers: whether it may serve, whether a record is
// on all of them, and which of them the map should list. It does no I/O, and is thread-safe.
//
// One record is open at a time. It is committed once every follower that the map may list as in
// sync has it, so each of those can take over. Without followers all of this succeeds at once.
class Primary {
 public:
  using Clock = std::chrono::steady_clock;

  struct Follower {
    Copy copy;
    std::atomic<bool> is_dismissed = false;

    // Only the Primary touches the rest, under its mutex.
    bool is_required = false;    // Records wait for it.
    bool may_be_listed = false;  // In the map, or in a change to it whose outcome is not known.
    bool is_caught_up = false;   // It has been level at some time since it became required.
    uint64_t acked_round = 0;
    Clock::time_point lease_until;
    std::optional<Clock::time_point> failing_since;
    bool has_news = true;
    std::optional<Promise<Done>> sleeper;
  };
  using Followers = std::vector<std::shared_ptr<Follower>>;

  // What to tell a follower next.
  struct Duty {
    uint64_t round = 0;
    LogPosition committed;
    std::shared_ptr<const LogRecord> open_record;
    bool has_it = false;  // Then only the record's position need be sent.
    bool was_required = false;
  };

  struct Proposal {
    std::vector<Copy> add;
    std::vector<Copy> remove;
    std::optional<Copy> successor;

    [[nodiscard]] bool empty() const { return add.empty() && remove.empty() && !successor; }
  };

  // `copies` is as the map had them when the term began.
  Primary(const ShardCopies& copies, Copy self);

  [[nodiscard]] int64_t term() const { return term_; }
  [[nodiscard]] bool CanServe() const {
    return Clock::now() < serve_until_.load() && Clock::now() >= serve_from_.load();
  }
  [[nodiscard]] bool is_stopped() const { return is_stopped_; }

  // For whoever holds the shard's turn. Open() gives nothing if no record may be opened. Otherwise
  // the Future says whether the followers have it; false means that this primary has stopped.
  // The first record is the one that the log ends in, or null.
  [[nodiscard]] std::optional<Future<bool>> Open(LogPosition committed,
                                                 std::shared_ptr<const LogRecord> record);
  void Close(LogPosition committed);
  void ServeFrom(Clock::time_point time);

  // For the link to a follower.
  Future<Done> AwaitNews(Follower& follower);
  [[nodiscard]] Duty NextDuty(const Follower& follower) const;
  uint64_t NextMessageNumber() { return ++message_count_; }
  void OnAccepted(Follower& follower, const Duty& duty, Clock::time_point sent_at);
  // Returns whether it may be caught up now. With `is_near`, records wait for it from now on.
  bool OnBehind(Follower& follower, bool is_near);
  void OnFailure(Follower& follower, Clock::time_point sent_at);
  void WakeFollowers();

  // For the keeper of the node's roles. Follow() returns the followers that need a link.
  [[nodiscard]] Followers Follow(const ShardCopies& copies);
  [[nodiscard]] Proposal Propose(const ShardCopies& copies);
  // Call once the map has been changed so.
  void Confirm(const Proposal& proposal);
  // Stops between two records, waiting briefly for the open one. False if that is stuck.
  bool Retire();
  void Stop();

  // Set if a follower has committed more than this copy has, whose folder must then be an old one.
  std::atomic<bool> is_outdated = false;

 private:
  class Change;

  const int64_t term_;
  const Copy self_;
  std::atomic<Clock::time_point> serve_from_ = Clock::time_point::max();
  std::atomic<Clock::time_point> serve_until_;
  std::atomic<bool> is_stopped_ = false;
  std::atomic<uint64_t> message_count_ = 0;

  mutable std::mutex mutex_;  // Guards the members below, and most of each follower.
  std::condition_variable closed_;
  Followers followers_;
  Followers unlinked_;
  uint64_t round_ = 0;
  LogPosition committed_;
  std::shared_ptr<const LogRecord> open_record_;
  std::optional<Promise<bool>> replicated_;
  bool is_retiring_ = false;
};

}  // namespace ordex

#include "node/primary.h"

#include <algorithm>

namespace ordex {
namespace {

using namespace std::chrono_literals;

// A follower that fails for this long leaves the in-sync set, so that writes can go on.
constexpr auto kEvictAfter = 1s;
constexpr auto kRetirePatience = 500ms;

}  // namespace

// Holds the lock for one change of state. Afterwards it works out the lease again, and wakes those
// who were waiting for the change, outside the lock.
class Primary::Change {
 public:
  explicit Change(Primary& primary) : primary_(primary), lock_(primary.mutex_) {}
  Change(const Change&) = delete;
  Change& operator=(const Change&) = delete;

  ~Change() {
    const bool stopped = primary_.is_stopped_;
    Clock::time_point lease = stopped ? Clock::time_point() : Clock::time_point::max();
    bool all_have_it = true;
    std::vector<Promise<Done>> sleepers;
    for (const auto& follower : primary_.followers_) {
      if (stopped) follower->is_dismissed = true;
      if (follower->may_be_listed) lease = std::min(lease, follower->lease_until);
      all_have_it &= !follower->is_required || follower->acked_round == primary_.round_;
      if (follower->sleeper && (follower->has_news || follower->is_dismissed)) {
        sleepers.push_back(*std::exchange(follower->sleeper, std::nullopt));
        follower->has_news = false;
      }
    }
    std::erase_if(primary_.followers_,
                  [](const auto& follower) { return follower->is_dismissed.load(); });
    primary_.serve_until_ = lease;
    std::optional<Promise<bool>> writer;
    if (all_have_it || stopped) writer.swap(primary_.replicated_);
    lock_.unlock();
    for (Promise<Done>& sleeper : sleepers) sleeper.Set({});
    if (writer) writer->Set(!stopped);
  }

  std::unique_lock<std::mutex>& lock() { return lock_; }

 private:
  Primary& primary_;
  std::unique_lock<std::mutex> lock_;
};

Primary::Primary(const ShardCopies& copies, Copy self)
    : term_(copies.term), self_(std::move(self)) {
  for (const Copy& copy : copies.in_sync) {
    if (copy == self_) continue;
    Follower& follower = *followers_.emplace_back(std::make_shared<Follower>());
    follower.copy = copy;
    follower.is_required = follower.may_be_listed = true;
  }
  unlinked_ = followers_;
}

std::optional<Future<bool>> Primary::Open(LogPosition committed,
                                          std::shared_ptr<const LogRecord> record) {
  const Change change(*this);
  if (is_stopped_ || is_retiring_) return std::nullopt;
  ++round_;
  committed_ = committed;
  open_record_ = std::move(record);
  for (const auto& follower : followers_) follower->has_news = true;
  return replicated_.emplace().future();
}

void Primary::Close(LogPosition committed) {
  constexpr size_t kWorthAMessageBytes = size_t{64} << 10;
  const Change change(*this);
  // Told at once, followers index a large record while the primary does, and not after it.
  const bool is_large =
      open_record_ != nullptr && open_record_->bytes.size() >= kWorthAMessageBytes;
  for (const auto& follower : followers_) follower->has_news |= is_large;
  committed_ = committed;
  open_record_.reset();
  closed_.notify_all();
}

void Primary::ServeFrom(Clock::time_point time) { serve_from_ = time; }

Future<Done> Primary::AwaitNews(Follower& follower) {
  if (follower.is_dismissed) return Future<Done>::Ready({});
  const Change change(*this);
  return follower.is_dismissed ? Future<Done>::Ready({}) : follower.sleeper.emplace().future();
}

Primary::Duty Primary::NextDuty(const Follower& follower) const {
  const std::lock_guard lock(mutex_);
  return {round_, committed_, open_record_, follower.acked_round == round_, follower.is_required};
}

void Primary::OnAccepted(Follower& follower, const Duty& duty, Clock::time_point sent_at) {
  const Change change(*this);
  follower.acked_round = duty.round;
  follower.lease_until = sent_at + kLease;
  follower.failing_since.reset();
  // Until it is required, a record may be committed without it at any moment.
  follower.is_caught_up = duty.was_required && follower.is_required;
  follower.has_news |= !follower.is_caught_up;
  follower.is_required = true;
}

bool Primary::OnBehind(Follower& follower, bool is_near) {
  const Change change(*this);
  follower.acked_round = 0;
  follower.is_caught_up = false;
  if (follower.may_be_listed) {  // It has lost writes, and must leave the map before anything else.
    follower.failing_since = Clock::time_point();
    return false;
  }
  follower.is_required = is_near;
  follower.has_news = true;
  return true;
}

void Primary::OnFailure(Follower& follower, Clock::time_point sent_at) {
  const Change change(*this);
  follower.is_caught_up = false;
  if (!follower.failing_since) follower.failing_since = sent_at;
  if (!follower.may_be_listed) follower.is_required = false;
}

void Primary::WakeFollowers() {
  const Change change(*this);
  for (const auto& follower : followers_) follower->has_news = true;
}

Primary::Followers Primary::Follow(const ShardCopies& copies) {
  const Change change(*this);
  if (round_ == 0 || is_stopped_) return {};  // A message without the first record would erase it.
  for (const auto& follower : followers_) {
    if (!follower->may_be_listed && !copies.IsWanted(follower->copy)) {
      follower->is_dismissed = true;
      follower->is_required = false;
    }
  }
  for (const Copy& copy : copies.wanted) {
    if (copy == self_ ||
        std::ranges::any_of(followers_, [&](const auto& known) { return known->copy == copy; }))
      continue;
    unlinked_.emplace_back(followers_.emplace_back(std::make_shared<Follower>()))->copy = copy;
  }
  return std::exchange(unlinked_, {});
}

Primary::Proposal Primary::Propose(const ShardCopies& copies) {
  const Change change(*this);
  const Clock::time_point now = Clock::now();
  // Until the last primary's lease is over, no copy that lacks a grant to it may be promoted.
  const bool is_settled = now >= serve_from_.load();
  Proposal proposal;
  for (const auto& follower : followers_) {
    const Copy& copy = follower->copy;
    const bool has_failed =
        follower->failing_since && now - *follower->failing_since >= kEvictAfter;
    if (has_failed || (!copies.IsWanted(copy) && copies.HasAllWanted())) {
      if (follower->may_be_listed) proposal.remove.push_back(copy);
    } else if (!follower->is_caught_up || !is_settled || !copies.IsWanted(copy)) {
      continue;
    } else if (!copies.IsInSync(copy)) {
      follower->may_be_listed = true;
      proposal.add.push_back(copy);
    } else if (copy == copies.wanted[0]) {
      proposal.successor = copy;
    }
  }
  return proposal;
}

void Primary::Confirm(const Proposal& proposal) {
  const Change change(*this);
  for (const auto& follower : followers_) {
    if (!std::ranges::contains(proposal.remove, follower->copy)) continue;
    follower->is_required = follower->may_be_listed = follower->is_caught_up = false;
  }
}

bool Primary::Retire() {
  Change change(*this);
  is_retiring_ = true;
  is_retiring_ =
      closed_.wait_for(change.lock(), kRetirePatience, [this] { return open_record_ == nullptr; });
  if (is_retiring_) is_stopped_ = true;
  return is_retiring_;
}

void Primary::Stop() {
  const Change change(*this);
  is_stopped_ = true;
}

}  // namespace ordex

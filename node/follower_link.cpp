#include "node/follower_link.h"

#include "base/log.h"
#include "cluster/rpc/wire_values.h"
#include "node/change_reader.h"

namespace ordex {
namespace {

using namespace std::chrono_literals;

constexpr auto kReplyTimeout = 2s;
constexpr auto kCatchUpTimeout = 60s;
constexpr auto kPauseAfterFailure = 100ms;
constexpr size_t kCatchUpBytes = size_t{4} << 20;
// About a twentieth of a second's work for the follower.
constexpr int64_t kNearWrites = 5000;
// A follower that gains no ground in so many rounds holds up the writes until it has.
constexpr int kMaxFreeRounds = 10;

class Link {
 public:
  Link(const LinkServices& services, Shard& shard, Primary& primary, Primary::Follower& follower)
      : services_(services), shard_(shard), primary_(primary), follower_(follower) {}

  Future<Done> Run() {
    std::string last_failure;
    while (true) {
      co_await primary_.AwaitNews(follower_);
      if (follower_.is_dismissed) co_return Done{};
      const Primary::Clock::time_point sent_at = Primary::Clock::now();
      const absl::Status status = co_await Exchange(sent_at);
      if (status.ok()) continue;
      primary_.OnFailure(follower_, sent_at);
      if (std::exchange(last_failure, MessageOf(status)) != last_failure &&
          !follower_.is_dismissed) {
        Log(Severity::kWarning, "shard {}: the copy on {}: {}", shard_.store->id(),
            follower_.copy.node, last_failure);
      }
      co_await services_.peers.loop().Sleep(kPauseAfterFailure);
    }
  }

 private:
  Future<absl::Status> Exchange(Primary::Clock::time_point sent_at) {
    const Primary::Duty duty = primary_.NextDuty(follower_);
    wire::Replication message = Describe(duty.committed, duty.open_record.get());
    if (duty.open_record != nullptr && !duty.has_it) message.set_record(duty.open_record->bytes);
    CO_ASSIGN_OR_RETURN(const wire::ReplicationReply reply, co_await Send(message, kReplyTimeout));
    if (reply.accepted()) {
      primary_.OnAccepted(follower_, duty, sent_at);
      rounds_ = 0;
      co_return absl::OkStatus();
    }
    if (reply.committed_seq() > std::max(duty.committed.seq, message.end_seq())) {
      primary_.is_outdated = true;
      primary_.Stop();
      Log(Severity::kError,
          "shard {}: {} has writes that this copy lacks, so this one will not serve",
          shard_.store->id(), follower_.copy.node);
      co_return absl::OkStatus();
    }
    const bool is_near =
        duty.committed.seq - reply.committed_seq() <= kNearWrites || ++rounds_ > kMaxFreeRounds;
    // One that is inside the open record can only be caught up once that is committed without it.
    if (!primary_.OnBehind(follower_, is_near && reply.committed_seq() <= duty.committed.seq)) {
      co_return Error(Fault::kDamaged, "it has lost writes");
    }
    co_return co_await CatchUp(reply.committed_seq());
  }

  Future<absl::Status> CatchUp(int64_t after_seq) {
    co_await ResumeOn(services_.readers);
    absl::StatusOr<ChangeReader> reader = ChangeReader::Open(*shard_.store, after_seq);
    absl::Status status = reader.status();
    if (status.ok() && reader->done())
      co_await services_.peers.loop().Sleep(2ms);  // A commit is under way.
    while (status.ok() && !reader->done() && !follower_.is_dismissed) {
      const std::shared_ptr<const LogRecord> record = reader->Next(kCatchUpBytes);
      wire::Replication message = Describe({}, record.get());
      message.set_is_catch_up(true);
      message.set_record(record->bytes);
      const absl::StatusOr<wire::ReplicationReply> reply = co_await Send(message, kCatchUpTimeout);
      status = reply.status();
      if (reply.ok() && !reply->accepted()) break;
    }
    co_await ResumeOn(services_.peers.loop());
    co_return status;
  }

  [[nodiscard]] static wire::Replication Describe(LogPosition committed, const LogRecord* record) {
    wire::Replication message;
    message.set_committed_term(committed.term);
    message.set_committed_seq(committed.seq);
    if (record == nullptr) return message;
    message.set_after_seq(record->after_seq);
    message.set_end_term(record->end.term);
    message.set_end_seq(record->end.seq);
    return message;
  }

  Future<absl::StatusOr<wire::ReplicationReply>> Send(wire::Replication& message,
                                                      std::chrono::milliseconds timeout) {
    message.set_folder_id(follower_.copy.folder_id);
    message.set_term(primary_.term());
    for (int attempt = 0;; ++attempt) {
      // The follower needs a map as new as ours, for the mappings that the record was written
      // under.
      ToWire(ShardTarget{shard_.store->id(), 0, services_.maps.Current()->version},
             *message.mutable_target());
      message.set_number(primary_.NextMessageNumber());
      auto call =
          services_.peers.Call(follower_.copy.node, Method::kReplicate, message.SerializeAsString(),
                               {timeout, [this] { return follower_.is_dismissed.load(); }});
      const absl::StatusOr<std::string> reply = co_await call;
      if (reply.ok() || FaultOf(reply.status()) != Fault::kStaleMap || attempt == 2)
        co_return ParseWire<wire::ReplicationReply>(reply);
      co_await services_.peers.ExchangeMaps(follower_.copy.node, services_.maps);
      if (follower_.is_dismissed) co_return reply.status();
    }
  }

  const LinkServices& services_;
  Shard& shard_;
  Primary& primary_;
  Primary::Follower& follower_;
  int rounds_ = 0;
};

}  // namespace

Future<Done> RunFollowerLink(LinkServices services, Shard& shard, std::shared_ptr<Primary> primary,
                             std::shared_ptr<Primary::Follower> follower) {
  co_await ResumeOn(services.peers.loop());
  Link link(services, shard, *primary, *follower);
  co_return co_await link.Run();
}

}  // namespace ordex

#include "proxy/event_spool.h"

#include "base/crypto.h"
#include "base/log.h"
#include "index/schema/definition.h"
#include "proxy/errors.h"
#include "proxy/event.h"

// A key is spool/1/GENERATION/, a letter for the writer's policy, the order's id and merchant, and
// a running number. The 1 is the format's version. The value is the event's line.
namespace ordex {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view kIdKey = "spool-id";
constexpr std::string_view kBegin = "spool/1/";
constexpr std::string_view kEnd = "spool/2/";
constexpr size_t kPrefixBytes = kBegin.size() + 21;
constexpr size_t kChunkEvents = 4000;
constexpr size_t kChunkBytes = size_t{4} << 20;
constexpr auto kRetryPause = 1s;
// A window's worth of events at the default size takes about this long to deliver.
constexpr auto kFlushPatience = 90s;
constexpr auto kForcedPatience = 5s;

std::string PrefixOf(uint64_t generation) { return fmt::format("{}{:020}/", kBegin, generation); }

char LetterOf(const WritePolicy& policy) {
  if (policy.may_extend_mapping) return 'a';
  return policy.may_remove_personal ? 'p' : 'w';
}

}  // namespace

struct EventSpool::Chunk {
  std::vector<std::pair<std::string, std::string>> entries;  // Of one policy.
  size_t bytes = 0;
};

EventSpool::~EventSpool() {
  is_stopping_ = true;
  delivering_.reset();
  // So that an erasure need not wait for a proxy that was shut down with nothing to deliver.
  if (services_ == nullptr || !services_->is_cluster || !services_->maps.health().ok()) return;
  if (waiting_events_ == 0 && services_->maps.Current()->buffer.holders.contains(id_))
    ReportFlushed(0).IgnoreError();
}

absl::Status EventSpool::Start(const Services& services) {
  ASSIGN_OR_RETURN(const std::optional<std::string> id, storage_.Get(kIdKey));
  id_ = id.value_or(RandomHex(8));
  if (!id) RETURN_IF_ERROR(storage_.Put(kIdKey, id_));
  RETURN_IF_ERROR(storage_.Scan(kBegin, kEnd, [this](std::string_view key, std::string_view line) {
    generation_ = ParseNumber<uint64_t>(key.substr(kBegin.size(), 20)).value_or(0) + 1;
    ++waiting_events_;
    waiting_bytes_ += line.size();
    return absl::OkStatus();
  }));
  services_ = &services;
  delivering_.emplace("ordex-spool", 20ms, [this] { Tick(); });
  return absl::OkStatus();
}

EventSpool::Counts EventSpool::counts() const {
  const std::shared_ptr<const std::string> problem = problem_.Get();
  return {waiting_events_, waiting_bytes_, dropped_events_, problem != nullptr ? *problem : ""};
}

// An erasure has to know of every spool that may have events.
absl::Status EventSpool::Enlist() {
  if (services_->maps.Current()->buffer.holders.contains(id_)) return absl::OkStatus();
  return services_->maps.Update([this](ClusterMap& map) {
    map.buffer.holders.try_emplace(id_, BufferSettings::Holder{address_, map.buffer.flush_wanted});
    return absl::OkStatus();
  });
}

absl::Status EventSpool::Add(std::span<const Event> events, const WritePolicy& policy) {
  const std::shared_lock lock(adding_);
  const uint32_t max_megabytes = services_->maps.Current()->buffer.max_megabytes;
  if (waiting_bytes_ >= uint64_t{max_megabytes} * 1'000'000)
    return Error(Fault::kOverloaded, "the update buffer is full, at {} MB", max_megabytes);
  RETURN_IF_ERROR(storage_.CheckWritable());
  RETURN_IF_ERROR(Reclassify(Enlist(), Fault::kUnavailable));
  std::vector<std::pair<std::string, std::string_view>> entries;
  entries.reserve(events.size());
  const std::string prefix = PrefixOf(generation_) + LetterOf(policy);
  for (const auto& [op, line] : events)
    entries.emplace_back(
        fmt::format("{}{}\t{}\t{:x}", prefix, op->id, op->merchant, next_number_++), line);
  return Keep(entries);
}

absl::Status EventSpool::Keep(
    const std::vector<std::pair<std::string, std::string_view>>& entries) {
  RETURN_IF_ERROR(storage_.PutAll(entries));
  Clock::time_point never = Clock::time_point::max();
  opened_at_.compare_exchange_strong(never, Clock::now());
  waiting_events_ += entries.size();
  for (const auto& [key, line] : entries) waiting_bytes_ += line.size();
  return absl::OkStatus();
}

void EventSpool::Tick() {
  const std::shared_ptr<const ClusterMap> map = services_->maps.Current();
  const BufferSettings& settings = map->buffer;
  const auto holder = settings.holders.find(id_);
  const bool is_asked =
      holder != settings.holders.end() && holder->second.flushed < settings.flush_wanted;
  const bool is_due =
      opened_at_.load() <= Clock::now() - std::chrono::milliseconds(settings.window_millis) ||
      2 * waiting_bytes_ >= uint64_t{settings.max_megabytes} * 1'000'000;
  if (map->hot_slots.empty() || Clock::now() < retry_at_ || (!is_asked && !is_due)) return;
  absl::Status status = DeliverAll();
  if (status.ok() && is_asked) status = ReportFlushed(settings.flush_wanted);
  if (!status.ok() && counts().problem.empty())
    Log(Severity::kWarning, "the update buffer waits: {}", MessageOf(status));
  problem_.Set(std::make_shared<std::string>(MessageOf(status)));
  if (status.ok()) return;
  opened_at_ = Clock::time_point();
  retry_at_ = Clock::now() + kRetryPause;
}

absl::Status EventSpool::DeliverAll() {
  std::string end;
  {
    const std::unique_lock lock(adding_);
    end = PrefixOf(++generation_);
    opened_at_ = Clock::time_point::max();
  }
  absl::Status setback;
  for (std::string begin(kBegin); !is_stopping_;) {
    Chunk chunk;
    const absl::Status scanned =
        storage_.Scan(begin, end, [&chunk](std::string_view key, std::string_view line) {
          if (!chunk.entries.empty() &&
              (chunk.entries.size() == kChunkEvents || chunk.bytes >= kChunkBytes ||
               key[kPrefixBytes] != chunk.entries[0].first[kPrefixBytes]))
            return Error(Fault::kTooLarge, "enough");
          chunk.entries.emplace_back(key, line);
          chunk.bytes += line.size();
          return absl::OkStatus();
        });
    if (!scanned.ok() && FaultOf(scanned) != Fault::kTooLarge) return scanned;
    if (chunk.entries.empty()) return setback;
    RETURN_IF_ERROR(Deliver(chunk, setback));
    begin = chunk.entries.back().first + '\0';
    RETURN_IF_ERROR(storage_.EraseRange(chunk.entries[0].first, begin));
    waiting_events_ -= chunk.entries.size();
    waiting_bytes_ -= chunk.bytes;
  }
  return Error(Fault::kUnavailable, "the proxy is stopping");
}

// What a shard cannot take now goes into the next generation, so that it holds up no other shard.
absl::Status EventSpool::Deliver(const Chunk& chunk, absl::Status& setback) {
  const char letter = chunk.entries[0].first[kPrefixBytes];
  OrderWrites writes{.index = std::string(kOrdersIndex),
                     .whole_orders = true,
                     .ops = std::vector<WriteOp>(chunk.entries.size()),
                     .policy = WritePolicy{.may_extend_mapping = letter == 'a',
                                           .may_remove_personal = letter != 'w'}};
  EventReader reader;
  for (size_t i = 0; i < writes.ops.size(); ++i)
    RETURN_IF_ERROR(reader.Read(chunk.entries[i].second, writes.ops[i]));
  const Caller caller = Caller::Admin();
  ASSIGN_OR_RETURN(const std::vector<WriteResult> results,
                   WriteOrders(*services_, caller, writes).Get());
  std::vector<std::pair<std::string, std::string_view>> undelivered;
  for (size_t i = 0; i < results.size(); ++i) {
    const absl::Status& status = results[i].status;
    if (status.ok()) continue;
    const WriteOp& op = writes.ops[i];
    if (IsPassing(status)) {
      setback = status;
      undelivered.emplace_back(fmt::format("{}{}{}\t{}\t{:x}", PrefixOf(generation_), letter, op.id,
                                           op.merchant, next_number_++),
                               chunk.entries[i].second);
      continue;
    }
    ++dropped_events_;
    // Without the message, which may quote a personal value.
    Log(Severity::kError,
        "dropped version {} from {} of the order {} of {}, as its shard refuses the field {}",
        op.event.version, Quoted(op.event.source), Quoted(op.id), Quoted(op.merchant),
        Quoted(FieldOf(status)));
  }
  return undelivered.empty() ? absl::OkStatus() : Keep(undelivered);
}

absl::Status EventSpool::ReportFlushed(uint64_t wanted) {
  RETURN_IF_ERROR(storage_.Compact());

  return services_->maps.Update([&](ClusterMap& map) {
    map.buffer.holders[id_] = {address_, wanted};
    if (wanted == 0) map.buffer.holders.erase(id_);
    return absl::OkStatus();
  });
}

Future<absl::Status> FlushAllSpools(const Services& services, bool forgets_silent) {
  uint64_t wanted = 0;
  auto ask = UpdateMap(services, [&wanted](ClusterMap& map) {
    wanted = map.buffer.flush_wanted = map.version;
    return absl::OkStatus();
  });
  CO_RETURN_IF_ERROR(co_await ask);
  const auto deadline =
      std::chrono::steady_clock::now() + (forgets_silent ? kForcedPatience : kFlushPatience);
  std::string silent;
  while (std::chrono::steady_clock::now() < deadline) {
    const std::shared_ptr<const ClusterMap> map = services.maps.Current();
    silent.clear();
    for (const auto& [id, holder] : map->buffer.holders) {
      if (holder.flushed < wanted) silent.append(silent.empty() ? "" : ", ").append(holder.address);
    }
    if (silent.empty()) co_return absl::OkStatus();
    co_await services.timers.Sleep(20ms);
  }
  if (!forgets_silent)
    co_return Error(Fault::kUnavailable,
                    "the proxy at {} has not emptied its update buffer; it is down, or a shard is",
                    silent);
  auto forget = UpdateMap(services, [wanted](ClusterMap& map) {
    std::erase_if(map.buffer.holders,
                  [wanted](const auto& entry) { return entry.second.flushed < wanted; });
    return absl::OkStatus();
  });
  co_return co_await forget;
}

}  // namespace ordex

#include "migration/kafka/consumer.h"

#include "base/log.h"

namespace ordex {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// A window ends early at either.
constexpr size_t kMaxWindowMessages = 100'000;
constexpr size_t kMaxWindowBytes = size_t{64} << 20;

absl::Status Take(Consumer& consumer, JsonDocument& json, const KafkaMessage& message,
                  size_t number) {
  // Debezium follows each delete with an empty message, for Kafka's compaction.
  if (message.value.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::string_view text, consumer.protobuf != nullptr
                                                    ? consumer.protobuf->ToJson(message.value)
                                                    : std::string_view(message.value));
  const absl::StatusOr<const Json*> parsed = json.ParseObject(text);
  if (!parsed.ok()) return Reclassify(parsed.status(), Fault::kBadDocument);
  return consumer.flow.Take(**parsed, message.topic, number);
}

// Returns whether that was the last window.
absl::StatusOr<bool> ReadWindow(Consumer& consumer, std::vector<KafkaMessage>& messages) {
  JsonDocument json;
  const Clock::time_point end = Clock::now() + consumer.window;
  for (size_t bytes = 0; messages.size() < kMaxWindowMessages && bytes < kMaxWindowBytes;) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(end - Clock::now());
    ASSIGN_OR_RETURN(std::optional<KafkaMessage> message,
                     consumer.reader.Poll(std::clamp(left, 10ms, 100ms)));
    if (message) {
      bytes += messages.emplace_back(*std::move(message)).value.size();
      const absl::Status taken = Take(consumer, json, messages.back(), messages.size() - 1);
      if (!taken.ok() && FaultOf(taken) != Fault::kBadDocument) return taken;
      if (!taken.ok()) consumer.dead.Add(messages.back(), MessageOf(taken));
    }
    if ((consumer.stops_at_end && consumer.reader.has_reached_end()) || consumer.is_stopped())
      return true;
    if (left <= 0ms) break;
  }
  return false;
}

}  // namespace

absl::Status Consumer::Run() {
  // The first window is empty. It delivers what a crash left over, and fixes where this started.
  std::vector<KafkaMessage> messages;
  for (bool is_last = false;;) {
    const size_t dead_before = dead.count();
    ASSIGN_OR_RETURN(const size_t writes, flow.Deliver(messages, reader.positions(), dead));
    write_count += writes;
    message_count += messages.size();
    if (dead.count() > dead_before)
      Log(Severity::kWarning, "{} more dead letters", dead.count() - dead_before);
    // A later commit makes up for a failed one.
    absl::Status committed = reader.Commit();
    if (is_last) return committed;
    if (!committed.ok()) Log(Severity::kWarning, "{}", MessageOf(committed));
    messages.clear();
    ASSIGN_OR_RETURN(is_last, ReadWindow(*this, messages));
  }
}

}  // namespace ordex

#include <algorithm>

#include "migration/kafka/message_flow.h"
#include "migration/line_sender.h"

namespace ordex {
namespace {

class EventFlow final : public MessageFlow {
 public:
  explicit EventFlow(JsonClient& server) : server_(server) {}

  [[nodiscard]] std::optional<Positions> positions() const override { return std::nullopt; }

  absl::Status Take(const Json& message, std::string_view /*topic*/, size_t number) override {
    std::string line(message.raw);
    std::ranges::replace_if(line, [](char c) { return c == '\n' || c == '\r'; }, ' ');
    events_.try_emplace(std::move(line), number);
    return absl::OkStatus();
  }

  absl::StatusOr<size_t> Deliver(std::span<const KafkaMessage> window, const Positions& /*reached*/,
                                 DeadLetters& dead) override {
    // By their text, the events of one order mostly lie together, and become one write on the
    // shard.
    LineSender sender(server_, "/v1/events", [&](uint64_t number, int, std::string_view cause) {
      dead.Add(window[number], cause);
    });
    for (const auto& [line, number] : std::exchange(events_, {}))
      RETURN_IF_ERROR(sender.Add(line, number));
    RETURN_IF_ERROR(sender.Finish());
    RETURN_IF_ERROR(dead.Sync());
    return sender.accepted_count();
  }

 private:
  JsonClient& server_;
  std::map<std::string, size_t> events_;  // Events come to the same in any order.
};

}  // namespace

std::unique_ptr<MessageFlow> MessageFlow::OfEvents(JsonClient& server) {
  return std::make_unique<EventFlow>(server);
}

}  // namespace ordex

#pragma once

#include <memory>
#include <span>

#include "base/json.h"
#include "base/json_client.h"
#include "migration/kafka/dead_letters.h"

namespace ordex {

struct Pipeline;

// What a consumer does with its messages. It takes a window of them, and then delivers that.
class MessageFlow {
 public:
  // Each message is an event of /v1/events.
  [[nodiscard]] static std::unique_ptr<MessageFlow> OfEvents(JsonClient& server);
  // Each is a change to a row of the pipeline's tables, whose rows are in `folder`.
  [[nodiscard]] static absl::StatusOr<std::unique_ptr<MessageFlow>> OfRows(
      JsonClient& server, const Pipeline& pipeline, const std::string& folder);
  virtual ~MessageFlow() = default;

  // Where it has to go on from, if it keeps that itself.
  [[nodiscard]] virtual std::optional<Positions> positions() const = 0;

  // `number` is the message's place in the window. Fails with kBadDocument if it is bad.
  [[nodiscard]] virtual absl::Status Take(const Json& message, std::string_view topic,
                                          size_t number) = 0;
  // Returns once the nodes have committed the window, which ends at `reached`, and its dead letters
  // are durable. Gives the number of writes that it took.
  [[nodiscard]] virtual absl::StatusOr<size_t> Deliver(std::span<const KafkaMessage> window,
                                                       const Positions& reached,
                                                       DeadLetters& dead) = 0;
};

}  // namespace ordex

#pragma once

#include <functional>

#include "migration/kafka/message_flow.h"
#include "migration/kafka/protobuf_messages.h"

namespace ordex {

// Reads a window of messages, delivers it, and only then commits its offsets.
struct Consumer {
  KafkaReader& reader;
  MessageFlow& flow;
  DeadLetters& dead;
  ProtobufMessages* protobuf = nullptr;  // Null for JSON.
  std::chrono::milliseconds window{};
  bool stops_at_end = false;
  std::function<bool()> is_stopped;

  size_t message_count = 0;
  size_t write_count = 0;

  [[nodiscard]] absl::Status Run();
};

}  // namespace ordex

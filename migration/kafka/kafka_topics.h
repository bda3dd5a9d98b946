#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/status.h"
#include "migration/kafka/positions.h"

namespace ordex {

// By librdkafka's names, such as bootstrap.servers.
using KafkaSettings = std::map<std::string, std::string>;

struct KafkaMessage {
  std::string topic;
  int32_t partition = 0;
  int64_t offset = 0;
  std::string value;
};

// Reads every partition of some topics, including those that are added later. The group only keeps
// its offsets, so that a restart need not wait for the old process's session to end.
class KafkaReader {
 public:
  struct Options {
    KafkaSettings settings;
    std::vector<std::string> topics;
    // earliest, latest, an offset or a time. If empty: `positions` if that is set, or else the
    // group's offsets, and the earliest for a partition that has none.
    std::string start;
    std::optional<Positions> positions;
  };

  [[nodiscard]] static absl::StatusOr<std::unique_ptr<KafkaReader>> Open(Options options);
  virtual ~KafkaReader() = default;

  // Fails if an offset is no longer in its topic, since messages would be missed.
  [[nodiscard]] virtual absl::StatusOr<std::optional<KafkaMessage>> Poll(
      std::chrono::milliseconds patience) = 0;
  // Whether each partition has been read to its end at some time.
  [[nodiscard]] virtual bool has_reached_end() const = 0;
  [[nodiscard]] virtual const Positions& positions() const = 0;
  // Stores those for the group.
  [[nodiscard]] virtual absl::Status Commit() = 0;
};

class KafkaWriter {
 public:
  [[nodiscard]] static absl::StatusOr<std::unique_ptr<KafkaWriter>> Open(KafkaSettings settings,
                                                                         std::string topic);
  virtual ~KafkaWriter() = default;

  // Returns once all in-sync replicas have them.
  [[nodiscard]] virtual absl::Status Write(std::span<const std::string> values) = 0;
};

}  // namespace ordex

#pragma once

#include <memory>

#include "migration/kafka/kafka_topics.h"

namespace ordex {

// Keeps bad messages, each as a line of JSON with its cause, in a file or a topic.
class DeadLetters {
 public:
  // The file is made when the first one comes.
  explicit DeadLetters(std::string path) : path_(std::move(path)) {}
  explicit DeadLetters(std::unique_ptr<KafkaWriter> topic) : topic_(std::move(topic)) {}

  void Add(const KafkaMessage& message, std::string_view cause);
  // For what no one message is to blame for.
  void AddOrder(std::string_view order, std::string_view cause);
  // Makes them durable.
  [[nodiscard]] absl::Status Sync();

  [[nodiscard]] size_t count() const { return count_; }

 private:
  std::string path_;
  std::unique_ptr<KafkaWriter> topic_;
  std::vector<std::string> waiting_;
  size_t count_ = 0;
};

}  // namespace ordex

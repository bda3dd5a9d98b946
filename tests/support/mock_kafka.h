#pragma once

#include <librdkafka/rdkafka.h>
#include <librdkafka/rdkafka_mock.h>

#include <array>
#include <string>

#include "base/status.h"

namespace ordex {

// librdkafka's mock cluster, on loopback, with a producer for it.
class MockKafka {
 public:
  MockKafka() {
    std::array<char, 200> problem{};
    rd_kafka_conf_t* conf = rd_kafka_conf_new();
    rd_kafka_conf_set(conf, "test.mock.num.brokers", "2", problem.data(), problem.size());
    rd_kafka_conf_set(conf, "log_level", "3", problem.data(), problem.size());
    producer_ = rd_kafka_new(RD_KAFKA_PRODUCER, conf, problem.data(), problem.size());
    Require(producer_ != nullptr, problem.data());
  }
  MockKafka(const MockKafka&) = delete;
  MockKafka& operator=(const MockKafka&) = delete;
  ~MockKafka() { rd_kafka_destroy(producer_); }

  [[nodiscard]] std::string brokers() const {
    return rd_kafka_mock_cluster_bootstraps(rd_kafka_handle_mock_cluster(producer_));
  }

  void CreateTopic(const char* name, int partitions) const {
    Require(rd_kafka_mock_topic_create(rd_kafka_handle_mock_cluster(producer_), name, partitions,
                                       1) == 0,
            "a topic can be made");
  }

  // The key picks the partition.
  void Send(const char* topic, std::string value, const std::string& key = "k") const {
    rd_kafka_topic_t* handle = rd_kafka_topic_new(producer_, topic, nullptr);
    Require(rd_kafka_produce(handle, RD_KAFKA_PARTITION_UA, RD_KAFKA_MSG_F_COPY, value.data(),
                             value.size(), key.data(), key.size(), nullptr) == 0,
            "a message can be queued");
    rd_kafka_topic_destroy(handle);
  }
  void Flush() const {
    Require(rd_kafka_flush(producer_, 60'000) == 0, "the messages are delivered");
  }

 private:
  rd_kafka_t* producer_;
};

}  // namespace ordex

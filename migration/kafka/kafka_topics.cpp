#include "migration/kafka/kafka_topics.h"

#include <librdkafka/rdkafkacpp.h>

#include <set>

#include "base/log.h"
#include "base/text.h"
#include "base/timestamp.h"

namespace ordex {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr int kPatienceMillis = 15'000;
constexpr auto kBetweenSurveys = 30s;

absl::Status Check(RdKafka::ErrorCode code, std::string_view doing) {
  if (code == RdKafka::ERR_NO_ERROR) return absl::OkStatus();
  return Error(Fault::kUnavailable, "Kafka: cannot {}: {}", doing, RdKafka::err2str(code));
}

absl::StatusOr<std::unique_ptr<RdKafka::Conf>> Configure(const KafkaSettings& settings) {
  std::unique_ptr<RdKafka::Conf> conf(RdKafka::Conf::create(RdKafka::Conf::CONF_GLOBAL));
  for (const auto& [name, value] : settings) {
    if (std::string problem; conf->set(name, value, problem) != RdKafka::Conf::CONF_OK)
      return BadArgument("Kafka: {}", problem);
  }
  return conf;
}

// Owns what librdkafka wants as plain pointers.
struct PartitionList {
  void Add(const std::string& topic, int32_t partition, int64_t offset) {
    pointers.push_back(
        owned.emplace_back(RdKafka::TopicPartition::create(topic, partition, offset)).get());
  }

  std::vector<std::unique_ptr<RdKafka::TopicPartition>> owned;
  std::vector<RdKafka::TopicPartition*> pointers;
};

class Reader final : public KafkaReader {
 public:
  Reader(Options options, RdKafka::KafkaConsumer* consumer)
      : options_(std::move(options)), consumer_(consumer) {}
  ~Reader() override { consumer_->close(); }

  // Takes on the partitions that it does not have yet.
  absl::Status Survey() {
    surveyed_at_ = Clock::now();
    PartitionList fresh;
    for (const std::string& topic : options_.topics) RETURN_IF_ERROR(FindPartitions(topic, fresh));
    if (fresh.pointers.empty()) return absl::OkStatus();
    RETURN_IF_ERROR(options_.start.empty() || !positions_.empty() ? Resume(fresh) : Seek(fresh));
    for (RdKafka::TopicPartition* place : fresh.pointers) {
      RETURN_IF_ERROR(Check(place->err(), "find where to start"));
      if (place->offset() >= 0) continue;
      int64_t low = 0;
      int64_t high = 0;
      RETURN_IF_ERROR(Check(consumer_->query_watermark_offsets(place->topic(), place->partition(),
                                                               &low, &high, kPatienceMillis),
                            "find a partition's ends"));
      place->set_offset(place->offset() == RdKafka::Topic::OFFSET_END ? high : low);
    }
    if (const std::unique_ptr<RdKafka::Error> error{consumer_->incremental_assign(fresh.pointers)})
      return Check(error->code(), "read the partitions");
    for (const RdKafka::TopicPartition* place : fresh.pointers)
      positions_[{place->topic(), place->partition()}] = place->offset();
    return absl::OkStatus();
  }

  absl::StatusOr<std::optional<KafkaMessage>> Poll(std::chrono::milliseconds patience) override {
    if (Clock::now() - surveyed_at_ > kBetweenSurveys) {
      if (const absl::Status status = Survey(); !status.ok())
        Log(Severity::kWarning, "{}", MessageOf(status));
    }
    const std::unique_ptr<RdKafka::Message> message(
        consumer_->consume(static_cast<int>(patience.count())));
    const Positions::key_type place(message->topic_name(), message->partition());
    switch (message->err()) {
      case RdKafka::ERR_NO_ERROR:
        positions_[place] = message->offset() + 1;
        return KafkaMessage{place.first,
                            place.second,
                            message->offset(),
                            {static_cast<const char*>(message->payload()), message->len()}};
      case RdKafka::ERR__PARTITION_EOF: ended_.insert(place); return std::nullopt;
      case RdKafka::ERR__TIMED_OUT: return std::nullopt;
      case RdKafka::ERR__AUTO_OFFSET_RESET:
        return Error(Fault::kNotFound,
                     "partition {} of {} does not have the offset {}, so messages may have been "
                     "missed; choose where to go on with --start",
                     place.second, place.first, positions_[place]);
      default: return Error(Fault::kUnavailable, "Kafka: {}", message->errstr());
    }
  }

  [[nodiscard]] bool has_reached_end() const override { return ended_.size() == positions_.size(); }
  [[nodiscard]] const Positions& positions() const override { return positions_; }

  absl::Status Commit() override {
    if (positions_ == committed_) return absl::OkStatus();
    PartitionList list;
    for (const auto& [place, offset] : positions_) list.Add(place.first, place.second, offset);
    RETURN_IF_ERROR(Check(consumer_->commitSync(list.pointers), "commit the offsets"));
    committed_ = positions_;
    return absl::OkStatus();
  }

 private:
  absl::Status FindPartitions(const std::string& name, PartitionList& fresh) {
    std::string problem;
    const std::unique_ptr<RdKafka::Topic> topic(
        RdKafka::Topic::create(consumer_.get(), name, nullptr, problem));
    if (topic == nullptr) return BadArgument("Kafka: {}", problem);
    RdKafka::Metadata* answer = nullptr;
    RETURN_IF_ERROR(Check(consumer_->metadata(false, topic.get(), &answer, kPatienceMillis),
                          "reach the brokers"));
    const std::unique_ptr<RdKafka::Metadata> metadata(answer);
    for (const RdKafka::TopicMetadata* found : *metadata->topics()) {
      RETURN_IF_ERROR(Check(found->err(), "read the topic " + name));
      for (const RdKafka::PartitionMetadata* partition : *found->partitions()) {
        if (!positions_.contains({name, partition->id()}))
          fresh.Add(name, partition->id(), RdKafka::Topic::OFFSET_BEGINNING);
      }
    }
    return absl::OkStatus();
  }

  absl::Status Resume(PartitionList& list) {
    if (!options_.positions)
      return Check(consumer_->committed(list.pointers, kPatienceMillis),
                   "read the group's offsets");
    for (RdKafka::TopicPartition* place : list.pointers) {
      const auto known = options_.positions->find({place->topic(), place->partition()});
      if (known != options_.positions->end()) place->set_offset(known->second);
    }
    return absl::OkStatus();
  }

  absl::Status Seek(PartitionList& list) {
    const std::string& start = options_.start;
    if (start == "earliest") return absl::OkStatus();
    const std::optional<int64_t> offset =
        start == "latest" ? RdKafka::Topic::OFFSET_END : ParseNumber<int64_t>(start);
    const std::optional<Timestamp> time = ParseTimestamp(start);
    if (start.starts_with('-') || (!offset && !(time && time->has_day)))
      return BadArgument(
          "--start is earliest, latest, an offset, or a time such as 2026-03-01T08:00:00Z");
    for (RdKafka::TopicPartition* place : list.pointers)
      place->set_offset(offset ? *offset : time->millis);
    // This gives the end for a partition that has nothing so late.
    return offset ? absl::OkStatus()
                  : Check(consumer_->offsetsForTimes(list.pointers, kPatienceMillis),
                          "find that time");
  }

  Options options_;
  std::unique_ptr<RdKafka::KafkaConsumer> consumer_;
  Clock::time_point surveyed_at_;
  Positions positions_;
  Positions committed_;
  std::set<Positions::key_type> ended_;
};

class Writer final : public KafkaWriter, public RdKafka::DeliveryReportCb {
 public:
  explicit Writer(std::string topic) : topic_(std::move(topic)) {}

  absl::Status Connect(RdKafka::Conf& conf) {
    std::string problem;
    conf.set("dr_cb", this, problem);
    producer_.reset(RdKafka::Producer::create(&conf, problem));
    return producer_ != nullptr ? absl::OkStatus() : BadArgument("Kafka: {}", problem);
  }

  absl::Status Write(std::span<const std::string> values) override {
    constexpr int kAtOnce = 1000;
    for (std::string value : values) {
      RETURN_IF_ERROR(Check(
          producer_->produce(topic_, RdKafka::Topic::PARTITION_UA, RdKafka::Producer::RK_MSG_COPY,
                             value.data(), value.size(), nullptr, 0, 0, nullptr),
          doing()));
      if (producer_->outq_len() >= kAtOnce) RETURN_IF_ERROR(Flush());
    }
    return Flush();
  }

  void dr_cb(RdKafka::Message& message) override { failure_.Update(Check(message.err(), doing())); }

 private:
  [[nodiscard]] std::string doing() const { return "write to the topic " + topic_; }
  absl::Status Flush() {
    failure_.Update(Check(producer_->flush(4 * kPatienceMillis), doing()));
    return failure_;
  }

  std::string topic_;
  absl::Status failure_;
  std::unique_ptr<RdKafka::Producer> producer_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<KafkaReader>> KafkaReader::Open(Options options) {
  options.settings["enable.auto.commit"] = "false";
  options.settings["enable.partition.eof"] = "true";
  options.settings["auto.offset.reset"] = "error";
  ASSIGN_OR_RETURN(const auto conf, Configure(options.settings));
  std::string problem;
  RdKafka::KafkaConsumer* consumer = RdKafka::KafkaConsumer::create(conf.get(), problem);
  if (consumer == nullptr) return BadArgument("Kafka: {}", problem);
  auto reader = std::make_unique<Reader>(std::move(options), consumer);
  RETURN_IF_ERROR(reader->Survey());
  return reader;
}

absl::StatusOr<std::unique_ptr<KafkaWriter>> KafkaWriter::Open(KafkaSettings settings,
                                                               std::string topic) {
  settings.erase("group.id");
  settings["acks"] = "all";
  ASSIGN_OR_RETURN(const auto conf, Configure(settings));
  auto writer = std::make_unique<Writer>(std::move(topic));
  RETURN_IF_ERROR(writer->Connect(*conf));
  return writer;
}

}  // namespace ordex

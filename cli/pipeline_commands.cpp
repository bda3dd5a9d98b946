#include "base/text.h"
#include "base/timestamp.h"
#include "cli/api_client.h"
#include "cli/order_outlet.h"
#include "cli/stop_signals.h"
#include "migration/kafka/consumer.h"
#include "migration/kafka/row_store.h"
#include "migration/tables/full_load.h"

namespace ordex {
namespace {

absl::Status InFile(const std::string& path, const absl::Status& problem) {
  return BadArgument("{}: {}", path, MessageOf(problem));
}

absl::StatusOr<Pipeline> ReadPipeline(const PipelineFlags& flags) {
  RETURN_IF_ERROR(Spelling().SetAll(flags.tables.spelling));
  ASSIGN_OR_RETURN(const std::string text, ReadTextFile(flags.pipeline));
  absl::StatusOr<Pipeline> pipeline = Pipeline::Parse(text, flags.tables.spelling);
  if (!pipeline.ok()) return InFile(flags.pipeline, pipeline.status());
  if (const absl::Status fits = OrderAssembler::For(*pipeline).status(); !fits.ok())
    return InFile(flags.pipeline, fits);
  if (!flags.index.empty()) pipeline->index = flags.index;
  return pipeline;
}

absl::StatusOr<KafkaSettings> ReadKafkaSettings(const PipelineFlags& flags) {
  KafkaSettings settings{{"bootstrap.servers", flags.brokers}, {"group.id", flags.group}};
  if (flags.kafka_config.empty()) return settings;
  ASSIGN_OR_RETURN(const std::string text, ReadTextFile(flags.kafka_config));
  size_t number = 0;
  for (std::string_view line : Split(text, '\n')) {
    ++number;
    line = Trim(line);
    if (line.empty() || line[0] == '#') continue;
    const size_t equals = line.find('=');
    if (equals == std::string_view::npos)
      return BadArgument("{}: line {} is not NAME=VALUE", flags.kafka_config, number);
    settings.emplace(Trim(line.substr(0, equals)), Trim(line.substr(equals + 1)));
  }
  return settings;
}

absl::StatusOr<std::unique_ptr<ProtobufMessages>> ReadDescriptors(const PipelineFlags& flags) {
  if (flags.descriptors.empty()) return nullptr;
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(flags.descriptors));
  auto messages = ProtobufMessages::For(bytes, flags.message);
  if (!messages.ok()) return InFile(flags.descriptors, messages.status());
  return messages;
}

absl::StatusOr<DeadLetters> OpenDeadLetters(const PipelineFlags& flags,
                                            const KafkaSettings& settings) {
  if (flags.dead_letter_topic.empty()) return DeadLetters(flags.dead_letters);
  if (std::ranges::contains(flags.topics, flags.dead_letter_topic))
    return BadArgument("--dead-letter-topic cannot be one that is read");
  ASSIGN_OR_RETURN(auto topic, KafkaWriter::Open(settings, flags.dead_letter_topic));
  return DeadLetters(std::move(topic));
}

}  // namespace

absl::Status RunLoad(const PipelineFlags& flags, bool json) {
  ASSIGN_OR_RETURN(const Pipeline pipeline, ReadPipeline(flags));
  ASSIGN_OR_RETURN(const auto outlet, OrderOutlet::Open(flags.tables, pipeline.index, "load"));
  std::optional<RowStore> state;
  FullLoad::OnRow keep;
  if (!flags.state.empty() && !flags.tables.dry_run) {
    ASSIGN_OR_RETURN(state, RowStore::Create(flags.state, pipeline));
    keep = [&state](TableRow row) { return state->Fill(row); };
  }
  ASSIGN_OR_RETURN(const auto load, FullLoad::Start(pipeline, LimitsOf(flags.tables), *outlet));
  absl::Status status = load->ReadTables(flags.from, keep);
  if (status.ok() && state) status = state->CheckKeys();
  // What the consumer has deleted, unlike what anybody else has, comes back with its rows.
  const auto revive = [&](const OrderAssembler::Order& order) {
    const std::string mark = RowStore::DeletionOf(order.Name());
    if (state->Get(mark).value_or("").empty()) return false;
    state->Set(mark, std::nullopt);
    outlet->Revive(order.json, order.origin);
    return true;
  };
  if (status.ok()) status = state ? load->MakeOrders(revive) : load->MakeOrders();
  if (status.ok()) status = outlet->Flush();
  // A consumer sends only what differs from these rows, so their orders have to be stored first.
  if (status.ok() && state) status = state->Seal();
  return outlet->Close(status, json);
}

absl::Status RunConsume(const PipelineFlags& flags, bool json) {
  const StopSignals signals;
  const std::optional<int64_t> window = ParseDuration(flags.window, {"ms", "s", "m"});
  if (!window) return BadArgument("--window is a time such as 200ms, 5s or 2m");
  ASSIGN_OR_RETURN(const KafkaSettings settings, ReadKafkaSettings(flags));
  ASSIGN_OR_RETURN(const auto protobuf, ReadDescriptors(flags));
  ASSIGN_OR_RETURN(const auto server, ClientFromEnvironment());
  Pipeline pipeline;
  std::unique_ptr<MessageFlow> flow;
  if (flags.pipeline.empty()) {
    RETURN_IF_ERROR(server->Insist("POST", "/v1/events").status());
    flow = MessageFlow::OfEvents(*server);
  } else {
    ASSIGN_OR_RETURN(pipeline, ReadPipeline(flags));
    ASSIGN_OR_RETURN(flow, MessageFlow::OfRows(*server, pipeline, flags.state));
  }
  ASSIGN_OR_RETURN(DeadLetters dead, OpenDeadLetters(flags, settings));
  ASSIGN_OR_RETURN(const auto reader,
                   KafkaReader::Open({settings, flags.topics, flags.start, flow->positions()}));
  Consumer consumer{*reader,
                    *flow,
                    dead,
                    protobuf.get(),
                    std::chrono::milliseconds(*window),
                    flags.until_end,
                    [&signals] { return signals.Wait({}); }};
  absl::Status status = consumer.Run();
  if (json) {
    fmt::print(R"({{"messages":{},"writes":{},"dead_letters":{}}})"
               "\n",
               consumer.message_count, consumer.write_count, dead.count());
  } else {
    fmt::print("Read {} messages, which made {} writes and {} dead letters{}.\n",
               consumer.message_count, consumer.write_count, dead.count(),
               dead.count() == 0
                   ? ""
                   : ", in " + (flags.dead_letter_topic.empty() ? flags.dead_letters
                                                                : flags.dead_letter_topic));
  }
  return status;
}

}  // namespace ordex

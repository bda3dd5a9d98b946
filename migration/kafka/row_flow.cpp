#include "base/text.h"
#include "migration/kafka/message_flow.h"
#include "migration/kafka/row_changes.h"
#include "migration/line_sender.h"

// A window's rows, its offsets and the writes that it calls for are stored at once, before any of
// those is sent. So after a crash the same writes are sent again, and no message counts twice.
//
// Beside the rows are D and the name of an order that this has deleted; O and that of one with a
// write to send; R and that of one whose last patch was refused; and Positions.
namespace ordex {
namespace {

struct Write {
  std::string mode;  // Of /v1/import.
  std::string name;
  std::string patch;
  std::string order;
};

class RowFlow final : public MessageFlow {
 public:
  RowFlow(JsonClient& server, const Pipeline& pipeline, RowStore store, OrderAssembler assembler)
      : server_(server),
        store_(std::move(store)),
        changes_(pipeline, store_, std::move(assembler)) {}

  absl::Status Start(const std::string& index) {
    for (const char* mode : {"delete", "put", "patch", "load"}) {
      ASSIGN_OR_RETURN(targets_[mode], ImportTarget(server_, index, mode));
    }
    ASSIGN_OR_RETURN(const std::string stored, store_.Get("Positions"));
    for (std::string_view left = stored; !left.empty();) {
      const std::string topic(TakeCell(left));
      const int32_t partition = ParseNumber<int32_t>(TakeCell(left)).value_or(0);
      positions_[{topic, partition}] = ParseNumber<int64_t>(TakeCell(left)).value_or(0);
    }
    return store_.committed().Scan("O", "P", [this](std::string_view key, std::string_view value) {
      writes_.push_back({std::string(TakeCell(value)), std::string(key.substr(1)),
                         std::string(TakeCell(value)), std::string(TakeCell(value))});
      return absl::OkStatus();
    });
  }

  [[nodiscard]] std::optional<Positions> positions() const override { return positions_; }

  absl::Status Take(const Json& message, std::string_view topic, size_t /*number*/) override {
    return changes_.Apply(message, topic);
  }

  absl::StatusOr<size_t> Deliver(std::span<const KafkaMessage> /*window*/, const Positions& reached,
                                 DeadLetters& dead) override {
    RETURN_IF_ERROR(changes_.TakeChanges(
        {[this](const RowChanges::OrderChange& change) { return Plan(change); },
         [&dead](std::string_view key, std::string_view cause) { dead.AddOrder(key, cause); }}));
    RETURN_IF_ERROR(dead.Sync());
    NotePositions(reached);
    RETURN_IF_ERROR(store_.Commit());
    for (const char* mode : {"delete", "put", "patch", "load"}) RETURN_IF_ERROR(Send(mode, dead));
    RETURN_IF_ERROR(dead.Sync());
    for (const Write& write : writes_) store_.Set('O' + write.name, std::nullopt);
    RETURN_IF_ERROR(store_.Commit());
    return std::exchange(writes_, {}).size();
  }

 private:
  // A patch leaves alone what others have written. Only what this has deleted may it bring back.
  absl::Status Plan(const RowChanges::OrderChange& change) {
    Write write{.name = change.name, .order = change.after};
    if (change.after.empty()) {
      write.mode = "delete";
      store_.Set(RowStore::DeletionOf(change.name), "1");
    } else {
      const std::string mark =
          change.before.empty() ? RowStore::DeletionOf(change.name) : 'R' + change.name;
      ASSIGN_OR_RETURN(const std::string is_marked, store_.Get(mark));
      if (!is_marked.empty()) store_.Set(mark, std::nullopt);
      write.mode = !change.before.empty() ? "patch" : (is_marked.empty() ? "load" : "put");
      if (!change.before.empty()) write.patch = PatchBetween(change, !is_marked.empty());
    }
    std::string stored;
    for (const std::string* cell : {&write.mode, &write.patch, &write.order})
      AppendCell(stored, *cell);
    store_.Set('O' + write.name, std::move(stored));
    writes_.push_back(std::move(write));
    return absl::OkStatus();
  }

  void NotePositions(const Positions& reached) {
    const Positions before = positions_;
    for (const auto& [place, offset] : reached) positions_[place] = offset;
    if (positions_ == before) return;
    std::string stored;
    for (const auto& [place, offset] : positions_) {
      for (const std::string& cell :
           {place.first, std::to_string(place.second), std::to_string(offset)})
        AppendCell(stored, cell);
    }
    store_.Set("Positions", std::move(stored));
  }

  absl::Status Send(const std::string& mode, DeadLetters& dead) {
    LineSender sender(
        server_, targets_[mode], [&](uint64_t number, int status, std::string_view cause) {
          Write& write = writes_[number];
          if (mode == "patch" && status == 404) {
            write.mode = "load";  // It was refused before. If it was deleted, it stays so.
          } else if (mode != "load" || status != 409) {
            dead.AddOrder(write.order.empty() ? write.name : write.order, cause);
            if (mode == "patch") store_.Set('R' + write.name, "1");
          }
        });
    for (size_t i = 0; i < writes_.size(); ++i) {
      const Write& write = writes_[i];
      if (write.mode == mode)
        RETURN_IF_ERROR(sender.Add(
            mode == "delete" ? write.name : (mode == "patch" ? write.patch : write.order), i));
    }
    return sender.Finish();
  }

  JsonClient& server_;
  RowStore store_;
  RowChanges changes_;
  std::map<std::string, std::string> targets_;  // By mode.
  Positions positions_;
  std::vector<Write> writes_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<MessageFlow>> MessageFlow::OfRows(JsonClient& server,
                                                                 const Pipeline& pipeline,
                                                                 const std::string& folder) {
  ASSIGN_OR_RETURN(OrderAssembler assembler, OrderAssembler::For(pipeline));
  ASSIGN_OR_RETURN(RowStore store, RowStore::Open(folder, pipeline));
  auto flow = std::make_unique<RowFlow>(server, pipeline, std::move(store), std::move(assembler));
  RETURN_IF_ERROR(flow->Start(pipeline.index));
  return flow;
}

}  // namespace ordex

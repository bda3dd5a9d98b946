#pragma once

#include <absl/container/flat_hash_map.h>

#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "base/arena.h"
#include "index/segment/segment_writer.h"
#include "index/store/snapshot.h"

namespace ordex {

struct Document;

// One write, decided in full: the order's new source, its deletion, or its departure.
struct Change {
  std::string_view merchant;  // Empty in a plain index.
  std::string_view id;
  std::string_view routing;  // Only in a plain index.
  Stamp stamp;
  Presence presence = Presence::kOrder;
  std::string_view source;  // With its ledger; see StoredText.
  int64_t move = 0;         // The move that brings it, if any.
};

// The write that would make that row. It points into `buffer`.
[[nodiscard]] Change ReadChange(RowRef row, std::string& buffer);

// Writes on their way into an index. They see the snapshot under them and each other, and nobody
// else sees them until Index::Commit() makes them one segment. An index has one batch at a time.
class Batch final : public SegmentContent {
 public:
  // The latest row for some (merchant, id). Valid as long as the batch.
  struct Current {
    Stamp stamp;
    Presence presence = Presence::kOrder;
    RowRef row;  // Its segment is null for a row of this batch.
  };

  Batch(std::shared_ptr<const Snapshot> base, ColumnRef time_column)
      : base_(std::move(base)), time_column_(time_column) {}

  [[nodiscard]] std::optional<Current> Find(std::string_view merchant, std::string_view id) const;
  void ReadSource(const Current& current, std::string& source) const;

  // Copies what it needs. `document` is the parsed source, and null if there is none. `replaced` is
  // what Find() gives for the same order.
  void Add(const Change& change, const Document* document, const std::optional<Current>& replaced);

  // Takes a finished segment as the whole batch, unless `check` refuses to replace some row.
  // Requires: the batch is empty, and gets nothing more.
  [[nodiscard]] absl::Status Adopt(std::shared_ptr<const Segment> segment,
                                   const std::function<absl::Status(RowRef)>& check);
  [[nodiscard]] const std::shared_ptr<const Segment>& adopted() const { return adopted_; }

  [[nodiscard]] bool empty() const { return last_seq_ == 0; }
  [[nodiscard]] size_t source_bytes() const { return source_bytes_; }
  [[nodiscard]] int64_t base_seq() const { return base_->seq; }
  [[nodiscard]] int64_t last_seq() const { return last_seq_; }
  // The rows of the snapshot that this batch replaces.
  [[nodiscard]] const std::vector<RowRef>& replaced_rows() const { return replaced_rows_; }

  [[nodiscard]] std::span<const RowState> states() const override { return states_; }
  [[nodiscard]] ColumnRef time_column() const override { return time_column_; }
  [[nodiscard]] std::vector<ColumnRef> Columns() const override;
  [[nodiscard]] ColumnValues TakeValues(ColumnRef column) override;
  [[nodiscard]] StoredSource SourceOf(uint32_t row) const override { return {rows_[row].source}; }

 private:
  struct Row {
    Stamp stamp;
    Presence presence;
    std::string_view source;
  };
  struct PendingColumn {
    bool is_used = false;
    ValueKind kind = ValueKind::kInteger;
    ColumnValues values;
    std::vector<uint32_t> term_slots;  // A hash table of positions in `values.terms`, plus one.
  };

  PendingColumn& ColumnFor(ColumnRef column);
  std::string_view AddTerm(ColumnRef column, std::string_view term);
  void AddNumber(ColumnRef column, int64_t number);

  std::shared_ptr<const Snapshot> base_;
  ColumnRef time_column_;
  Arena arena_;
  size_t source_bytes_ = 0;
  std::vector<Row> rows_;
  std::vector<RowState> states_;
  std::vector<PendingColumn> columns_;  // By column id.
  absl::flat_hash_map<std::pair<std::string_view, std::string_view>, uint32_t> latest_rows_;
  std::vector<RowRef> replaced_rows_;
  std::shared_ptr<const Segment> adopted_;
  int64_t last_seq_ = 0;
};

}  // namespace ordex

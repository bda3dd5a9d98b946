#include "index/store/batch.h"

#include "index/schema/document.h"

namespace ordex {
namespace {

// Repeated terms would be merged by the sort anyway, so this need not be exact: one slot for each
// hash catches the common ones, and never probes or grows.
constexpr size_t kTermSlots = 1024;
// A few rows sort faster than their table is cleared.
constexpr size_t kTermsWithoutTable = 16;

// From its ends alone, and so with no call.
size_t SlotOf(std::string_view term) {
  uint64_t ends = term.size();
  if (term.size() >= 4) {
    ends += Load<uint32_t>(term.data()) + (uint64_t{Load<uint32_t>(&term[term.size() - 4])} << 29);
  } else {
    for (const char c : term) ends = (ends << 8) | static_cast<uint8_t>(c);
  }
  return (ends * 0x9E3779B97F4A7C15) >> (64 - std::countr_zero(kTermSlots));
}

}  // namespace

Change ReadChange(RowRef row, std::string& buffer) {
  const Segment& segment = *row.segment;
  segment.SourceOf(row.row).Read(buffer);
  const size_t source_size = buffer.size();
  const std::string_view both = buffer += segment.IdOf(row.row);
  return {segment.MerchantOf(row.row),
          both.substr(source_size),
          segment.RoutingOf(row.row),
          segment.StampOf(row.row),
          segment.PresenceOf(row.row),
          both.substr(0, source_size),
          segment.NumberOf(kMoveColumn, row.row)};
}

std::optional<Batch::Current> Batch::Find(std::string_view merchant, std::string_view id) const {
  if (const auto own = latest_rows_.find({merchant, id}); own != latest_rows_.end()) {
    const uint32_t row = own->second;
    return Current{rows_[row].stamp, rows_[row].presence, {nullptr, row}};
  }
  const std::optional<RowRef> row = base_->Find(merchant, id);
  if (!row) return std::nullopt;
  const Segment& segment = *row->segment;
  return Current{segment.StampOf(row->row), segment.PresenceOf(row->row), *row};
}

void Batch::ReadSource(const Current& current, std::string& source) const {
  const auto [segment, row] = current.row;
  (segment != nullptr ? segment->SourceOf(row) : SourceOf(row)).Read(source);
}

void Batch::Add(const Change& change, const Document* document,
                const std::optional<Current>& replaced) {
  if (replaced && replaced->row.segment == nullptr) {
    states_[replaced->row.row] = RowState::kDead;
  } else if (replaced) {
    replaced_rows_.push_back(replaced->row);
  }
  const std::string_view id = AddTerm(kIdColumn, change.id);
  const std::string_view merchant = AddTerm(kMerchantColumn, change.merchant);
  AddNumber(kSeqColumn, change.stamp.seq);
  AddNumber(kTermColumn, change.stamp.term);
  AddNumber(kVersionColumn, change.stamp.version);
  if (!change.routing.empty()) AddTerm(kRoutingColumn, change.routing);
  if (change.presence == Presence::kMarker) AddNumber(kMarkerColumn, 1);
  if (change.move != 0) AddNumber(kMoveColumn, change.move);
  if (document != nullptr) {
    for (const Document::Entry& entry : document->entries) {
      if (HasTerms(entry.column.kind)) {
        AddTerm(entry.column, entry.term);
      } else {
        AddNumber(entry.column, entry.number);
      }
    }
  }
  latest_rows_[{merchant, id}] = static_cast<uint32_t>(rows_.size());
  states_.push_back(change.presence == Presence::kOrder ? RowState::kOrder : RowState::kTombstone);
  rows_.push_back({change.stamp, change.presence, arena_.Copy(change.source)});
  source_bytes_ += change.source.size();
  last_seq_ = change.stamp.seq;
}

absl::Status Batch::Adopt(std::shared_ptr<const Segment> segment,
                          const std::function<absl::Status(RowRef)>& check) {
  Require(empty(), "a parcel is a batch by itself");
  std::vector<RowRef> replaced;
  for (uint32_t row = 0; row < segment->row_count(); ++row) {
    const std::optional<RowRef> old = base_->Find(segment->MerchantOf(row), segment->IdOf(row));
    if (!old) continue;
    if (check) RETURN_IF_ERROR(check(*old));
    replaced.push_back(*old);
  }
  const Column& seqs = *segment->Find(kSeqColumn);
  last_seq_ = seqs.Decode(seqs.max_code());
  replaced_rows_ = std::move(replaced);
  adopted_ = std::move(segment);
  return absl::OkStatus();
}

Batch::PendingColumn& Batch::ColumnFor(ColumnRef column) {
  if (column.id >= columns_.size()) columns_.resize(column.id + 1);
  PendingColumn& pending = columns_[column.id];
  pending.is_used = true;
  if (pending.kind != column.kind) [[unlikely]] {
    pending.values.Widen();  // It is new and empty, or else its field has just widened.
    pending.kind = column.kind;
  }
  return pending;
}

std::string_view Batch::AddTerm(ColumnRef column, std::string_view term) {
  PendingColumn& pending = ColumnFor(column);
  std::vector<std::string_view>& terms = pending.values.terms;
  if (terms.size() == kTermsWithoutTable) pending.term_slots.resize(kTermSlots);
  uint32_t no_slot = 0;
  uint32_t& slot = pending.term_slots.empty() ? no_slot : pending.term_slots[SlotOf(term)];
  if (slot == 0 || terms[slot - 1] != term) {
    terms.push_back(arena_.Copy(term));
    slot = static_cast<uint32_t>(terms.size());
  }
  pending.values.Add(static_cast<uint32_t>(rows_.size()), slot - 1);
  return terms[slot - 1];
}

void Batch::AddNumber(ColumnRef column, int64_t number) {
  ColumnFor(column).values.Add(static_cast<uint32_t>(rows_.size()), number);
}

std::vector<ColumnRef> Batch::Columns() const {
  std::vector<ColumnRef> used;
  for (uint32_t id = 0; id < columns_.size(); ++id) {
    if (columns_[id].is_used) used.push_back({id, columns_[id].kind});
  }
  return used;
}

ColumnValues Batch::TakeValues(ColumnRef column) {
  return column.id < columns_.size() ? std::move(columns_[column.id].values) : ColumnValues();
}

}  // namespace ordex

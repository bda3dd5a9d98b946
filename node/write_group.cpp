#include "node/write_group.h"

#include "base/hash.h"
#include "base/timestamp.h"
#include "cluster/map_edits.h"
#include "cluster/move_scope.h"
#include "index/store/parcel.h"
#include "node/move_answers.h"
#include "node/write_rules.h"

namespace ordex {

absl::Status WriteGroup::Select(const ShardTarget& target, const WritePolicy& policy) {
  map_ = maps_.Current();
  target_ = target;
  returned_bytes_ = 0;
  RETURN_IF_ERROR(CheckPlan(target, *map_, false));
  if (policy.move_attempt != 0) RETURN_IF_ERROR(CheckAttempt(*map_, policy.move_attempt));
  const IndexEntry& index = *map_->FindIndex(target.index);
  ASSIGN_OR_RETURN(batch_, batches_.BatchFor(index));
  cold_bound_.reset();
  if (map_->ClusterOf(target.shard).second.tier == Tier::kCold && index.id != kProbeIndex)
    cold_bound_ = index.archived_before.value_or(kLowest);
  context_ = {policy, index.schema,
              [this](std::span<const FieldSpec> fields) { return MapFields(fields); },
              map_->IsBehindOrdersAlias(index)};
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<const Schema>> WriteGroup::MapFields(
    std::span<const FieldSpec> fields) {
  RETURN_IF_ERROR(store_failure_);
  std::shared_ptr<const Schema> extended;
  const absl::Status stored = maps_.Update([&](ClusterMap& map) {
    RETURN_IF_ERROR(ChangeMapping(
        target_.index, [fields](Mapping& mapping) { return AddFields(fields, mapping); }, map));
    extended = map.FindIndex(target_.index)->schema;
    return absl::OkStatus();
  });
  if (stored.ok()) return extended;
  if (FaultOf(stored) == Fault::kBadArgument || FaultOf(stored) == Fault::kNoIndex) return stored;
  return store_failure_ = Error(Fault::kUnavailable, "its new fields cannot be mapped now: {}",
                                MessageOf(stored));
}

WriteResult WriteGroup::Add(const WriteOp& op, bool is_followed) {
  if (op.kind == WriteOp::Kind::kStage) return {Stage(op)};
  if (!std::exchange(is_open_, is_followed)) Open(op);
  WriteResult result;
  if (op.kind == WriteOp::Kind::kMark) {
    if (order_.is_hidden && order_.presence != Presence::kMarker)
      Replace(Presence::kMarker, order_.stamp.version, {});
  } else if (op.kind == WriteOp::Kind::kRestore || op.kind == WriteOp::Kind::kRestoreMarker) {
    result.status = Restore(op);
  } else if (HasFence(*map_, target_.shard, target_.index) &&
             DestinationOf(*map_, *map_->move, target_.shard, context_.schema->is_order_index(),
                           op.merchant, op.id) != 0) {
    result.status = HeldByFence();
  } else {
    result.status = Decide(op, result);
  }
  if (!is_followed && order_.is_changed) Store(op);
  return result;
}

Change WriteGroup::KeyOf(const WriteOp& op) const {
  Change change{.id = op.id};
  (context_.schema->is_order_index() ? change.merchant : change.routing) = op.merchant;
  return change;
}

void WriteGroup::Open(const WriteOp& op) {
  order_ = {.stored = batch_->Find(KeyOf(op).merchant, op.id), .text = std::move(order_.text)};
  order_.text.clear();
  if (!order_.stored) return;
  const RowRef row = order_.stored->row;
  order_.is_hidden =
      row.segment != nullptr && IsHiddenByMove(*map_, target_.shard, target_.index, row);
  order_.presence = order_.stored->presence;
  order_.stamp = order_.stored->stamp;
  if (!order_.is_hidden) batch_->ReadSource(*order_.stored, order_.text);
}

absl::Status WriteGroup::Decide(const WriteOp& op, WriteResult& result) {
  using enum WriteResult::Outcome;
  const bool is_elsewhere = order_.presence == Presence::kMarker || order_.is_hidden;
  const bool is_known = order_.stamp.seq != 0 && !is_elsewhere;
  if (cold_bound_ && !is_known)
    return Error(Fault::kStaleMap, "the order {} is not in the cold tier", Quoted(op.id));
  if (is_elsewhere && context_.schema->is_order_index()) {
    result.outcome = kArchived;
    return absl::OkStatus();
  }
  const bool is_live = is_known && order_.presence == Presence::kOrder;
  ASSIGN_OR_RETURN(
      const int64_t version,
      NextVersion(op, is_known ? std::optional<Existing>({order_.stamp, !is_live}) : std::nullopt,
                  context_.schema->is_order_index()));
  StoredText text = SplitStored(order_.text);
  const bool is_whole = !FieldLedger::IsPartial(text.ledger);
  ASSIGN_OR_RETURN(const bool changed, Edit(op, text));
  if (op.kind == WriteOp::Kind::kLoad && is_known && changed) {
    if (!is_live) return Error(Fault::kConflict, "the order was deleted, and stays so");
    if (is_whole && order_.stamp.seq > op.precondition.number)
      return Error(Fault::kConflict, "the order changed after the load began, and stays as it is");
  }
  if (op.return_source) {
    returned_bytes_ += text.source.size();
    if (returned_bytes_ > kMaxFetchBytes)
      return Error(Fault::kTooLarge, "the sources to return take more than {} bytes; ask for fewer",
                   kMaxFetchBytes);
    result.source = text.source;
  }
  result.outcome = kUnchanged;
  // Even an order that is not here gets a tombstone, as its write may only be late. A deleted order
  // still notes its events, so that they do nothing if a put brings it back.
  if (changed && (op.kind == WriteOp::Kind::kDelete || op.kind == WriteOp::Kind::kDeleteByEvent ||
                  (op.is_event() && is_known && !is_live))) {
    result.outcome = is_live ? kDeleted : kNotFound;
    Replace(Presence::kTombstone, version, {"", text.ledger});
  } else if (changed) {
    // Searches of later times do not look in the cold tier.
    if (cold_bound_ && editor_.document().time >= cold_bound_) {
      return AboutField(
          context_.schema->mapping().time_field,
          Error(Fault::kBadDocument, "the order is archived, so this must stay before {}",
                FormatTimestamp(*cold_bound_)));
    }
    result.outcome = is_live ? kUpdated : kCreated;
    Replace(Presence::kOrder, version, text);
  }
  result.stamp = order_.stamp;
  return absl::OkStatus();
}

absl::StatusOr<bool> WriteGroup::Edit(const WriteOp& op, StoredText& text) {
  if (op.kind == WriteOp::Kind::kDelete) return true;
  if (op.kind == WriteOp::Kind::kDeleteByEvent) {
    FieldLedger ledger;
    ledger.Read(text.ledger);
    if (!ledger.Record("", op.event, nullptr)) return false;
    ledger.Write(ledger_);
    text.ledger = ledger_;
    return true;
  }
  order_.is_in_editor = false;
  ASSIGN_OR_RETURN(const bool changed, editor_.Edit(op, text, context_));
  text = {editor_.source(), editor_.ledger()};
  return changed;
}

void WriteGroup::Replace(Presence presence, int64_t version, StoredText text) {
  scratch_.assign(text.source);
  if (!text.ledger.empty()) scratch_.append("\n").append(text.ledger);
  order_.text.swap(scratch_);
  order_.presence = presence;
  order_.stamp = {version, term_, next_seq_++};
  order_.is_hidden = false;
  order_.is_changed = order_.is_in_editor = true;
}

void WriteGroup::Store(const WriteOp& op) {
  Change change = KeyOf(op);
  change.stamp = order_.stamp;
  change.presence = order_.presence;
  change.source = order_.text;
  const bool is_order = order_.presence == Presence::kOrder;
  if (is_order && !order_.is_in_editor)
    Require(editor_.Reread(SplitStored(order_.text).source, *context_.schema).ok(),
            "a source that was accepted can be read again");
  batch_->Add(change, is_order ? &editor_.document() : nullptr, order_.stored);
  record_.Add(target_.index, change);
}

absl::Status WriteGroup::Restore(const WriteOp& op) {
  const StoredText text = SplitStored(op.body);
  // A row may be sent twice. In a plain index, two of the backup's shards may also have had its id.
  if (order_.stamp.seq != 0 && (text.source.empty() || order_.presence != Presence::kTombstone)) {
    if (text.source.empty() || text.source == SplitStored(order_.text).source)
      return absl::OkStatus();
    return Error(
        Fault::kConflict,
        "the id {} has documents under several routing values, which meet on one shard here; "
        "run `ordex admin restore --abort`, and add hot clusters and shards as the source had them",
        Quoted(op.id));
  }
  Presence presence = op.kind == WriteOp::Kind::kRestore ? Presence::kTombstone : Presence::kMarker;
  if (!text.source.empty()) {
    RETURN_IF_ERROR(editor_.Reread(text.source, *context_.schema));
    presence = Presence::kOrder;
  }
  Replace(presence, op.precondition.number, text);
  return absl::OkStatus();
}

absl::Status WriteGroup::Stage(const WriteOp& op) {
  const Move& move = *map_->move;
  if (move.phase > Phase::kFenced) return Error(Fault::kStaleMap, "the move takes no more orders");
  if (StableHash(op.body) != static_cast<uint64_t>(op.precondition.number))
    return Error(Fault::kDamaged, "the orders for shard {} arrived with another digest",
                 target_.shard);
  const std::shared_ptr<const Segment> parcel = OpenParcel(op.body, next_seq_ - 1, term_);
  RETURN_IF_ERROR(batch_->Adopt(parcel, [&](RowRef old) {
    if (old.segment->PresenceOf(old.row) != Presence::kOrder ||
        old.segment->NumberOf(kMoveColumn, old.row) == move.number)
      return absl::OkStatus();
    return Error(Fault::kConflict, "shard {} has another document with the id {}", target_.shard,
                 Quoted(old.segment->IdOf(old.row)));
  }));
  record_.Add(LoggedParcel{target_.index, op.body, next_seq_ - 1, {term_, batch_->last_seq()}});
  return absl::OkStatus();
}

}  // namespace ordex

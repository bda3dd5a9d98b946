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
  RETURN_IF_ERROR(CheckPlan(target, *map_, false));
  if (policy.move_attempt != 0) RETURN_IF_ERROR(CheckAttempt(*map_, policy.move_attempt));
  const IndexEntry& index = *map_->FindIndex(target.index);
  ASSIGN_OR_RETURN(batch_, batches_.BatchFor(index));
  cold_bound_.reset();
  if (map_->ClusterOf(target.shard).second.tier == Tier::kCold)
    cold_bound_ = index.archived_before.value_or(kLowest);
  context_ = {policy, index.schema,
              [this](std::span<const FieldSpec> fields) { return MapFields(fields); }};
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<const Schema>> WriteGroup::MapFields(
    std::span<const FieldSpec> fields) {
  RETURN_IF_ERROR(store_failure_);
  std::shared_ptr<const Schema> extended;
  const absl::Status stored = maps_.Update([&](ClusterMap& map) {
    RETURN_IF_ERROR(ExtendMapping(target_.index, fields, map));
    extended = map.FindIndex(target_.index)->schema;
    return absl::OkStatus();
  });
  if (stored.ok()) return extended;
  if (FaultOf(stored) == Fault::kBadArgument || FaultOf(stored) == Fault::kNoIndex) return stored;
  return store_failure_ = Error(Fault::kUnavailable, "its new fields cannot be mapped now: {}",
                                MessageOf(stored));
}

WriteResult WriteGroup::Add(const WriteOp& op) {
  if (op.kind == WriteOp::Kind::kStage) return {Stage(op)};
  const bool is_order_index = context_.schema->is_order_index();
  Change change{.id = op.id};
  (is_order_index ? change.merchant : change.routing) = op.merchant;
  const Found found = batch_->Find(change.merchant, change.id);
  WriteResult result;
  if (op.kind == WriteOp::Kind::kMark) {
    Mark(change, found);
  } else if (HasFence(*map_, target_.shard, target_.index) &&
             DestinationOf(*map_, *map_->move, target_.shard, is_order_index, op.merchant, op.id) !=
                 0) {
    result.status = HeldByFence();
  } else {
    result.status = Decide(op, change, found, result);
  }
  return result;
}

bool WriteGroup::IsHidden(const Batch::Current& current) const {
  return current.row.segment != nullptr &&
         IsHiddenByMove(*map_, target_.shard, target_.index, current.row);
}

absl::Status WriteGroup::Decide(const WriteOp& op, Change& change, const Found& found,
                                WriteResult& result) {
  using enum WriteResult::Outcome;
  const bool is_elsewhere = found && (found->presence == Presence::kMarker || IsHidden(*found));
  if (cold_bound_ && (!found || is_elsewhere))
    return Error(Fault::kStaleMap, "the order {} is not in the cold tier", Quoted(op.id));
  if (is_elsewhere && context_.schema->is_order_index()) {
    result.outcome = kArchived;
    return absl::OkStatus();
  }
  std::optional<Existing> existing;
  if (found && !is_elsewhere) existing = {found->stamp, found->presence == Presence::kTombstone};
  const bool is_live = existing && !existing->deleted;
  const bool is_delete = op.kind == WriteOp::Kind::kDelete;
  ASSIGN_OR_RETURN(const int64_t version, NextVersion(op, existing));
  old_source_.clear();
  if (is_live && (is_delete ? op.return_source : SourceEditor::NeedsOldSource(op, context_.policy)))
    batch_->ReadSource(*found, old_source_);

  if (is_delete) {
    // Even an order that is not here gets a tombstone, as its write may only be late.
    change.presence = Presence::kTombstone;
    result.outcome = is_live ? kDeleted : kNotFound;
    result.source = old_source_;
  } else {
    ASSIGN_OR_RETURN(const bool changed, editor_.Edit(op, old_source_, context_));
    if (op.return_source) result.source = editor_.source();
    if (!changed && existing) {
      result.outcome = kUnchanged;
      result.stamp = existing->stamp;
      return absl::OkStatus();
    }
    // Searches of later times do not look in the cold tier.
    if (cold_bound_ && editor_.document().time >= cold_bound_) {
      return AboutField(
          context_.schema->mapping().time_field,
          Error(Fault::kBadDocument, "the order is archived, so this must stay before {}",
                FormatTimestamp(*cold_bound_)));
    }
    result.outcome = is_live ? kUpdated : kCreated;
    change.source = editor_.source();
  }
  Append(change, version, found);
  result.stamp = change.stamp;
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

void WriteGroup::Mark(Change& change, const Found& found) {
  if (found && found->presence != Presence::kMarker && IsHidden(*found)) {
    change.presence = Presence::kMarker;
    Append(change, found->stamp.version, found);
  }
}

void WriteGroup::Append(Change& change, int64_t version, const Found& replaced) {
  change.stamp = {version, term_, next_seq_++};
  batch_->Add(change, change.presence == Presence::kOrder ? &editor_.document() : nullptr,
              replaced);
  record_.Add(target_.index, change);
}

}  // namespace ordex

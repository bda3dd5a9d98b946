#include "node/write_group.h"

#include "cluster/map_edits.h"
#include "node/write_rules.h"

namespace ordex {
namespace {

absl::StatusOr<IndexEntry> LatestEntry(const MapStore& maps, IndexId id) {
  const std::shared_ptr<const ClusterMap> map = maps.Current();
  const IndexEntry* index = map->FindIndex(id);
  if (index == nullptr) return Error(Fault::kNoIndex, "the index was deleted");
  return *index;
}

}  // namespace

absl::Status WriteGroup::Select(IndexId index, const WritePolicy& policy) {
  ASSIGN_OR_RETURN(IndexEntry entry, LatestEntry(maps_, index));
  ASSIGN_OR_RETURN(batch_, batches_.BatchFor(entry));
  index_ = index;
  const auto extend =
      [this](std::span<const FieldSpec> fields) -> absl::StatusOr<std::shared_ptr<const Schema>> {
    RETURN_IF_ERROR(store_failure_);
    const absl::Status stored =
        maps_.Update([&](ClusterMap& map) { return ExtendMapping(index_, fields, map); });
    if (!stored.ok() && FaultOf(stored) != Fault::kBadArgument &&
        FaultOf(stored) != Fault::kNoIndex) {
      return store_failure_ = Error(Fault::kUnavailable, "its new fields cannot be mapped now: {}",
                                    MessageOf(stored));
    }
    RETURN_IF_ERROR(stored);
    ASSIGN_OR_RETURN(const IndexEntry extended, LatestEntry(maps_, index_));
    return extended.schema;
  };
  context_ = {policy, std::move(entry.schema), extend};
  return absl::OkStatus();
}

WriteResult WriteGroup::Add(const WriteOp& op) {
  WriteResult result;
  result.status = Decide(op, result);
  return result;
}

absl::Status WriteGroup::Decide(const WriteOp& op, WriteResult& result) {
  using enum WriteResult::Outcome;
  Change change{.id = op.id, .deleted = op.kind == WriteOp::Kind::kDelete};
  (context_.schema->is_order_index() ? change.merchant : change.routing) = op.merchant;

  const std::optional<Batch::Current> current = batch_->Find(change.merchant, change.id);
  const bool is_live = current && !current->deleted;
  ASSIGN_OR_RETURN(
      const int64_t version,
      NextVersion(op, current ? std::optional<Existing>({current->stamp, current->deleted})
                              : std::nullopt));
  old_source_.clear();
  if (is_live &&
      (change.deleted ? op.return_source : SourceEditor::NeedsOldSource(op, context_.policy))) {
    batch_->ReadSource(*current, old_source_);
  }

  if (change.deleted) {
    // Even an order that is not here gets a tombstone, as its write may only be late.
    result.outcome = is_live ? kDeleted : kNotFound;
    result.source = old_source_;
  } else {
    ASSIGN_OR_RETURN(const bool changed, editor_.Edit(op, old_source_, context_));
    if (op.return_source) result.source = editor_.source();
    if (!changed && current) {
      result.outcome = kUnchanged;
      result.stamp = current->stamp;
      return absl::OkStatus();
    }
    result.outcome = is_live ? kUpdated : kCreated;
    change.source = editor_.source();
  }
  change.stamp = result.stamp = {version, term_, next_seq_++};
  batch_->Add(change, change.deleted ? nullptr : &editor_.document(), current);
  record_.Add(index_, change);
  return absl::OkStatus();
}

}  // namespace ordex

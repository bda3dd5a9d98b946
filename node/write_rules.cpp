#include "node/write_rules.h"

namespace ordex {
namespace {

absl::Status Conflict(const WriteOp& op, std::string_view cause) {
  return Error(Fault::kConflict, "[{}]: version conflict, {}", op.id, cause);
}

}  // namespace

absl::StatusOr<int64_t> NextVersion(const WriteOp& op, std::optional<Existing> existing,
                                    bool is_order) {
  using enum Precondition::Kind;
  const Precondition& wanted = op.precondition;
  const bool is_live = existing && !existing->deleted;
  const Stamp current = existing ? existing->stamp : Stamp();
  const bool needs_order = wanted.kind == kPresent || op.kind == WriteOp::Kind::kMergePatch ||
                           (op.kind == WriteOp::Kind::kUpdate && op.upsert.empty());
  if (needs_order && !is_live) return Error(Fault::kNoDocument, "[{}]: document missing", op.id);

  if (wanted.sets_version()) {
    const bool is_newer = wanted.number > current.version;
    // An equal version never revives an order: that would be the write before the delete, replayed.
    const bool may_repeat = wanted.kind == kVersionAtMost &&
                            (is_live || op.kind == WriteOp::Kind::kDelete || !is_order);
    if (!existing || is_newer || (may_repeat && wanted.number == current.version))
      return wanted.number;
    return Conflict(op,
                    fmt::format("current version [{}] is higher or equal to the one provided [{}]",
                                current.version, wanted.number));
  }
  if (wanted.kind == kAbsent && is_live) {
    return Conflict(op,
                    fmt::format("document already exists (current version [{}])", current.version));
  }
  if ((wanted.kind == kVersionIs || wanted.kind == kSeqIs) && !is_live)
    return Conflict(op, "there is no such document");
  if (wanted.kind == kVersionIs && current.version != wanted.number) {
    return Conflict(
        op, fmt::format("the current version is [{}], not [{}]", current.version, wanted.number));
  }
  if (wanted.kind == kSeqIs && (current.seq != wanted.number || current.term != wanted.term)) {
    return Conflict(
        op,
        fmt::format("required seqNo [{}], primary term [{}]. current document has seqNo [{}] and "
                    "primary term [{}]",
                    wanted.number, wanted.term, current.seq, current.term));
  }
  if (current.version == kHighest) return Conflict(op, "its version cannot go any higher");
  return current.version + 1;
}

}  // namespace ordex

#include "migration/live/copy_writer.h"

#include <algorithm>

#include "base/hash.h"

namespace ordex {

uint64_t DigestOf(const Json& json) {
  uint64_t digest = StableHash(json.text, static_cast<uint64_t>(json.type));
  for (const Json& inside : json)
    digest = json.is_object() ? digest + StableHash(inside.key, DigestOf(inside))
                              : StableHash("]", digest ^ DigestOf(inside));
  return digest;
}

void CopyWriter::Add(Action action, std::string_view source) {
  JsonWriter out(bulk_);
  out.BeginObject()
      .Key(action.is_deletion ? "delete" : "index")
      .BeginObject()
      .Key("_id")
      .String(action.entry.copy.id);
  if (!action.entry.copy.routing.empty()) out.Key("routing").String(action.entry.copy.routing);
  out.EndObject().EndObject();
  bulk_ += '\n';
  // In JSON a line break stands only where a space can.
  if (!action.is_deletion) std::ranges::replace_copy(source, std::back_inserter(bulk_), '\n', ' ');
  bulk_ += '\n';
  actions_.push_back(std::move(action));
}

absl::Status CopyWriter::Store(const DocumentKey& key, const Json& hit, int64_t sweep) {
  constexpr size_t kBulkBytes = size_t{16} << 20;
  const absl::StatusOr<std::string> source =
      hit["_source"].is_object() ? renames_.Apply(hit["_source"])
                                 : BadArgument("the source index does not keep _source");
  const absl::StatusOr<const Json*> document =
      source.ok() ? json_.ParseObject(*source) : source.status();
  if (!document.ok()) {
    on_reject_(key, MessageOf(document.status()));
    return absl::OkStatus();
  }
  Action action{
      key,
      {sweep, IntegerIn(hit["_seq_no"]), DigestOf(**document), target_.KeyOf(key, **document)}};
  ASSIGN_OR_RETURN(action.left_behind, ledger_.Find(key));
  if (action.left_behind && action.left_behind->copy == action.entry.copy)
    action.left_behind.reset();
  Add(std::move(action), *source);
  return bulk_.size() < kBulkBytes ? absl::OkStatus() : Flush();
}

absl::Status CopyWriter::DeleteCopy(const DocumentKey& key, const CopyLedger::Entry& entry) {
  ASSIGN_OR_RETURN(const CopyLedger::Owner owner, ledger_.OwnerOf(key, entry));
  if (owner == CopyLedger::Owner::kThisOne) Add({key, entry, true}, "");
  return absl::OkStatus();
}

absl::Status CopyWriter::Delete(const DocumentKey& key) {
  // The copy may be about to become another document's.
  if (!actions_.empty() && !actions_.back().is_deletion) RETURN_IF_ERROR(Flush());
  ASSIGN_OR_RETURN(const std::optional<CopyLedger::Entry> entry, ledger_.Find(key));
  if (!entry) return absl::OkStatus();
  ledger_.Forget(key);
  return DeleteCopy(key, *entry);
}

absl::Status CopyWriter::Settle(const Action& action, const Json& result) {
  const int64_t status = IntegerIn(result["status"]);
  const std::string_view cause = result["error"]["reason"].text;
  if (status == 429 || status >= 500 || (action.is_deletion && !cause.empty()))
    return Error(Fault::kUnavailable, "ordex did not take a write: {}", cause);
  if (!cause.empty()) {
    on_reject_(action.key, cause.substr(cause.starts_with("line ") ? cause.find(": ") + 2 : 0));
  } else if (action.is_deletion) {
    ledger_.NoteDeleted(action.entry.copy);
    ++deleted_count_;
  } else {
    ledger_.NoteStored(action.key, action.entry);
    ++stored_count_;
    if (action.left_behind) return DeleteCopy(action.key, *action.left_behind);
  }
  return absl::OkStatus();
}

absl::Status CopyWriter::Flush() {
  // The ledger is committed last, so that after a crash the writes are made again.
  while (!actions_.empty()) {
    const std::vector<Action> actions = std::exchange(actions_, {});
    const std::string target = fmt::format("/{}/_bulk", PercentEncode(target_.name));
    ASSIGN_OR_RETURN(const ParsedReply reply,
                     ParsedReply::Of(ordex_.Insist("POST", target, std::exchange(bulk_, {}))));
    if (reply["items"].size != actions.size())
      return Error(Fault::kUnavailable, "ordex did not answer for every write");
    auto action = actions.begin();
    for (const Json& item : reply["items"]) RETURN_IF_ERROR(Settle(*action++, *item.begin()));
  }
  return ledger_.Commit();
}

}  // namespace ordex

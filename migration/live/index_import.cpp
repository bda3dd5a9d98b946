#include "migration/live/index_import.h"

#include <future>

#include "base/hash.h"
#include "base/text.h"
#include "base/timestamp.h"

namespace ordex {
namespace {

constexpr size_t kDocumentsAtATime = 1000;

std::string DescribeSource(std::string_view uuid, const FieldRenames& renames) {
  std::string text(uuid);
  for (const auto& [old_path, new_path] : renames.new_by_old())
    text += fmt::format(" {}={}", new_path, old_path);
  return text;
}

}  // namespace

IndexImport::IndexImport(const Parts& parts, const Json& description)
    : parts_(parts),
      name_(description.key),
      uuid_(description["settings"]["index"]["uuid"].text),
      shard_count_(IntegerIn(description["settings"]["index"]["number_of_shards"])),
      ledger_(parts.store, parts.names, DescribeSource(uuid_, parts.renames), parts.target.uuid),
      writer_(parts.ordex, parts.target, parts.renames, ledger_,
              [this](const DocumentKey& key, std::string_view cause) { Report(key, cause); }) {}

void IndexImport::Report(const DocumentKey& key, std::string_view cause) {
  const std::string problem = fmt::format("{}/{}: {}", name_, key.id, cause);
  if (reported_.insert(StableHash(problem)).second) parts_.on_problem(problem);
}

absl::Status IndexImport::ReadShard(ShardPager pager, PageVisitor visit) {
  for (absl::StatusOr<ParsedReply> page = pager.Next();;) {
    RETURN_IF_ERROR(page.status());
    const int64_t after = pager.after();
    std::future<absl::StatusOr<ParsedReply>> next;
    if (!pager.done()) next = std::async(std::launch::async, [&pager] { return pager.Next(); });
    RETURN_IF_ERROR(visit((*page)["hits"]["hits"], after));
    parts_.on_progress((*page)["hits"]["hits"].size);
    if (!next.valid()) return absl::OkStatus();
    page = next.get();
  }
}

absl::Status IndexImport::CatchUp() {
  for (int64_t shard = 0; shard < shard_count_; ++shard) {
    ASSIGN_OR_RETURN(const int64_t position, ledger_.PositionOf(shard));
    RETURN_IF_ERROR(ReadShard({parts_.source, name_, shard, position, true},
                              [&](const Json& hits, int64_t after) {
                                for (const Json& hit : hits)
                                  RETURN_IF_ERROR(writer_.Store(DocumentKey::Of(hit), hit, sweep_));
                                if (after != position) ledger_.NotePosition(shard, after);
                                return writer_.Flush();
                              }));
  }
  return absl::OkStatus();
}

absl::Status IndexImport::Mark(const Json& hits) {
  for (const Json& hit : hits) {
    const DocumentKey key = DocumentKey::Of(hit);
    ASSIGN_OR_RETURN(const std::optional<CopyLedger::Entry> known, ledger_.Find(key));
    // An entry that this sweep leaves unmarked is asked about afterwards.
    CopyLedger::Entry entry = known.value_or(CopyLedger::Entry{.seq = -1});
    ASSIGN_OR_RETURN(const CopyLedger::Owner owner, ledger_.OwnerOf(key, entry));
    if (entry.seq == IntegerIn(hit["_seq_no"]) && owner != CopyLedger::Owner::kNobody)
      entry.sweep = sweep_;
    ledger_.Note(key, entry);
  }
  return ledger_.Commit();
}

absl::Status IndexImport::Reconcile(std::vector<DocumentKey> keys) {
  if (keys.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const ParsedReply reply, GetDocuments(parts_.source, name_, keys));
  // An index that has been made anew has not deleted anything.
  ASSIGN_OR_RETURN(const ParsedReply now,
                   ParsedReply::Of(parts_.source.Insist(
                       "GET", fmt::format("/{}/_settings", PercentEncode(name_)))));
  if (now[name_]["settings"]["index"]["uuid"].text != uuid_)
    return Error(Fault::kConflict, "the source index {} has been replaced", Quoted(name_));
  auto key = keys.begin();
  for (const Json& document : reply["docs"]) {
    // The same id under another routing value is another document.
    const bool is_there = document["found"].text == "true" && DocumentKey::Of(document) == *key;
    RETURN_IF_ERROR(is_there ? writer_.Store(*key, document, sweep_) : writer_.Delete(*key));
    ++key;
  }
  return writer_.Flush();
}

absl::Status IndexImport::Sweep() {
  sweep_ = std::max(NowMillis(), sweep_ + 1);
  for (int64_t shard = 0; shard < shard_count_; ++shard)
    RETURN_IF_ERROR(ReadShard({parts_.source, name_, shard, -1, false},
                              [this](const Json& hits, int64_t) { return Mark(hits); }));
  return ReconcileWhere(
      [this](const DocumentKey&, const CopyLedger::Entry& entry) { return entry.sweep != sweep_; });
}

absl::Status IndexImport::RestoreUnowned() {
  return ReconcileWhere(
      [this](const DocumentKey& key, const CopyLedger::Entry& entry) -> absl::StatusOr<bool> {
        ASSIGN_OR_RETURN(const CopyLedger::Owner owner, ledger_.OwnerOf(key, entry));
        return owner == CopyLedger::Owner::kNobody;
      });
}

absl::Status IndexImport::ReconcileWhere(
    absl::FunctionRef<absl::StatusOr<bool>(const DocumentKey&, const CopyLedger::Entry&)>
        is_wanted) {
  std::vector<DocumentKey> keys;
  RETURN_IF_ERROR(ledger_.ForEach([&](const DocumentKey& key, const CopyLedger::Entry& entry) {
    ASSIGN_OR_RETURN(const bool wanted, is_wanted(key, entry));
    if (wanted) keys.push_back(key);
    return keys.size() < kDocumentsAtATime ? absl::OkStatus() : Reconcile(std::exchange(keys, {}));
  }));
  return Reconcile(std::move(keys));
}

absl::Status IndexImport::Compare(std::span<const CopyLedger::Entry> entries, Verdict& verdict) {
  if (entries.empty()) return absl::OkStatus();
  std::vector<DocumentKey> keys;
  for (const CopyLedger::Entry& entry : entries) keys.push_back(entry.copy);
  ASSIGN_OR_RETURN(const ParsedReply reply, GetDocuments(parts_.ordex, parts_.target.name, keys));
  auto entry = entries.begin();
  for (const Json& document : reply["docs"]) {
    const uint64_t digest = document["found"].text == "true" ? DigestOf(document["_source"]) : 0;
    verdict.source_digest += entry->digest;
    verdict.target_digest += digest;
    verdict.equal_count += digest == entry->digest ? 1 : 0;
    if (digest != entry->digest)
      Report(entry->copy, "its copy has been changed or deleted in ordex since, and is left so");
    ++entry;
  }
  parts_.on_progress(entries.size());
  return absl::OkStatus();
}

absl::Status IndexImport::Check(Verdict& verdict) {
  ASSIGN_OR_RETURN(const ParsedReply counted,
                   ParsedReply::Of(parts_.source.Insist(
                       "GET", fmt::format("/{}/_count", PercentEncode(name_)))));
  verdict.source_count += IntegerIn(counted["count"]);
  std::vector<CopyLedger::Entry> entries;
  RETURN_IF_ERROR(ledger_.ForEach([&](const DocumentKey& key, const CopyLedger::Entry& entry) {
    // It was rejected, or its latest change was.
    if (entry.sweep != sweep_) return absl::OkStatus();
    ASSIGN_OR_RETURN(const CopyLedger::Owner owner, ledger_.OwnerOf(key, entry));
    if (owner == CopyLedger::Owner::kThisOne) {
      entries.push_back(entry);
    } else {
      Report(key, fmt::format("another document has been copied to the same id, {}",
                              Quoted(entry.copy.id)));
    }
    return entries.size() < kDocumentsAtATime ? absl::OkStatus()
                                              : Compare(std::exchange(entries, {}), verdict);
  }));
  return Compare(entries, verdict);
}

}  // namespace ordex

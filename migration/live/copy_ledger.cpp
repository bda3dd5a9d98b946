#include "migration/live/copy_ledger.h"

#include <algorithm>

#include "base/hash.h"
#include "base/text.h"

// docs/formats.md has the layout. An empty value stands for none.
namespace ordex {
namespace {

constexpr std::string_view kFormatVersion = "1";

std::string Encode(const DocumentKey& key) {
  return fmt::format("{} {}{}", key.routing.size(), key.routing, key.id);
}

template <typename Number>
Number TakeNumber(std::string_view& text) {
  const size_t space = std::min(text.find(' '), text.size());
  const Number number = ParseNumber<Number>(text.substr(0, space)).value_or(0);
  text.remove_prefix(std::min(space + 1, text.size()));
  return number;
}

DocumentKey DecodeKey(std::string_view text) {
  const auto size = TakeNumber<size_t>(text);
  return {std::string(text.substr(0, size)), std::string(text.substr(std::min(size, text.size())))};
}

CopyLedger::Entry DecodeEntry(std::string_view text) {
  return {TakeNumber<int64_t>(text), TakeNumber<int64_t>(text), TakeNumber<uint64_t>(text),
          DecodeKey(text)};
}

}  // namespace

absl::StatusOr<std::unique_ptr<KeyValueStore>> CopyLedger::OpenStore(const std::string& folder) {
  absl::StatusOr<std::unique_ptr<KeyValueStore>> opened = KeyValueStore::Open(folder, true);
  if (!opened.ok())
    return Error(FaultOf(opened.status()),
                 "cannot open the state, which another import may be using: {}",
                 MessageOf(opened.status()));
  std::unique_ptr<KeyValueStore> store = *std::move(opened);
  ASSIGN_OR_RETURN(const std::optional<std::string> version, store->Get("format"));
  if (version && *version != kFormatVersion)
    return Error(Fault::kDamaged, "{} was written by a newer version of ordex", folder);
  RETURN_IF_ERROR(store->Put("format", kFormatVersion));
  return store;
}

CopyLedger::CopyLedger(KeyValueStore& store, std::string_view names, std::string_view source,
                       std::string_view target)
    : store_(store),
      entries_(fmt::format("e{:016x}{:016x}", StableHash(names),
                           StableHash(source, StableHash(target)))),
      owners_(fmt::format("o{:016x}", StableHash(target))),
      positions_('p' + entries_.substr(1)) {}

absl::StatusOr<std::optional<CopyLedger::Entry>> CopyLedger::Find(const DocumentKey& key) const {
  ASSIGN_OR_RETURN(const std::optional<std::string> value, store_.Get(entries_ + Encode(key)));
  return value && !value->empty() ? std::optional(DecodeEntry(*value)) : std::nullopt;
}

absl::Status CopyLedger::ForEach(
    absl::FunctionRef<absl::Status(const DocumentKey&, const Entry&)> visit) const {
  // A key goes on with a digit.
  return store_.Scan(entries_, entries_ + ':', [&](std::string_view key, std::string_view value) {
    return value.empty() ? absl::OkStatus()
                         : visit(DecodeKey(key.substr(entries_.size())), DecodeEntry(value));
  });
}

absl::StatusOr<CopyLedger::Owner> CopyLedger::OwnerOf(const DocumentKey& key,
                                                      const Entry& entry) const {
  ASSIGN_OR_RETURN(const std::optional<std::string> owner,
                   store_.Get(owners_ + Encode(entry.copy)));
  if (!owner || owner->empty()) return Owner::kNobody;
  return *owner == entries_ + Encode(key) ? Owner::kThisOne : Owner::kAnother;
}

absl::Status CopyLedger::ForEachOrphan(
    std::span<const CopyLedger* const> current,
    absl::FunctionRef<absl::Status(const DocumentKey& copy)> visit) const {
  const std::string_view same_names = std::string_view(entries_).substr(0, owners_.size());
  return store_.Scan(owners_, owners_ + ':', [&](std::string_view key, std::string_view owner) {
    const bool is_orphan = owner.starts_with(same_names) &&
                           std::ranges::none_of(current, [owner](const CopyLedger* ledger) {
                             return owner.starts_with(ledger->entries_);
                           });
    return is_orphan ? visit(DecodeKey(key.substr(owners_.size()))) : absl::OkStatus();
  });
}

absl::StatusOr<int64_t> CopyLedger::PositionOf(int64_t shard) const {
  ASSIGN_OR_RETURN(const std::optional<std::string> value,
                   store_.Get(positions_ + std::to_string(shard)));
  return ParseNumber<int64_t>(value.value_or("")).value_or(-1);
}

void CopyLedger::Note(const DocumentKey& key, const Entry& entry) {
  pending_.emplace_back(entries_ + Encode(key), fmt::format("{} {} {} {}", entry.sweep, entry.seq,
                                                            entry.digest, Encode(entry.copy)));
}

void CopyLedger::NoteStored(const DocumentKey& key, const Entry& entry) {
  Note(key, entry);
  pending_.emplace_back(owners_ + Encode(entry.copy), entries_ + Encode(key));
}

void CopyLedger::NoteDeleted(const DocumentKey& copy) {
  pending_.emplace_back(owners_ + Encode(copy), "");
}

void CopyLedger::Forget(const DocumentKey& key) {
  pending_.emplace_back(entries_ + Encode(key), "");
}

void CopyLedger::NotePosition(int64_t shard, int64_t seq) {
  pending_.emplace_back(positions_ + std::to_string(shard), std::to_string(seq));
}

absl::Status CopyLedger::Commit() {
  if (pending_.empty()) return absl::OkStatus();
  const auto entries = std::exchange(pending_, {});
  return store_.PutAll({entries.begin(), entries.end()});
}

}  // namespace ordex

#include "node/shard_log.h"

#include "base/text.h"

namespace ordex {
namespace {

constexpr size_t kNumberDigits = 20;

}  // namespace

ShardLog::ShardLog(KeyValueStore& storage, ShardId shard) : storage_(storage), shard_(shard) {}

std::string ShardLog::KeyOf(Kind kind, uint64_t number) const {
  return fmt::format("shard/{:010}/{}/{:0{}}", shard_, static_cast<char>(kind), number,
                     kNumberDigits);
}

absl::Status ShardLog::Append(const LogRecord& record) {
  return storage_.Put(KeyOf(Kind::kRecord, record.after_seq + 1), record.bytes);
}

absl::Status ShardLog::Erase(const LogRecord& record) {
  return storage_.Erase(KeyOf(Kind::kRecord, record.after_seq + 1));
}

absl::Status ShardLog::Replay(int64_t after_seq,
                              absl::FunctionRef<absl::Status(std::string_view)> visit) const {
  return storage_.Scan(
      KeyOf(Kind::kRecord, after_seq + 1), KeyOf(Kind::kRecord, UINT64_MAX),
      [visit](std::string_view, std::string_view record) { return visit(record); });
}

absl::Status ShardLog::TrimThrough(LogPosition end) {
  RETURN_IF_ERROR(storage_.Put(KeyOf(Kind::kTrimmed, 0), fmt::format("{} {}", end.term, end.seq)));
  return storage_.EraseRange(KeyOf(Kind::kRecord, 0), KeyOf(Kind::kRecord, end.seq + 1));
}

absl::StatusOr<LogPosition> ShardLog::Trimmed() const {
  ASSIGN_OR_RETURN(const std::optional<std::string> stored, storage_.Get(KeyOf(Kind::kTrimmed, 0)));
  const std::string text = stored.value_or("0 0");
  const std::vector<std::string_view> numbers = Split(text, ' ');
  const std::optional<int64_t> term = ParseNumber<int64_t>(numbers.front());
  const std::optional<int64_t> seq = ParseNumber<int64_t>(numbers.back());
  if (!term || !seq)
    return Error(Fault::kDamaged, "the log of shard {} has a damaged position", shard_);
  return LogPosition{*term, *seq};
}

absl::Status ShardLog::PurgeThrough(int64_t seq) {
  RETURN_IF_ERROR(storage_.Compact());
  return storage_.Put(KeyOf(Kind::kPurged, 0), std::to_string(seq));
}

absl::StatusOr<int64_t> ShardLog::Purged() const {
  ASSIGN_OR_RETURN(const std::optional<std::string> stored, storage_.Get(KeyOf(Kind::kPurged, 0)));
  return ParseNumber<int64_t>(stored.value_or("")).value_or(0);
}

absl::Status ShardLog::Clear() {
  return storage_.EraseRange(KeyOf(Kind::kRecord, 0), KeyOf(Kind::kTrimmed, 1));
}

absl::StatusOr<std::map<IndexId, std::string>> ShardLog::LoadManifests() const {
  std::map<IndexId, std::string> manifests;
  RETURN_IF_ERROR(storage_.Scan(
      KeyOf(Kind::kManifest, 0), KeyOf(Kind::kManifest, UINT64_MAX),
      [&](std::string_view key, std::string_view manifest) {
        manifests[ParseNumber<IndexId>(key.substr(key.size() - kNumberDigits)).value_or(0)] =
            manifest;
        return absl::OkStatus();
      }));
  return manifests;
}

absl::Status ShardLog::SaveManifest(IndexId index, std::string_view manifest) {
  return storage_.Put(KeyOf(Kind::kManifest, index), manifest);
}

absl::Status ShardLog::EraseManifest(IndexId index) {
  return storage_.Erase(KeyOf(Kind::kManifest, index));
}

}  // namespace ordex

#include "base/key_value_store.h"

#include <rocksdb/db.h>

#include <array>

#include "base/files.h"
#include "base/log.h"

namespace ordex {
namespace {

absl::Status Convert(const rocksdb::Status& status, const std::string& path) {
  if (status.ok()) return absl::OkStatus();
  return Error(status.IsCorruption() ? Fault::kDamaged : Fault::kUnavailable, "{}: {}", path,
               status.ToString());
}

// In place of RocksDB's own log file, in whose writer Debian's build aborts once the disk is full.
class ErrorLog final : public rocksdb::Logger {
 public:
  ErrorLog() : Logger(rocksdb::ERROR_LEVEL) {}

  using Logger::Logv;
  void LogHeader(const char* /*format*/, va_list /*arguments*/) override {}
  void Logv(const char* format, va_list arguments) override {
    std::array<char, 500> line{};
    static_cast<void>(vsnprintf(line.data(), line.size(), format, arguments));
    LogLine(Severity::kError, line.data());
  }
};

}  // namespace

KeyValueStore::KeyValueStore(std::string path, rocksdb::DB* db) : path_(std::move(path)), db_(db) {}

KeyValueStore::~KeyValueStore() = default;

absl::StatusOr<std::unique_ptr<KeyValueStore>> KeyValueStore::Open(const std::string& path,
                                                                   bool create) {
  if (create) RETURN_IF_ERROR(CreateFolder(path));
  rocksdb::Options options;
  options.create_if_missing = create;
  // The default silently drops everything after a damaged record. Only a torn tail is innocent.
  options.wal_recovery_mode = rocksdb::WALRecoveryMode::kTolerateCorruptedTailRecords;
  // Nearly every value is a log record that is erased within seconds.
  options.compression = rocksdb::kNoCompression;
  // The larger this is, the more of them are erased before they would be written out again.
  options.write_buffer_size = size_t{128} << 20;
  // Waiting writers would spin for the length of a sync.
  options.enable_write_thread_adaptive_yield = false;
  options.allow_concurrent_memtable_write = false;
  options.allow_fallocate = false;
  options.info_log = std::make_shared<ErrorLog>();
  options.stats_dump_period_sec = 0;
  options.db_host_id.clear();
  rocksdb::DB* db = nullptr;
  RETURN_IF_ERROR(Convert(rocksdb::DB::Open(options, path, &db), path));
  return std::unique_ptr<KeyValueStore>(new KeyValueStore(path, db));
}

absl::StatusOr<std::optional<std::string>> KeyValueStore::Get(std::string_view key) const {
  std::string value;
  const rocksdb::Status status = db_->Get({}, key, &value);
  if (status.IsNotFound()) return std::nullopt;
  RETURN_IF_ERROR(Convert(status, path_));
  return value;
}

absl::Status KeyValueStore::Scan(std::string_view begin, std::string_view end,
                                 Visitor visit) const {
  const rocksdb::Slice upper_bound(end);
  rocksdb::ReadOptions options;
  options.iterate_upper_bound = &upper_bound;
  options.fill_cache = false;
  const std::unique_ptr<rocksdb::Iterator> at(db_->NewIterator(options));
  for (at->Seek(begin); at->Valid(); at->Next()) {
    RETURN_IF_ERROR(visit(at->key().ToStringView(), at->value().ToStringView()));
  }
  return Convert(at->status(), path_);
}

absl::Status KeyValueStore::Write(rocksdb::WriteBatch& batch) {
  rocksdb::WriteOptions options;
  options.sync = true;
  const rocksdb::Status status = db_->Write(options, &batch);
  has_failed_ = !status.ok();
  return Convert(status, path_);
}

absl::Status KeyValueStore::CheckWritable() {
  constexpr uint64_t kKeptFreeMebibytes = 64;
  if (const DiskSpace space = SpaceAt(path_);
      space.bytes != 0 && space.free_bytes < kKeptFreeMebibytes << 20)
    return Error(Fault::kUnavailable, "the disk is full: writes need {} MiB free",
                 kKeptFreeMebibytes);
  return CheckRecovered();
}

absl::Status KeyValueStore::CheckRecovered() {
  if (!has_failed_) return absl::OkStatus();
  // RocksDB takes changes again once there is space, but after any other error only when reopened.
  rocksdb::WriteBatch nothing;
  const absl::Status tried = Write(nothing);
  if (tried.ok()) return tried;
  return Error(Fault::kUnavailable, "the disk is full or has failed: {}", MessageOf(tried));
}

absl::Status KeyValueStore::Put(std::string_view key, std::string_view value) {
  return PutAll({{std::string(key), value}});
}

absl::Status KeyValueStore::PutAll(
    const std::vector<std::pair<std::string, std::string_view>>& entries) {
  rocksdb::WriteBatch batch;
  for (const auto& [key, value] : entries) RETURN_IF_ERROR(Convert(batch.Put(key, value), path_));
  return Write(batch);
}

absl::Status KeyValueStore::Apply(const Changes& changes) {
  rocksdb::WriteBatch batch;
  for (const auto& [key, value] : changes)
    RETURN_IF_ERROR(Convert(value ? batch.Put(key, *value) : batch.Delete(key), path_));
  return Write(batch);
}

absl::Status KeyValueStore::Erase(std::string_view key) {
  return Apply({{std::string(key), std::nullopt}});
}

absl::Status KeyValueStore::EraseRange(std::string_view begin, std::string_view end) {
  rocksdb::WriteBatch batch;
  RETURN_IF_ERROR(Convert(batch.DeleteRange(begin, end), path_));
  return Write(batch);
}

absl::Status KeyValueStore::Compact() {
  // Debian's RocksDB aborts at the second flush of a log that has failed.
  const std::lock_guard lock(compact_mutex_);
  RETURN_IF_ERROR(CheckRecovered());
  rocksdb::CompactRangeOptions options;
  options.bottommost_level_compaction = rocksdb::BottommostLevelCompaction::kForce;
  const rocksdb::Status status = db_->CompactRange(options, nullptr, nullptr);
  if (!status.ok()) has_failed_ = true;
  return Convert(status, path_);
}

}  // namespace ordex

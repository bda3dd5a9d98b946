#include "base/key_value_store.h"

#include <rocksdb/db.h>

#include "base/files.h"

namespace ordex {
namespace {

absl::Status Convert(const rocksdb::Status& status, const std::string& path) {
  if (status.ok()) return absl::OkStatus();
  return Error(status.IsCorruption() ? Fault::kDamaged : Fault::kUnavailable, "{}: {}", path,
               status.ToString());
}

rocksdb::WriteOptions Synced() {
  rocksdb::WriteOptions options;
  options.sync = true;
  return options;
}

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
  options.info_log_level = rocksdb::WARN_LEVEL;
  options.keep_log_file_num = 2;
  options.stats_dump_period_sec = 0;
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

absl::Status KeyValueStore::Put(std::string_view key, std::string_view value) {
  return Convert(db_->Put(Synced(), key, value), path_);
}

absl::Status KeyValueStore::PutAll(
    const std::vector<std::pair<std::string, std::string_view>>& entries) {
  rocksdb::WriteBatch batch;
  for (const auto& [key, value] : entries) RETURN_IF_ERROR(Convert(batch.Put(key, value), path_));
  return Convert(db_->Write(Synced(), &batch), path_);
}

absl::Status KeyValueStore::Apply(const Changes& changes) {
  rocksdb::WriteBatch batch;
  for (const auto& [key, value] : changes)
    RETURN_IF_ERROR(Convert(value ? batch.Put(key, *value) : batch.Delete(key), path_));
  return Convert(db_->Write(Synced(), &batch), path_);
}

absl::Status KeyValueStore::Erase(std::string_view key) {
  return Convert(db_->Delete(Synced(), key), path_);
}

absl::Status KeyValueStore::EraseRange(std::string_view begin, std::string_view end) {
  return Convert(db_->DeleteRange(Synced(), db_->DefaultColumnFamily(), begin, end), path_);
}

absl::Status KeyValueStore::Compact() {
  rocksdb::CompactRangeOptions options;
  options.bottommost_level_compaction = rocksdb::BottommostLevelCompaction::kForce;
  return Convert(db_->CompactRange(options, nullptr, nullptr), path_);
}

}  // namespace ordex

#pragma once

#include <absl/functional/function_ref.h>

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"

namespace rocksdb {
class DB;
class WriteBatch;
}  // namespace rocksdb

namespace ordex {

// An ordered store on RocksDB in which every change is synced before it returns. Threads that
// write at the same time share one sync. Thread-safe.
class KeyValueStore {
 public:
  // With `create` false, a missing store is an error and not a fresh start.
  [[nodiscard]] static absl::StatusOr<std::unique_ptr<KeyValueStore>> Open(const std::string& path,
                                                                           bool create);
  ~KeyValueStore();

  [[nodiscard]] absl::StatusOr<std::optional<std::string>> Get(std::string_view key) const;

  // Visits the keys in [begin, end) in order, and stops at the visitor's first error.
  using Visitor = absl::FunctionRef<absl::Status(std::string_view key, std::string_view value)>;
  [[nodiscard]] absl::Status Scan(std::string_view begin, std::string_view end,
                                  Visitor visit) const;

  // Fails with kUnavailable while the disk is nearly full or changes keep failing. A caller that
  // asks first can refuse a write cleanly, and leaves room to flush, restart and delete an index.
  [[nodiscard]] absl::Status CheckWritable();

  // After a failure the change may still show up on the next start.
  [[nodiscard]] absl::Status Put(std::string_view key, std::string_view value);
  // All of them or none, with one sync.
  [[nodiscard]] absl::Status PutAll(
      const std::vector<std::pair<std::string, std::string_view>>& entries);
  // The same, and erases the keys that have no value.
  using Changes = std::map<std::string, std::optional<std::string>, std::less<>>;
  [[nodiscard]] absl::Status Apply(const Changes& changes);
  [[nodiscard]] absl::Status Erase(std::string_view key);
  [[nodiscard]] absl::Status EraseRange(std::string_view begin, std::string_view end);

  // Gives back the disk and memory that erased values still take.
  [[nodiscard]] absl::Status Compact();

 private:
  KeyValueStore(std::string path, rocksdb::DB* db);
  absl::Status Write(rocksdb::WriteBatch& batch);
  absl::Status CheckRecovered();

  std::string path_;
  std::unique_ptr<rocksdb::DB> db_;
  std::mutex compact_mutex_;
  std::atomic<bool> has_failed_ = false;  // The last change.
};

}  // namespace ordex

#pragma once

#include <string>
#include <vector>

#include "base/files.h"
#include "base/json.h"
#include "index/store/segment_file.h"

namespace ordex {

// The orders of a server at one moment.
struct Backup {
  struct Part {
    std::string index;
    bool is_archived = false;
    uint64_t checksum = 0;  // Names its segment.
    uint64_t bytes = 0;
    uint64_t orders = 0;
    std::string dead_rows;
    std::string url;  // Where the server had it.
  };

  // From the reply to POST /v1/admin/backups.
  [[nodiscard]] static absl::StatusOr<Backup> Read(const Json& json);

  uint64_t number = 0;
  std::string taken_at;
  std::string installation;
  std::string settings;
  std::vector<Part> parts;
  uint64_t orders = 0;
  uint64_t bytes = 0;
};

// A folder of numbered backups, which share their segments. docs/formats.md has the layout.
class BackupFolder {
 public:
  // With `to_write` it is made if need be, and locked. Refuses a folder that has other files.
  [[nodiscard]] static absl::StatusOr<BackupFolder> Open(const std::string& path, bool to_write);

  // Ascending.
  [[nodiscard]] std::vector<uint64_t> Numbers() const;
  // 0 is the latest.
  [[nodiscard]] absl::StatusOr<Backup> Load(uint64_t number) const;
  // Reads the whole file, and fails with kDamaged unless it is intact.
  [[nodiscard]] absl::StatusOr<LiveSegment> OpenPart(const Backup::Part& part) const;

  [[nodiscard]] absl::StatusOr<File> CreatePart(const Backup::Part& part) const;
  // Makes `reply` the next backup, durably. Requires: its parts' files are synced.
  [[nodiscard]] absl::Status Add(std::string_view reply, const std::string& taken_at) const;
  // Removes all but the latest `count` backups, and the segments that none of those has.
  [[nodiscard]] absl::Status KeepLatest(size_t count) const;

 private:
  explicit BackupFolder(const std::string& path) : path_(path), segments_(path + "/segments") {}
  [[nodiscard]] std::string PathOf(uint64_t number) const;

  std::string path_;
  SegmentFolder segments_;
  std::optional<File> lock_;
};

}  // namespace ordex

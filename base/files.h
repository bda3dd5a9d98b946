#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/status.h"

namespace ordex {

// An open file. Every error names its path.
class File {
 public:
  // Replaces any file at `path`. Only the owner can read the new one.
  [[nodiscard]] static absl::StatusOr<File> Create(const std::string& path);
  // Fails with kNotFound if there is none.
  [[nodiscard]] static absl::StatusOr<File> Open(const std::string& path);
  // Creates it if need be.
  [[nodiscard]] static absl::StatusOr<File> OpenToAppend(const std::string& path);
  // Holds `path` against every other process until closed. Fails with kConflict if one has it.
  [[nodiscard]] static absl::StatusOr<File> Lock(const std::string& path);

  File(File&& other) noexcept : path_(std::move(other.path_)), fd_(std::exchange(other.fd_, -1)) {}
  File& operator=(File&& other) noexcept {
    std::swap(path_, other.path_);
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~File();

  [[nodiscard]] absl::Status Append(std::string_view bytes);
  [[nodiscard]] absl::Status Sync();
  // To its end. It may be a pipe.
  [[nodiscard]] absl::StatusOr<std::string> ReadAll() const;
  // The whole file, read-only. The view stays valid, even after the file is closed or removed,
  // for as long as the pointer is held.
  [[nodiscard]] absl::StatusOr<std::shared_ptr<const std::string_view>> Map() const;

 private:
  File(std::string path, int fd) : path_(std::move(path)), fd_(fd) {}
  static absl::StatusOr<File> OpenWith(const std::string& path, int flags);

  std::string path_;
  int fd_;
};

// Returns pages of a mapped file to the operating system's cache. Reading them again is fine.
void ReleasePages(std::string_view mapped);

[[nodiscard]] absl::StatusOr<std::string> ReadFile(const std::string& path);
// Without the byte order mark that some editors put first.
[[nodiscard]] absl::StatusOr<std::string> ReadTextFile(const std::string& path);
// After a power cut the file is either as it was or wholly new.
[[nodiscard]] absl::Status WriteFileDurably(const std::string& path, std::string_view bytes);
// Creates the folder and its missing parents, for the owner alone, so that they outlast a power
// cut.
[[nodiscard]] absl::Status CreateFolder(const std::string& path);
[[nodiscard]] absl::Status SyncFolder(const std::string& path);
struct DiskSpace {
  uint64_t free_bytes = 0;
  uint64_t bytes = 0;
};
// Of the disk that holds `path`. Zeros if it cannot be measured.
[[nodiscard]] DiskSpace SpaceAt(const std::string& path);
// Names, not paths. A missing folder has none.
[[nodiscard]] std::vector<std::string> ListFolder(const std::string& path);
// Removes a file or a whole folder that is no longer needed. A failure is logged.
void Discard(const std::string& path);

}  // namespace ordex

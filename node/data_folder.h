#pragma once

#include <memory>
#include <string>

#include "base/files.h"
#include "base/key_value_store.h"

namespace ordex {

// A data folder, held against other processes for as long as this lives.
class DataFolder {
 public:
  // Creates it if need be. Refuses a folder that is in use, that is of a newer format, that
  // another kind of process (`role`) made, or that has lost its log.
  [[nodiscard]] static absl::StatusOr<DataFolder> Open(const std::string& path,
                                                       std::string_view role);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] KeyValueStore& storage() const { return *storage_; }

 private:
  DataFolder(std::string path, File lock, std::unique_ptr<KeyValueStore> storage)
      : path_(std::move(path)), lock_(std::move(lock)), storage_(std::move(storage)) {}

  std::string path_;
  File lock_;
  std::unique_ptr<KeyValueStore> storage_;
};

}  // namespace ordex

#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

#include "base/files.h"

namespace ordex {

class TempFolder {
 public:
  TempFolder() : path_(std::filesystem::temp_directory_path() / "ordex-test-XXXXXX") {
    Require(mkdtemp(path_.data()) != nullptr, "a temporary folder can be made");
  }
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder() { Discard(path_); }

  [[nodiscard]] std::string operator/(std::string_view name) const {
    return fmt::format("{}/{}", path_, name);
  }

  // Returns the new file's path.
  [[nodiscard]] std::string Write(std::string_view name, std::string_view bytes) const {
    Require(WriteFileDurably(*this / name, bytes).ok(), "a test file can be written");
    return *this / name;
  }

 private:
  std::string path_;
};

}  // namespace ordex

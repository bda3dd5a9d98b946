#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/status.h"

struct gzFile_s;  // NOLINT(readability-identifier-naming)

namespace ordex {

// The bytes of a file or of standard input, unpacked if they are gzipped.
class InputFile {
 public:
  // "-" is standard input.
  [[nodiscard]] static absl::StatusOr<std::unique_ptr<InputFile>> Open(const std::string& path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  // The next bytes, valid until the next call. Empty at the end.
  [[nodiscard]] absl::StatusOr<std::string_view> Read();

  // From 0 to 1; negative if the size is not known.
  [[nodiscard]] double share_read() const;

 private:
  InputFile(gzFile_s* file, uint64_t size) : file_(file), size_(size) {}

  gzFile_s* file_;
  uint64_t size_;
  std::string buffer_;
};

}  // namespace ordex

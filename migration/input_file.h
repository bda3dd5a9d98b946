#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/status.h"

struct gzFile_s;  // NOLINT(readability-identifier-naming)

namespace ordex {

// The text of a file or of standard input, unpacked if it is gzipped, without a byte-order mark.
class InputFile {
 public:
  // "-" is standard input. Text in any `encoding` but UTF-8, the default, is turned into that.
  [[nodiscard]] static absl::StatusOr<std::unique_ptr<InputFile>> Open(const std::string& path,
                                                                       const std::string& encoding);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  // As messages call it.
  [[nodiscard]] const std::string& name() const { return name_; }
  // What the first Read() gives: 64 KiB, if there is that much.
  [[nodiscard]] std::string_view start() const { return start_; }
  // By its name, or else by how it starts.
  [[nodiscard]] bool is_json() const;

  // The next bytes, valid until the next call. Empty at the end.
  [[nodiscard]] absl::StatusOr<std::string_view> Read();

  // From 0 to 1; negative if the size is not known.
  [[nodiscard]] double share_read() const;

 private:
  InputFile() = default;
  absl::StatusOr<std::string_view> ReadBytes();
  absl::StatusOr<std::string_view> ReadText();

  std::string name_;
  gzFile_s* file_ = nullptr;
  uint64_t size_ = 0;
  std::string start_;
  bool has_started_ = false;
  std::string bytes_;

  std::string encoding_;
  void* converter_ = nullptr;
  std::string unconverted_;
  std::string text_;
  size_t line_count_ = 0;
};

// For text that is not UTF-8. Unless an encoding was given, the whole file is in doubt, and so this
// is kBadArgument and not kBadDocument.
[[nodiscard]] absl::Status NotUtf8(const std::string& encoding);

}  // namespace ordex

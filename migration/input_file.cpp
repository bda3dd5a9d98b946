#include "migration/input_file.h"

#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <filesystem>

#include "base/text.h"

namespace ordex {

absl::StatusOr<std::unique_ptr<InputFile>> InputFile::Open(const std::string& path) {
  std::error_code error;
  if (std::filesystem::is_directory(path, error)) return BadArgument("it is a folder");
  if (EqualsIgnoringCase(std::filesystem::path(path).extension().string(), ".csv")) {
    return BadArgument("CSV is not supported; use JSON Lines or a JSON array");
  }
  gzFile file = path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rbe");
  if (file == nullptr) return BadArgument("{}", std::generic_category().message(errno));
  const uint64_t size = std::filesystem::file_size(path, error);
  return std::unique_ptr<InputFile>(new InputFile(file, error ? 0 : size));
}

InputFile::~InputFile() { gzclose(file_); }

absl::StatusOr<std::string_view> InputFile::Read() {
  constexpr unsigned kChunkBytes = 1U << 16;
  buffer_.resize(kChunkBytes);
  const int size = gzread(file_, buffer_.data(), kChunkBytes);
  if (size > 0) return std::string_view(buffer_.data(), size);
  int code = Z_OK;
  const std::string_view message =
      gzerror(file_, &code);  // A file that is cut short shows only here.
  if (code == Z_OK) return std::string_view();
  return BadArgument("it cannot be read to its end:{}", message.substr(message.rfind(':') + 1));
}

double InputFile::share_read() const {
  return size_ == 0 ? -1 : static_cast<double>(gzoffset(file_)) / static_cast<double>(size_);
}

}  // namespace ordex

#include "migration/input_file.h"

#include <absl/strings/ascii.h>
#include <iconv.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>

#include "base/text.h"

namespace ordex {

absl::StatusOr<std::unique_ptr<InputFile>> InputFile::Open(const std::string& path,
                                                           const std::string& encoding) {
  std::error_code error;
  if (std::filesystem::is_directory(path, error)) return BadArgument("it is a folder");
  std::unique_ptr<InputFile> file(new InputFile());
  file->name_ = path == "-" ? "standard input" : path;
  file->encoding_ = encoding;
  if (!encoding.empty() && !EqualsIgnoringCase(encoding, "utf-8") &&
      !EqualsIgnoringCase(encoding, "utf8")) {
    iconv_t converter = iconv_open("UTF-8", encoding.c_str());
    if (reinterpret_cast<intptr_t>(converter) == -1)
      return BadArgument("--encoding {} is unknown; `iconv -l` lists the names", Quoted(encoding));
    file->converter_ = converter;
  }
  file->file_ = path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rbe");
  if (file->file_ == nullptr) return BadArgument("{}", std::generic_category().message(errno));
  const uint64_t size = std::filesystem::file_size(path, error);
  file->size_ = error ? 0 : size;
  ASSIGN_OR_RETURN(const std::string_view start, file->ReadText());
  if (start.starts_with("PK\x03\x04"))
    return BadArgument("it is a workbook or a zip archive; save it as CSV");
  if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF"))
    return BadArgument("it is UTF-16; give --encoding utf-16");
  file->start_ = start.substr(start.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
  return file;
}

InputFile::~InputFile() {
  gzclose(file_);
  if (converter_ != nullptr) iconv_close(converter_);
}

bool InputFile::is_json() const {
  std::filesystem::path name = absl::AsciiStrToLower(name_);
  if (name.extension() == ".gz") name = name.stem();
  if (name.extension() == ".csv" || name.extension() == ".tsv") return false;
  return name.extension().string().contains("json") || Trim(start_).find_first_of("{[") == 0;
}

absl::StatusOr<std::string_view> InputFile::Read() {
  if (!std::exchange(has_started_, true)) return std::string_view(start_);
  return ReadText();
}

absl::StatusOr<std::string_view> InputFile::ReadBytes() {
  constexpr unsigned kChunkBytes = 1U << 16;
  bytes_.resize(kChunkBytes);
  const int size = gzread(file_, bytes_.data(), kChunkBytes);
  if (size > 0) return std::string_view(bytes_.data(), size);
  int code = Z_OK;
  const std::string_view message =
      gzerror(file_, &code);  // A file that is cut short shows only here.
  if (code == Z_OK) return std::string_view();
  return BadArgument("it cannot be read to its end:{}", message.substr(message.rfind(':') + 1));
}

absl::StatusOr<std::string_view> InputFile::ReadText() {
  ASSIGN_OR_RETURN(const std::string_view bytes, ReadBytes());
  if (converter_ == nullptr) return bytes;
  unconverted_ += bytes;
  text_.resize(4 * unconverted_.size());
  char* from = unconverted_.data();
  char* to = text_.data();
  size_t left = unconverted_.size();
  size_t room = text_.size();
  // EINVAL is a character that the next bytes will finish.
  const bool is_bad = iconv(converter_, &from, &left, &to, &room) == static_cast<size_t>(-1) &&
                      (errno != EINVAL || bytes.empty());
  text_.resize(text_.size() - room);
  unconverted_.erase(0, unconverted_.size() - left);
  line_count_ += std::ranges::count(text_, '\n');
  if (is_bad)
    return BadArgument("line {}: it has bytes that are not {}; name its encoding with --encoding",
                       line_count_ + 1, encoding_);
  return std::string_view(text_);
}

double InputFile::share_read() const {
  return size_ == 0 ? -1 : static_cast<double>(gzoffset(file_)) / static_cast<double>(size_);
}

absl::Status NotUtf8(const std::string& encoding) {
  return Error(encoding.empty() ? Fault::kBadArgument : Fault::kBadDocument,
               "it has bytes that are not UTF-8; name its encoding, as in --encoding gb18030 or "
               "--encoding windows-1252");
}

}  // namespace ordex

#include "base/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <filesystem>

#include "base/log.h"
#include "base/text.h"
#include "base/thread_pool.h"

namespace ordex {
namespace {

absl::Status SystemError(std::string_view action, const std::string& path) {
  const int number = errno;
  return Error(number == ENOENT ? Fault::kNotFound : Fault::kUnavailable, "cannot {} {}: {}",
               action, path, std::generic_category().message(number));
}

std::string ParentOf(const std::string& path) {
  std::filesystem::path whole = std::filesystem::absolute(path).lexically_normal();
  if (!whole.has_filename()) whole = whole.parent_path();
  return whole.parent_path();
}

}  // namespace

absl::StatusOr<File> File::OpenWith(const std::string& path, int flags) {
  const int fd = open(path.c_str(), flags | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (fd < 0) return SystemError("open", path);
  return File(path, fd);
}

absl::StatusOr<File> File::Create(const std::string& path) {
  return OpenWith(path, O_WRONLY | O_CREAT | O_TRUNC);
}

absl::StatusOr<File> File::Open(const std::string& path) { return OpenWith(path, O_RDONLY); }

absl::StatusOr<File> File::OpenToAppend(const std::string& path) {
  return OpenWith(path, O_WRONLY | O_CREAT | O_APPEND);
}

absl::StatusOr<File> File::Lock(const std::string& path) {
  ASSIGN_OR_RETURN(File file, OpenWith(path, O_RDWR | O_CREAT));
  if (flock(file.fd_, LOCK_EX | LOCK_NB) == 0) return file;
  if (errno != EWOULDBLOCK) return SystemError("lock", path);
  return Error(Fault::kConflict, "another process holds {}", path);
}

File::~File() {
  if (fd_ >= 0) close(fd_);
}

absl::StatusOr<std::string> File::ReadAll() const {
  std::string bytes;
  std::array<char, 1 << 16> buffer{};
  for (ssize_t count = -1; count != 0;) {
    count = read(fd_, buffer.data(), buffer.size());
    if (count < 0 && errno != EINTR) return SystemError("read", path_);
    if (count > 0) bytes.append(buffer.data(), count);
  }
  return bytes;
}

absl::Status File::Append(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(fd_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return SystemError("write", path_);
    if (written > 0) bytes.remove_prefix(written);
  }
  return absl::OkStatus();
}

absl::Status File::Sync() {
  return fsync(fd_) == 0 ? absl::OkStatus() : SystemError("sync", path_);
}

absl::StatusOr<std::shared_ptr<const std::string_view>> File::Map() const {
  struct stat facts{};
  if (fstat(fd_, &facts) != 0) return SystemError("read", path_);
  const auto size = static_cast<size_t>(facts.st_size);
  if (size == 0) return std::make_shared<const std::string_view>();
  void* address = mmap(nullptr, size, PROT_READ, MAP_SHARED, fd_, 0);
  if (address == MAP_FAILED) return SystemError("map", path_);
  return std::shared_ptr<const std::string_view>(
      new std::string_view(static_cast<const char*>(address), size),
      [address, size](const std::string_view* view) {
        // Unmapping a large file that has been removed takes tens of milliseconds, and the last to
        // let go of it may be a thread that serves requests.
        static auto* const kUnmapper = new ThreadPool("ordex-unmap", 1);
        kUnmapper->Post([address, size] { munmap(address, size); });
        delete view;
      });
}

void ReleasePages(std::string_view mapped) {
  madvise(const_cast<char*>(mapped.data()), mapped.size(), MADV_DONTNEED);
}

absl::StatusOr<std::string> ReadFile(const std::string& path) {
  ASSIGN_OR_RETURN(const File file, File::Open(path));
  return file.ReadAll();
}

absl::Status WriteFileDurably(const std::string& path, std::string_view bytes) {
  const std::string draft = path + ".new";
  ASSIGN_OR_RETURN(File file, File::Create(draft));
  RETURN_IF_ERROR(file.Append(bytes));
  RETURN_IF_ERROR(file.Sync());
  if (rename(draft.c_str(), path.c_str()) != 0) return SystemError("replace", path);
  return SyncFolder(ParentOf(path));
}

absl::Status CreateFolder(const std::string& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) return absl::OkStatus();
  if (path.empty()) return BadArgument("the name of a folder cannot be empty");
  const std::string parent = ParentOf(path);
  RETURN_IF_ERROR(CreateFolder(parent));
  if (mkdir(path.c_str(), S_IRWXU) != 0 && errno != EEXIST) return SystemError("create", path);
  return SyncFolder(parent);
}

absl::Status SyncFolder(const std::string& path) {
  ASSIGN_OR_RETURN(File folder, File::Open(path));
  return folder.Sync();
}

std::vector<std::string> ListFolder(const std::string& path) {
  std::vector<std::string> names;
  std::error_code error;
  for (std::filesystem::directory_iterator at(path, error), end; !error && at != end;
       at.increment(error)) {
    names.push_back(at->path().filename());
  }
  return names;
}

void Discard(const std::string& path) {
  std::error_code error;
  std::filesystem::remove_all(path, error);
  if (error) Log(Severity::kWarning, "cannot remove {}: {}", path, error.message());
}

DiskSpace SpaceAt(const std::string& path) {
  std::error_code error;
  const std::filesystem::space_info space = std::filesystem::space(path, error);
  return error ? DiskSpace() : DiskSpace{space.available, space.capacity};
}

absl::StatusOr<std::string> ReadTextFile(const std::string& path) {
  ASSIGN_OR_RETURN(std::string text, ReadFile(path));
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  return text;
}

}  // namespace ordex

// Loaded into a server with LD_PRELOAD, this is the disk of tests/support/faulty_disk.h. It notes
// what each sync would have made durable, and fails or dies as that folder's files ask.
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <filesystem>
#include <format>
#include <fstream>
#include <mutex>
#include <regex>

namespace {

namespace fs = std::filesystem;

#define REAL(name) reinterpret_cast<decltype(&::name)>(dlsym(RTLD_NEXT, #name))

class Disk {
 public:
  Disk() {
    std::string pattern;
    std::ifstream(home_ + "/kill") >> events_left_ >> pattern;
    kill_at_.assign(pattern);
  }

  [[nodiscard]] bool Holds(const std::string& path) const { return path.starts_with(data_); }
  [[nodiscard]] bool Is(const char* state) const { return fs::exists(home_ + '/' + state); }

  // A place to die at.
  void Pass(std::string_view action, const std::string& path) {
    if (!Holds(path)) return;
    std::array<char, 16> thread{};
    pthread_getname_np(pthread_self(), thread.data(), thread.size());
    const std::string event =
        std::format("{}:{}:{}", thread.data(), action, path.substr(data_.size()));
    const std::lock_guard lock(mutex_);
    if (events_left_ <= 0 || !std::regex_search(event, kill_at_) || --events_left_ > 0) return;
    usleep(2000);  // Lets a reply get out, if one has been sent too early.
    kill(getpid(), SIGKILL);
  }

  int Sync(int fd, const std::string& path) {
    Pass("before-sync", path);
    {
      const std::lock_guard lock(mutex_);
      struct stat facts{};
      fstat(fd, &facts);
      const bool fails = REAL(unlink)((home_ + "/fail-sync").c_str()) == 0;
      if (S_ISREG(facts.st_mode)) {
        Keep(path, facts.st_ino);
        Note(std::format("{} {} {}", fails ? "lost" : "file", facts.st_ino, facts.st_size));
      } else if (!fails) {
        NoteFolder(path);
      }
      errno = EIO;
      if (fails) return -1;
    }
    Pass("after-sync", path);
    return 0;
  }

  // Runs a change to a folder, which no sync then sees half done.
  template <typename Change>
  int ChangeFolder(std::string_view action, const std::string& path, Change change) {
    if (!Holds(path)) return change();
    Pass(action, path);
    const std::lock_guard lock(mutex_);
    return change();
  }

  void Note(const std::string& line) const {
    const int journal = open((home_ + "/journal").c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
    if (REAL(write)(journal, (line + '\n').data(), line.size() + 1) < 0) abort();
    close(journal);
  }

 private:
  // A link keeps a file's bytes, and its number, after it is removed.
  void Keep(const std::string& path, ino_t inode) const {
    std::error_code has_one;
    fs::create_hard_link(path, std::format("{}/inodes/{}", home_, inode), has_one);
  }

  void NoteFolder(const std::string& path) const {
    std::string line = "folder " + path;
    std::error_code is_gone;
    for (const fs::directory_entry& entry : fs::directory_iterator(path, is_gone)) {
      struct stat facts{};
      if (stat(entry.path().c_str(), &facts) != 0) continue;
      if (S_ISREG(facts.st_mode)) Keep(entry.path(), facts.st_ino);
      line += std::format(" {} {}", entry.path().filename().string(),
                          S_ISREG(facts.st_mode) ? facts.st_ino : 0);
    }
    Note(line);
  }

  const std::string home_ = std::getenv("ORDEX_FAULTY_DISK");  // NOLINT(concurrency-mt-unsafe)
  const std::string data_ = home_ + "/disk";
  std::mutex mutex_;
  std::regex kill_at_;
  int events_left_ = 0;
};

Disk& TheDisk() {
  static Disk& disk = *new Disk;  // Threads may outlive the destructors of statics.
  return disk;
}

std::string PathOf(int fd) {
  std::error_code is_no_file;
  return fs::read_symlink(std::format("/proc/self/fd/{}", fd), is_no_file);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,bugprone-exception-escape): the C library declares
// them.
extern "C" {

int fsync(int fd) {
  const std::string path = PathOf(fd);
  return TheDisk().Holds(path) ? TheDisk().Sync(fd, path) : REAL(fsync)(fd);
}

int fdatasync(int fd) { return fsync(fd); }

ssize_t write(int fd, const void* bytes, size_t size) {
  static const auto real = REAL(write);
  const std::string path = PathOf(fd);
  if (!TheDisk().Holds(path)) return real(fd, bytes, size);
  TheDisk().Pass("write", path);
  if (!TheDisk().Is("full")) return real(fd, bytes, size);
  // What is left of the file's last block still takes bytes.
  constexpr size_t kBlock = 4096;
  const size_t room = (kBlock - (lseek(fd, 0, SEEK_END) % kBlock)) % kBlock;
  errno = ENOSPC;
  return room == 0 ? -1 : real(fd, bytes, std::min(room, size));
}

int rename(const char* from, const char* to) noexcept {
  return TheDisk().ChangeFolder("rename", to, [=] { return REAL(rename)(from, to); });
}

int unlink(const char* path) noexcept {
  return TheDisk().ChangeFolder("remove", path, [=] { return REAL(unlink)(path); });
}

int remove(const char* path) noexcept {
  return TheDisk().ChangeFolder("remove", path, [=] { return REAL(remove)(path); });
}

int statvfs(const char* path, struct statvfs* facts) noexcept {
  const int result = REAL(statvfs)(path, facts);
  if (TheDisk().Holds(path) && TheDisk().Is("looks-full")) facts->f_bavail = facts->f_bfree = 0;
  return result;
}
}
// NOLINTEND(readability-identifier-naming,bugprone-exception-escape)

#include "tests/support/faulty_disk.h"

#include <sys/stat.h>

#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>

namespace ordex {

namespace fs = std::filesystem;

FaultyDisk::FaultyDisk() {
  fs::create_directory(path());
  fs::create_directory(home_ / "inodes");
  std::ofstream(home_ / "journal").flush();
}

std::vector<std::string> FaultyDisk::environment() const {
  return {"LD_PRELOAD=" ORDEX_FAULTY_DISK, "ASAN_OPTIONS=verify_asan_link_order=0",
          "ORDEX_FAULTY_DISK=" + fs::path(path()).parent_path().string()};
}

void FaultyDisk::KillAt(int64_t count, std::string_view pattern) const {
  std::ofstream(home_ / "kill") << count << ' ' << pattern;
}

void FaultyDisk::Fill(bool shows) const {
  if (shows) std::ofstream(home_ / "looks-full").flush();
  std::ofstream(home_ / "full").flush();
}

void FaultyDisk::FailNextSync() const { std::ofstream(home_ / "fail-sync").flush(); }

bool FaultyDisk::has_failed_sync() const { return !fs::exists(home_ / "fail-sync"); }

void FaultyDisk::Mend() const {
  for (const char* state : {"full", "looks-full", "fail-sync"}) fs::remove(home_ / state);
}

void FaultyDisk::CutPower(Random& random) {
  ReadJournal();
  keeps_nothing_unsynced_ = random.OneIn(2);
  Salvage(path(), home_ / "salvaged", random);
  fs::remove_all(path());
  fs::rename(home_ / "salvaged", path());
  fs::remove_all(home_ / "inodes");
  fs::create_directory(home_ / "inodes");
  fs::resize_file(home_ / "journal", 0);
  synced_folders_.clear();
  synced_sizes_.clear();
  Settle(path());
}

void FaultyDisk::ReadJournal() {
  // After a failed sync Linux calls the pages clean, so no later sync writes them.
  std::set<uint64_t> lost;
  std::ifstream journal(home_ / "journal");
  for (std::string line; std::getline(journal, line) && !journal.eof();) {
    std::istringstream words(line);
    std::string kind;
    std::string name;
    uint64_t inode = 0;
    words >> kind;
    if (kind == "folder") {
      words >> name;
      Listing& listing = synced_folders_[name] = {};
      while (words >> name >> inode) listing[name] = inode;
    } else if (words >> inode && kind == "lost") {
      lost.insert(inode);
    } else if (!lost.contains(inode)) {
      words >> synced_sizes_[inode];
    }
  }
}

FaultyDisk::Listing FaultyDisk::List(const std::string& folder) const {
  Listing listing;
  for (const std::string& name : ListFolder(folder)) {
    const std::string entry = fs::path(folder) / name;
    struct stat facts{};
    Require(stat(entry.c_str(), &facts) == 0, entry);
    listing[name] = S_ISDIR(facts.st_mode) ? 0 : facts.st_ino;
    const std::string link = home_ / fmt::format("inodes/{}", facts.st_ino);
    if (listing[name] != 0 && !fs::exists(link)) fs::create_hard_link(entry, link);
  }
  return listing;
}

void FaultyDisk::Salvage(const std::string& from, const std::string& to, Random& random) {
  const auto is_lucky = [&] { return !keeps_nothing_unsynced_ && random.OneIn(2); };
  const Listing latest = List(from);
  Listing kept = synced_folders_[from];
  std::erase_if(kept,
                [&](const auto& entry) { return !latest.contains(entry.first) && is_lucky(); });
  for (const auto& [name, inode] : latest) {
    if (is_lucky()) kept[name] = inode;
  }
  fs::create_directory(to);
  for (const auto& [name, inode] : kept) {
    const fs::path copy = fs::path(to) / name;
    if (inode == 0) {
      Salvage(fs::path(from) / name, copy, random);
      continue;
    }
    fs::copy_file(home_ / fmt::format("inodes/{}", inode), copy);
    const uint64_t size = fs::file_size(copy);
    const uint64_t synced = std::min(size, synced_sizes_[inode]);
    fs::resize_file(copy, synced + (is_lucky() ? random.Bits() % (size - synced + 1) : 0));
  }
}

void FaultyDisk::Settle(const std::string& folder) {
  for (const auto& [name, inode] : synced_folders_[folder] = List(folder)) {
    if (inode == 0) {
      Settle(fs::path(folder) / name);
    } else {
      synced_sizes_[inode] = fs::file_size(fs::path(folder) / name);
    }
  }
}

}  // namespace ordex

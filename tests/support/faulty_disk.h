#pragma once

#include <map>
#include <string>
#include <vector>

#include "tests/support/random.h"
#include "tests/support/temp_folder.h"

namespace ordex {

// A disk for a real server process, which can fill up, fail a sync, and lose its power. The half
// that runs inside the server is tests/faulty_disk/preload.cpp.
class FaultyDisk {
 public:
  FaultyDisk();

  [[nodiscard]] std::string path() const { return home_ / "disk"; }
  // For the server.
  [[nodiscard]] std::vector<std::string> environment() const;

  // The next server dies at the `count`th event that matches. An event is THREAD:ACTION:PATH, and
  // the actions are write, before-sync, after-sync, rename and remove. 0 is never.
  void KillAt(int64_t count, std::string_view pattern) const;
  // Unless `shows`, writes fail while the disk still claims to have room.
  void Fill(bool shows) const;
  void FailNextSync() const;
  [[nodiscard]] bool has_failed_sync() const;
  void Mend() const;

  // Leaves what a power cut might: of each file what was synced and some of what followed, and of
  // each name in a folder either its last synced state or its latest. Requires: no server runs.
  void CutPower(Random& random);

 private:
  using Listing = std::map<std::string, uint64_t>;  // The inode of each name; 0 for a folder.

  void ReadJournal();
  // Copies what survives of the folder `from` to `to`.
  void Salvage(const std::string& from, const std::string& to, Random& random);
  // Takes all that is there as synced.
  void Settle(const std::string& folder);
  [[nodiscard]] Listing List(const std::string& folder) const;

  TempFolder home_;
  std::map<std::string, Listing> synced_folders_;
  std::map<uint64_t, uint64_t> synced_sizes_;  // By inode.
  bool keeps_nothing_unsynced_ = false;
};

}  // namespace ordex

#pragma once

#include <functional>

#include "base/json_client.h"
#include "migration/backup/backup_folder.h"

// Between a server and a folder of backups. Both block.
namespace ordex {

// Told how much is done, and of how much: bytes in a backup, and orders in a restore.
using BackupProgress = std::function<void(uint64_t done, uint64_t all)>;

struct TakenBackup {
  Backup backup;
  uint64_t copied_bytes = 0;
  std::string warning;
};

// Fetches only the segments of which the folder has no intact copy, and reads each back. After a
// failure the earlier backups are as they were, and the next call keeps what was fetched.
[[nodiscard]] absl::StatusOr<TakenBackup> TakeBackup(JsonClient& server, const BackupFolder& folder,
                                                     const BackupProgress& progress);

// Verifies every file before the server hears of it. Returns the server's last reply.
[[nodiscard]] absl::StatusOr<std::string> RestoreBackup(JsonClient& server,
                                                        const BackupFolder& folder,
                                                        const Backup& backup,
                                                        const BackupProgress& progress);

}  // namespace ordex

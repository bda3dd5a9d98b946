#include <set>

#include "base/text.h"
#include "cli/api_client.h"
#include "cli/commands.h"
#include "cli/progress_bar.h"
#include "cli/table.h"
#include "migration/backup/backup_transfer.h"

namespace ordex {
namespace {

JsonWriter& WriteMembers(const Backup& backup, JsonWriter& out) {
  out.Key("number").Integer(backup.number).Key("taken_at").String(backup.taken_at);
  return out.Key("orders").Integer(backup.orders).Key("bytes").Integer(backup.bytes);
}

// Skips the files in `intact`, and adds to it.
absl::Status Verify(const BackupFolder& folder, const Backup& backup, std::set<uint64_t>& intact) {
  for (const Backup::Part& part : backup.parts) {
    if (intact.contains(part.checksum)) continue;
    RETURN_IF_ERROR(folder.OpenPart(part).status());
    intact.insert(part.checksum);
  }
  return absl::OkStatus();
}

absl::Status ListBackups(const BackupFlags& flags, bool json) {
  ASSIGN_OR_RETURN(const BackupFolder folder, BackupFolder::Open(flags.folder, false));
  if (folder.Numbers().empty()) return folder.Load(0).status();
  std::set<uint64_t> intact;
  size_t damaged = 0;
  std::string list;
  JsonWriter out(list);
  out.BeginObject().Key("backups").BeginArray();
  for (const uint64_t number : folder.Numbers()) {
    const absl::StatusOr<Backup> backup = folder.Load(number);
    const absl::Status status =
        backup.ok() && flags.verify ? Verify(folder, *backup, intact) : backup.status();
    WriteMembers(backup.value_or(Backup{.number = number}), out.BeginObject());
    out.Key("state")
        .String(status.ok() ? (flags.verify ? "intact" : "not verified") : MessageOf(status))
        .EndObject();
    damaged += status.ok() ? 0 : 1;
  }
  out.EndArray().EndObject();
  JsonDocument document;
  ASSIGN_OR_RETURN(const Json* parsed, document.ParseObject(list));
  fmt::print("{}", json ? list + '\n'
                        : FormatTable((*parsed)["backups"],
                                      {"number", "taken_at", "orders", "bytes", "state"}, 400));
  return damaged == 0 ? absl::OkStatus()
                      : Error(Fault::kDamaged, "{} of them cannot be restored", damaged);
}

}  // namespace

absl::Status RunBackup(const BackupFlags& flags, bool json) {
  if (flags.list || flags.verify) return ListBackups(flags, json);
  ASSIGN_OR_RETURN(const auto client, ClientFromEnvironment());
  ASSIGN_OR_RETURN(const BackupFolder folder, BackupFolder::Open(flags.folder, true));
  const ProgressBar bar;
  const absl::StatusOr<TakenBackup> taken =
      TakeBackup(*client, folder, [&bar](uint64_t done, uint64_t all) {
        bar.Draw(static_cast<double>(done) / static_cast<double>(all), done / 1'000'000, "MB");
      });
  bar.Erase();
  RETURN_IF_ERROR(taken.status());
  if (json) {
    std::string line;
    JsonWriter out(line);
    WriteMembers(taken->backup, out.BeginObject())
        .Key("copied_bytes")
        .Integer(taken->copied_bytes)
        .EndObject();
    fmt::print("{}\n", line);
  } else {
    fmt::print(
        "Backup {} has {} orders in {:.1f} MB, of which {:.1f} MB had to be copied. It is "
        "verified.\n",
        taken->backup.number, taken->backup.orders, taken->backup.bytes / 1e6,
        taken->copied_bytes / 1e6);
  }
  // It is kept, as it is better than none, but must neither pass for whole nor push out one that
  // is.
  if (!taken->warning.empty()) return MakeError(Fault::kUnavailable, taken->warning);
  return flags.keep != 0 ? folder.KeepLatest(flags.keep) : absl::OkStatus();
}

absl::Status RunRestore(const BackupFlags& flags, bool json) {
  if (flags.abort) {
    return CallAndPrint("DELETE", "/v1/admin/restores", "", json,
                        [](const Json&) { fmt::print("The unfinished restore is undone.\n"); });
  }
  if (flags.folder.empty()) return BadArgument("name the folder of the backups");
  ASSIGN_OR_RETURN(const auto client, ClientFromEnvironment());
  ASSIGN_OR_RETURN(const BackupFolder folder, BackupFolder::Open(flags.folder, false));
  ASSIGN_OR_RETURN(const Backup backup, folder.Load(flags.number));
  const ProgressBar bar;
  const absl::StatusOr<std::string> reply =
      RestoreBackup(*client, folder, backup, [&bar](uint64_t done, uint64_t all) {
        bar.Draw(static_cast<double>(done) / static_cast<double>(all), done, "orders");
      });
  bar.Erase();
  RETURN_IF_ERROR(reply.status());
  fmt::print("{}\n", json ? *reply
                          : fmt::format("Restored {} orders from backup {}, of {}.", backup.orders,
                                        backup.number, Printable(backup.taken_at)));
  return absl::OkStatus();
}

}  // namespace ordex

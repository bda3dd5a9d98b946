#include "migration/backup/backup_transfer.h"

#include <absl/cleanup/cleanup.h>

#include <ranges>

#include "base/json_writer.h"
#include "base/timestamp.h"
#include "index/store/batch.h"
#include "migration/line_sender.h"

namespace ordex {
namespace {

absl::Status Fetch(JsonClient& server, const BackupFolder& folder, const Backup::Part& part,
                   const std::function<void(uint64_t)>& on_bytes) {
  ASSIGN_OR_RETURN(File file, folder.CreatePart(part));
  for (uint64_t offset = 0; offset < part.bytes;) {
    ASSIGN_OR_RETURN(const std::string piece,
                     server.Insist("GET", fmt::format("{}?offset={}", part.url, offset)));
    if (piece.empty()) break;
    RETURN_IF_ERROR(file.Append(piece));
    offset += piece.size();
    on_bytes(offset);
  }
  RETURN_IF_ERROR(file.Sync());
  const absl::Status read_back = folder.OpenPart(part).status();
  if (read_back.ok()) return read_back;
  return Error(Fault::kDamaged, "{}, just after it was fetched; run `ordex admin check`",
               MessageOf(read_back));
}

void WriteRow(const Change& row, bool is_archived, std::string& line) {
  const auto [source, ledger] = SplitStored(row.source);
  line.clear();
  JsonWriter out(line);
  out.BeginObject().Key("merchant").String(row.merchant.empty() ? row.routing : row.merchant);
  out.Key("id").String(row.id).Key("version").Integer(row.stamp.version);
  if (is_archived) out.Key("archived").Boolean(true);
  if (!ledger.empty()) out.Key("ledger").String(ledger);
  if (row.presence == Presence::kOrder) out.Key("order").Raw(source);
  out.EndObject();
}

absl::Status SendPart(const Backup::Part& part, const LiveSegment& live, LineSender& sender,
                      const std::function<void()>& on_order) {
  std::string buffer;
  std::string line;
  for (uint32_t row = 0; row < live.segment->row_count(); ++row) {
    // A marker says where an order was in the old cluster. The server makes its own.
    if (live.IsDead(row) || live.segment->PresenceOf(row) == Presence::kMarker) continue;
    WriteRow(ReadChange({live.segment.get(), row}, buffer), part.is_archived, line);
    RETURN_IF_ERROR(sender.Add(line, 0));
    if (row < live.segment->order_count()) on_order();
  }
  ReleasePages(live.segment->bytes());
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<TakenBackup> TakeBackup(JsonClient& server, const BackupFolder& folder,
                                       const BackupProgress& progress) {
  const std::string taken_at = FormatTimestamp(NowMillis());
  ASSIGN_OR_RETURN(const std::string reply, server.Insist("POST", "/v1/admin/backups"));
  JsonDocument json(kReplyLimits);
  ASSIGN_OR_RETURN(const Json* opened, json.ParseObject(reply));
  const absl::Cleanup close = [&] {
    // What cannot be closed now will expire.
    server.Call("DELETE", fmt::format("/v1/admin/backups/{}", (*opened)["id"].text))
        .Get()
        .IgnoreError();
  };
  ASSIGN_OR_RETURN(const Backup backup, Backup::Read(*opened));
  // Otherwise a server that has lost its disk would push the real backups out with empty ones.
  for (const uint64_t number : folder.Numbers()) {
    const absl::StatusOr<Backup> earlier = folder.Load(number);
    if (!earlier.ok()) continue;
    if (earlier->installation == backup.installation) break;
    return Error(
        Fault::kConflict,
        "the folder has the backups of another installation; give this one a folder of its own");
  }
  TakenBackup taken{.warning = std::string((*opened)["warning"].text)};
  uint64_t done = 0;
  for (const Backup::Part& part : backup.parts) {
    if (folder.OpenPart(part).ok()) {
      // Reading what is here already can take longer than the snapshot is kept idle.
      RETURN_IF_ERROR(
          server.Insist("GET", fmt::format("{}?offset={}", part.url, part.bytes)).status());
    } else {
      RETURN_IF_ERROR(Fetch(server, folder, part,
                            [&](uint64_t bytes) { progress(done + bytes, backup.bytes); }));
      taken.copied_bytes += part.bytes;
    }
    progress(done += part.bytes, backup.bytes);
  }
  RETURN_IF_ERROR(folder.Add(reply, taken_at));
  ASSIGN_OR_RETURN(taken.backup, folder.Load(0));
  return taken;
}

absl::StatusOr<std::string> RestoreBackup(JsonClient& server, const BackupFolder& folder,
                                          const Backup& backup, const BackupProgress& progress) {
  constexpr uint64_t kOrdersBetweenNews = 4096;
  std::vector<LiveSegment> segments;
  for (const Backup::Part& part : backup.parts) {
    ASSIGN_OR_RETURN(segments.emplace_back(), folder.OpenPart(part));
  }
  std::string members;
  JsonWriter out(members);
  out.Key("settings").String(backup.settings);
  ASSIGN_OR_RETURN(const std::string begun,
                   server.Insist("POST", "/v1/admin/restores", "{" + members + "}"));
  JsonDocument json;
  ASSIGN_OR_RETURN(const Json* restore, json.ParseObject(begun));
  const std::string url = fmt::format("/v1/admin/restores/{}", (*restore)["id"].text);

  uint64_t sent = 0;
  for (const auto& [part, live] : std::views::zip(backup.parts, segments)) {
    // That route takes all of a batch or none.
    LineSender sender(server, url + "/rows?index=" + PercentEncode(part.index), nullptr);
    RETURN_IF_ERROR(SendPart(part, live, sender, [&] {
      if (++sent % kOrdersBetweenNews == 0) progress(sent, backup.orders);
    }));
    RETURN_IF_ERROR(sender.Finish());
  }
  out.Key("orders").Integer(static_cast<int64_t>(backup.orders));
  return server.Insist("POST", url + "/finish", "{" + members + "}");
}

}  // namespace ordex

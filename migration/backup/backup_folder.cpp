#include "migration/backup/backup_folder.h"

#include <algorithm>
#include <cstring>

#include "base/crypto.h"
#include "base/hash.h"
#include "base/text.h"

namespace ordex {
namespace {

constexpr std::string_view kFormat = "ordex backup format 1\n";
constexpr std::string_view kPrefix = "backup-";
constexpr std::string_view kSuffix = ".json";

}  // namespace

absl::StatusOr<Backup> Backup::Read(const Json& json) {
  Backup backup{.installation = std::string(json["installation"].text),
                .settings = std::string(json["settings"].text)};
  for (const Json& segment : json["segments"]) {
    const auto checksum = ParseNumber<uint64_t>(segment["checksum"].text);
    const auto bytes = ParseNumber<uint64_t>(segment["bytes"].text);
    const auto orders = ParseNumber<uint64_t>(segment["orders"].text);
    const std::optional<std::string> dead_rows = DecodeBase64(segment["dead_rows"].text);
    if (!checksum || !bytes || !orders || !dead_rows)
      return Error(Fault::kDamaged, "the backup's list of segments cannot be read");
    backup.parts.emplace_back(std::string(segment["index"].text),
                              segment["archived"].text == "true", *checksum, *bytes, *orders,
                              *dead_rows, std::string(segment["url"].text));
    backup.orders += *orders;
    backup.bytes += *bytes;
  }
  return backup;
}

absl::StatusOr<BackupFolder> BackupFolder::Open(const std::string& path, bool to_write) {
  const absl::StatusOr<std::string> format = ReadFile(path + "/FORMAT");
  const auto is_left_by_others = [](const std::string& name) {
    return name != "lost+found" && !name.starts_with("FORMAT");
  };
  if (!format.ok()) {
    if (FaultOf(format.status()) != Fault::kNotFound) return format.status();
    if (!to_write) return Error(Fault::kNotFound, "{} has no backup", path);
    if (std::ranges::any_of(ListFolder(path), is_left_by_others))
      return BadArgument("{} has other files; give backups a folder of their own", path);
    RETURN_IF_ERROR(CreateFolder(path));
    RETURN_IF_ERROR(WriteFileDurably(path + "/FORMAT", kFormat));
  } else if (*format != kFormat) {
    return BadArgument("{} holds {}, but this command reads {}", path, Quoted(Trim(*format)),
                       Quoted(Trim(kFormat)));
  }
  BackupFolder folder(path);
  if (!to_write) return folder;
  absl::StatusOr<File> lock = File::Lock(path + "/LOCK");
  if (!lock.ok() && FaultOf(lock.status()) == Fault::kConflict)
    return Error(Fault::kConflict, "another backup is being written to {}", path);
  ASSIGN_OR_RETURN(folder.lock_, std::move(lock));
  RETURN_IF_ERROR(CreateFolder(folder.segments_.path()));
  return folder;
}

std::string BackupFolder::PathOf(uint64_t number) const {
  return fmt::format("{}/{}{}{}", path_, kPrefix, number, kSuffix);
}

std::vector<uint64_t> BackupFolder::Numbers() const {
  std::vector<uint64_t> numbers;
  for (const std::string_view name : ListFolder(path_)) {
    if (!name.starts_with(kPrefix) || !name.ends_with(kSuffix)) continue;
    const std::string_view digits =
        name.substr(kPrefix.size(), name.size() - kPrefix.size() - kSuffix.size());
    if (const auto number = ParseNumber<uint64_t>(digits)) numbers.push_back(*number);
  }
  std::ranges::sort(numbers);
  return numbers;
}

absl::StatusOr<Backup> BackupFolder::Load(uint64_t number) const {
  const std::vector<uint64_t> numbers = Numbers();
  if (numbers.empty()) return Error(Fault::kNotFound, "{} has no finished backup", path_);
  if (number == 0) number = numbers.back();
  if (!std::ranges::contains(numbers, number))
    return Error(Fault::kNotFound, "{} has no backup {}", path_, number);
  ASSIGN_OR_RETURN(const std::string text, ReadFile(PathOf(number)));
  JsonDocument json(kReplyLimits);
  const absl::StatusOr<const Json*> file = json.ParseObject(text);
  if (!file.ok() || (**file)["checksum"].text != std::to_string(StableHash((**file)["backup"].raw)))
    return Error(Fault::kDamaged, "{} is damaged: its checksum does not match", PathOf(number));
  ASSIGN_OR_RETURN(Backup backup, Backup::Read((**file)["backup"]));
  backup.number = number;
  backup.taken_at = (**file)["taken_at"].text;
  return backup;
}

absl::StatusOr<LiveSegment> BackupFolder::OpenPart(const Backup::Part& part) const {
  ASSIGN_OR_RETURN(const LiveSegment live, segments_.Open(part.checksum, part.checksum));
  RowBits dead(part.dead_rows.size() / sizeof(uint64_t));
  if (dead.empty()) return live;
  if (dead.size() != (live.segment->row_count() + 63) / 64)
    return Error(Fault::kDamaged, "{} is not the segment that the backup lists",
                 segments_.PathOf(part.checksum));
  std::memcpy(dead.data(), part.dead_rows.data(), std::span(dead).size_bytes());
  return live.Without(dead);
}

absl::StatusOr<File> BackupFolder::CreatePart(const Backup::Part& part) const {
  return File::Create(segments_.PathOf(part.checksum));
}

absl::Status BackupFolder::Add(std::string_view reply, const std::string& taken_at) const {
  RETURN_IF_ERROR(SyncFolder(segments_.path()));
  const std::vector<uint64_t> numbers = Numbers();
  return WriteFileDurably(PathOf(numbers.empty() ? 1 : numbers.back() + 1),
                          fmt::format(R"({{"taken_at":"{}","checksum":"{}","backup":{}}})",
                                      taken_at, StableHash(reply), reply));
}

absl::Status BackupFolder::KeepLatest(size_t count) const {
  const std::vector<uint64_t> numbers = Numbers();
  const size_t old_count = numbers.size() - std::min(count, numbers.size());
  std::vector<LiveSegment> kept;
  for (const uint64_t number : std::span(numbers).subspan(old_count)) {
    ASSIGN_OR_RETURN(const Backup backup, Load(number));
    for (const Backup::Part& part : backup.parts) kept.push_back({.file_number = part.checksum});
  }
  for (const uint64_t number : std::span(numbers).first(old_count)) Discard(PathOf(number));
  RETURN_IF_ERROR(SyncFolder(path_));  // So that no list outlives its segments.
  segments_.RemoveAllBut(kept);
  return absl::OkStatus();
}

}  // namespace ordex

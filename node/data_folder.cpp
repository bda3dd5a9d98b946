#include "node/data_folder.h"

#include <algorithm>

#include "base/text.h"

namespace ordex {
namespace {

constexpr int kFormatVersion = 1;

// Whether the folder has been set up already.
absl::StatusOr<bool> CheckFormat(const std::string& path, const std::string& expected) {
  const absl::StatusOr<std::string> found = ReadFile(path + "/FORMAT");
  if (found.ok()) {
    if (*found == expected) return true;
    return BadArgument("{} holds {}, but this command reads {}", path, Quoted(Trim(*found)),
                       Quoted(Trim(expected)));
  }
  if (FaultOf(found.status()) != Fault::kNotFound) return found.status();
  // Starting afresh here would sweep those segments away as leftovers.
  if (std::ranges::any_of(ListFolder(path),
                          [](const std::string& name) { return name.starts_with("shard-"); })) {
    return Error(Fault::kDamaged, "{} has shards but no FORMAT file", path);
  }
  return false;
}

}  // namespace

absl::StatusOr<DataFolder> DataFolder::Open(const std::string& path, std::string_view role) {
  const std::string format = fmt::format("ordex {} format {}\n", role, kFormatVersion);
  RETURN_IF_ERROR(CreateFolder(path));
  RETURN_IF_ERROR(CheckFormat(path, format).status());  // Before anything in it is touched.
  absl::StatusOr<File> lock = File::Lock(path + "/LOCK");
  if (!lock.ok() && FaultOf(lock.status()) == Fault::kConflict) {
    return Error(Fault::kConflict, "the data folder {} is in use by another ordex process", path);
  }
  RETURN_IF_ERROR(lock.status());
  ASSIGN_OR_RETURN(const bool is_set_up, CheckFormat(path, format));
  ASSIGN_OR_RETURN(auto storage, KeyValueStore::Open(path + "/log", !is_set_up));
  if (!is_set_up) RETURN_IF_ERROR(WriteFileDurably(path + "/FORMAT", format));
  return DataFolder(path, *std::move(lock), std::move(storage));
}

}  // namespace ordex

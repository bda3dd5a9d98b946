#include "node/membership.h"

#include "base/crypto.h"
#include "cluster/map_edits.h"

namespace ordex {
namespace {

// The stored value, which is `first` if there was none.
absl::StatusOr<std::string> Remember(KeyValueStore& storage, std::string_view key,
                                     const std::string& first) {
  ASSIGN_OR_RETURN(const std::optional<std::string> stored, storage.Get(key));
  if (!stored) RETURN_IF_ERROR(storage.Put(key, first));
  return stored.value_or(first);
}

}  // namespace

absl::StatusOr<Membership> Membership::Open(KeyValueStore& storage, std::string name,
                                            std::string cluster, std::string zone) {
  RETURN_IF_ERROR(AboutField("--cluster", CheckGroupName(cluster)));
  if (!zone.empty()) RETURN_IF_ERROR(AboutField("--zone", CheckGroupName(zone)));
  const std::string role = fmt::format("the node {} of the cluster {}", name, cluster);
  ASSIGN_OR_RETURN(const std::string owner, Remember(storage, "member/role", role));
  if (owner != role)
    return BadArgument("this data folder belongs to {}; give {} an empty one", owner, role);
  ASSIGN_OR_RETURN(std::string folder_id, Remember(storage, "member/folder", RandomHex(6)));
  return Membership(storage, std::move(name),
                    {std::move(cluster), std::move(zone), std::move(folder_id)});
}

absl::Status Membership::Register(MapStore& maps) const {
  const std::string installation = maps.Current()->id;
  if (installation.empty()) return Error(Fault::kUnavailable, "the map has not been read yet");
  ASSIGN_OR_RETURN(const std::string known,
                   Remember(*storage_, "member/installation", installation));
  if (known != installation) {
    return BadArgument(
        "this data folder belongs to another installation than the one in that etcd; "
        "check --etcd, and if etcd has lost its data, restore that and keep this folder");
  }
  return Reclassify(maps.Update([this](ClusterMap& map) {
    NodeEntry& entry = map.nodes[name_];
    entry = {entry_.cluster, entry_.zone, entry_.folder_id, entry.drained};
    return absl::OkStatus();
  }),
                    Fault::kUnavailable);
}

}  // namespace ordex

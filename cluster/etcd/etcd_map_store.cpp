#include "cluster/etcd/etcd_map_store.h"

#include <thread>

#include "base/crypto.h"
#include "base/log.h"

namespace ordex {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view kMapKey = "/ordex/map";
constexpr size_t kMaxMapBytes = 1'400'000;  // etcd takes 1.5 MiB a request.
constexpr auto kUpdatePatience = 5s;

}  // namespace

EtcdMapStore::EtcdMapStore(EtcdClient& etcd)
    : etcd_(etcd), watcher_("ordex-watch", 5ms, [this] { Watch(); }) {}

absl::StatusOr<EtcdClient::Entry> EtcdMapStore::Read(ClusterMap& map) {
  const std::shared_ptr<const ClusterMap> known = Current();
  ASSIGN_OR_RETURN(EtcdClient::Entry entry, etcd_.Get(kMapKey));
  if (entry.mod_revision != 0) {
    ASSIGN_OR_RETURN(map, DecodeMap(entry.value, *known));
    if (!Adopt(map).ok())
      return Error(Fault::kDamaged,
                   "etcd holds another installation's map; if it has lost its data, restore that");
  }
  // Building on an older map could promote a copy that has missed writes.
  if (map.version < known->version) {
    return Error(Fault::kDamaged,
                 "etcd has lost its data: its map is of version {}, and this process has seen {}",
                 map.version, known->version);
  }
  return entry;
}

absl::Status EtcdMapStore::Refresh() {
  ClusterMap map;
  return Read(map).status();
}

absl::Status EtcdMapStore::Update(const Edit& edit) {
  const auto deadline = std::chrono::steady_clock::now() + kUpdatePatience;
  const std::unique_lock lock(update_mutex_, kUpdatePatience);
  while (lock.owns_lock() && std::chrono::steady_clock::now() < deadline) {
    ClusterMap map;
    ASSIGN_OR_RETURN(const EtcdClient::Entry entry, Read(map));
    if (map.version++ == 0) map.id = RandomHex(8);
    RETURN_IF_ERROR(edit(map));
    const std::string bytes = EncodeMap(map);
    // Shrinking is always allowed, and so is a little growth, so that failover outlasts the limit.
    if (bytes.size() > kMaxMapBytes && bytes.size() > entry.value.size() + 64) {
      return BadArgument("the cluster map would pass its limit of {} bytes; remove keys or indexes",
                         kMaxMapBytes);
    }
    ASSIGN_OR_RETURN(const bool stored, etcd_.Replace(kMapKey, entry.mod_revision, bytes));
    if (stored) return Adopt(std::move(map));
  }
  return Error(Fault::kUnavailable, "etcd is too slow, or the map changes too often");
}

absl::Status EtcdMapStore::health() const {
  const std::shared_ptr<const absl::Status> last = health_.Get();
  return last != nullptr ? *last : absl::OkStatus();
}

void EtcdMapStore::Watch() {
  ClusterMap map;
  const absl::StatusOr<EtcdClient::Entry> entry = Read(map);
  const absl::Status before = health();
  if (entry.ok() != before.ok() || (!entry.ok() && FaultOf(entry.status()) != FaultOf(before))) {
    Log(entry.ok() ? Severity::kInfo : Severity::kWarning, "{}",
        entry.ok() ? "etcd is available" : MessageOf(entry.status()));
  }
  health_.Set(std::make_shared<absl::Status>(entry.status()));
  if (!entry.ok()) {
    std::this_thread::sleep_for(200ms);
  } else if (entry->mod_revision == 0) {
    Update([](ClusterMap&) { return absl::OkStatus(); }).IgnoreError();
  } else {
    etcd_.AwaitChange(kMapKey, entry->store_revision, 2s);
  }
}

}  // namespace ordex

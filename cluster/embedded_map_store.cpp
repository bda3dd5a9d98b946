#include "cluster/embedded_map_store.h"

namespace ordex {
namespace {

constexpr std::string_view kMapKey = "map";

}  // namespace

absl::StatusOr<std::unique_ptr<EmbeddedMapStore>> EmbeddedMapStore::Open(KeyValueStore& storage) {
  ASSIGN_OR_RETURN(const std::optional<std::string> bytes, storage.Get(kMapKey));
  ClusterMap map;
  if (bytes) {
    ASSIGN_OR_RETURN(map, DecodeMap(*bytes, {}));
  }
  std::unique_ptr<EmbeddedMapStore> store(new EmbeddedMapStore(storage));
  RETURN_IF_ERROR(store->Adopt(std::move(map)));
  return store;
}

absl::Status EmbeddedMapStore::Update(const Edit& edit) {
  const std::lock_guard lock(mutex_);
  ClusterMap next = *Current();
  ++next.version;
  RETURN_IF_ERROR(edit(next));
  RETURN_IF_ERROR(storage_.Put(kMapKey, EncodeMap(next)));
  return Adopt(std::move(next));
}

}  // namespace ordex

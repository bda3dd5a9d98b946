#pragma once

#include <string>

#include "base/key_value_store.h"
#include "cluster/map_store.h"

namespace ordex {

// Ties a data folder to one node of one cluster of one installation, so that an empty or foreign
// folder is never taken for a copy that it is not.
class Membership {
 public:
  // Gives a new folder its id. Refuses one that was another node's or another cluster's.
  [[nodiscard]] static absl::StatusOr<Membership> Open(KeyValueStore& storage, std::string name,
                                                       std::string cluster, std::string zone);

  [[nodiscard]] Copy self() const { return {name_, entry_.folder_id}; }

  // Enters the node in the map. Fails with kBadArgument, for good, if the folder belongs to another
  // installation; any other failure is worth a retry.
  [[nodiscard]] absl::Status Register(MapStore& maps) const;

 private:
  Membership(KeyValueStore& storage, std::string name, NodeEntry entry)
      : storage_(&storage), name_(std::move(name)), entry_(std::move(entry)) {}

  KeyValueStore* storage_;
  std::string name_;
  NodeEntry entry_;
};

}  // namespace ordex

#pragma once

#include <memory>
#include <mutex>

#include "base/key_value_store.h"
#include "cluster/map_store.h"

namespace ordex {

// The map of `ordex serve`, kept beside its write log.
class EmbeddedMapStore final : public MapStore {
 public:
  // A new store has an empty map, of version 0. `storage` must outlive the result.
  [[nodiscard]] static absl::StatusOr<std::unique_ptr<EmbeddedMapStore>> Open(
      KeyValueStore& storage);

  [[nodiscard]] absl::Status Update(const Edit& edit) override;
  [[nodiscard]] absl::Status Refresh() override {
    return absl::OkStatus();
  }  // Nobody else changes it.

 private:
  explicit EmbeddedMapStore(KeyValueStore& storage) : storage_(storage) {}

  KeyValueStore& storage_;
  std::mutex mutex_;  // Held for a whole Update().
};

}  // namespace ordex

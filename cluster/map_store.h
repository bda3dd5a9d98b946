#pragma once

#include <functional>
#include <memory>

#include "base/published.h"
#include "cluster/cluster_map.h"

namespace ordex {

// Keeps the cluster map. Thread-safe.
class MapStore {
 public:
  // Changes a copy of the latest map. It may run more than once, each time on a fresh copy.
  using Edit = std::function<absl::Status(ClusterMap&)>;

  virtual ~MapStore() = default;

  // The latest version that this process has seen. Never waits.
  [[nodiscard]] std::shared_ptr<const ClusterMap> Current() const { return current_.Get(); }

  // Stores the edited map durably as the next version, unless the edit fails. Blocks. Afterwards
  // Current() is at least that version.
  [[nodiscard]] virtual absl::Status Update(const Edit& edit) = 0;

 protected:
  void Publish(ClusterMap map) { current_.Set(std::make_shared<const ClusterMap>(std::move(map))); }

 private:
  Published<ClusterMap> current_;
};

}  // namespace ordex

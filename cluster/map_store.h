#pragma once

#include <functional>
#include <memory>
#include <mutex>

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

  // Brings Current() up to date. Blocks.
  [[nodiscard]] virtual absl::Status Refresh() = 0;

  // Why the store could not be read when that was last tried. Never waits.
  [[nodiscard]] virtual absl::Status health() const { return absl::OkStatus(); }

  // Takes a version that another process has read from the store, if it is newer. This keeps a
  // process that is cut off from the store up to date. Refuses another installation's map.
  [[nodiscard]] absl::Status Adopt(ClusterMap map) {
    const std::lock_guard lock(adopt_mutex_);
    const std::shared_ptr<const ClusterMap> known = Current();
    if (known->version > 0 && known->id != map.id)
      return Error(Fault::kDamaged, "this is the map of another installation of ordex");
    if (map.version > known->version)
      current_.Set(std::make_shared<const ClusterMap>(std::move(map)));
    return absl::OkStatus();
  }

 protected:
  // Until a map is adopted, Current() is an empty one of version 0.
  MapStore() { current_.Set(std::make_shared<const ClusterMap>()); }

 private:
  std::mutex adopt_mutex_;  // Keeps versions from going back.
  Published<const ClusterMap> current_;
};

}  // namespace ordex

#pragma once

#include <mutex>

#include "base/repeating_task.h"
#include "cluster/etcd/etcd_client.h"
#include "cluster/map_store.h"

namespace ordex {

// The map of a cluster, as one key in etcd that every process watches. While etcd is down,
// Current() stays as it was and Update() fails.
class EtcdMapStore final : public MapStore {
 public:
  // Returns at once. The map is of version 0 until it has been read, or created.
  explicit EtcdMapStore(EtcdClient& etcd);

  [[nodiscard]] absl::Status Update(const Edit& edit) override;
  [[nodiscard]] absl::Status Refresh() override;
  [[nodiscard]] absl::Status health() const override;

 private:
  absl::StatusOr<EtcdClient::Entry> Read(ClusterMap& map);
  void Watch();

  EtcdClient& etcd_;
  std::timed_mutex update_mutex_;         // So that this process's updates do not race each other.
  Published<const absl::Status> health_;  // Null until the first read.
  RepeatingTask watcher_;
};

}  // namespace ordex

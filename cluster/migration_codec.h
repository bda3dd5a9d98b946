#pragma once

#include "cluster/cluster_map.h"
#include "cluster/formats.pb.h"

// The parts of the stored map that cluster_map.cpp leaves to this file.
namespace ordex {

template <typename Repeated>
[[nodiscard]] auto ToVector(const Repeated& repeated) {
  return std::vector<typename Repeated::value_type>(repeated.begin(), repeated.end());
}

void EncodeIndex(const IndexEntry& index, pb::ClusterMap::Index& out);
// Shares the schema if it has not changed since `previous`.
[[nodiscard]] absl::StatusOr<IndexEntry> DecodeIndex(const pb::ClusterMap::Index& stored,
                                                     const ClusterMap& previous);

void EncodeMigrations(const ClusterMap& map, pb::ClusterMap& stored);
[[nodiscard]] absl::Status DecodeMigrations(const pb::ClusterMap& stored,
                                            const ClusterMap& previous, ClusterMap& map);

}  // namespace ordex

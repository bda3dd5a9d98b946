#pragma once

#include <string_view>

#include "base/json_filter.h"
#include "cluster/shard_client.h"
#include "index/schema/schema.h"
#include "proxy/caller.h"

namespace ordex {

// An index as one caller may see it. Every front names fields and returns sources through this,
// so the rules on personal fields are written once. It borrows the map and the caller.
class IndexView {
 public:
  // `name` may be an alias of one index. Fails with kNoIndex or kForbidden.
  [[nodiscard]] static absl::StatusOr<IndexView> Open(const ClusterMap& map, std::string_view name,
                                                      const Caller& caller);
  // The index that /v1 serves. Until its first write it is empty, and has the standard fields.
  [[nodiscard]] static absl::StatusOr<IndexView> OpenOrders(const ClusterMap& map,
                                                            const Caller& caller);

  // Makes searches read that pin, which must outlive them.
  void ReadFrom(const Pin& pin) { pin_ = &pin; }
  // Null if they read the present.
  [[nodiscard]] const Pin* pin() const { return pin_; }

  [[nodiscard]] std::string_view name() const { return name_; }
  [[nodiscard]] const ClusterMap& map() const { return map_; }
  [[nodiscard]] const Caller& caller() const { return caller_; }
  [[nodiscard]] const Schema& schema() const { return *index_.schema; }
  [[nodiscard]] const IndexEntry& entry() const { return index_; }
  [[nodiscard]] bool exists() const { return index_.id != 0; }
  [[nodiscard]] ShardTarget TargetOn(ShardId shard) const {
    return {shard,          index_.id,
            map_.version,   caller_.abandoned,
            caller_.tenant, pin_ != nullptr ? pin_->id : 0};
  }

  // The shard that takes an order's writes and look-ups first.
  [[nodiscard]] ShardId HomeOf(std::string_view merchant, std::string_view id) const;
  // Where to go on if that has a marker.
  [[nodiscard]] absl::StatusOr<ShardId> ArchiveOf(std::string_view merchant) const;

  // Null if no field with values has that path. Fails for a personal field that is not the
  // caller's to see.
  [[nodiscard]] absl::StatusOr<const Field*> FindField(std::string_view path) const;
  // The same for a name in which * stands for any text. That passes over the fields that cannot be
  // searched, and those that are not the caller's to see.
  [[nodiscard]] absl::StatusOr<std::vector<const Field*>> FindFields(
      std::string_view pattern) const;
  // As FindField(), but there has to be one with whole values: for a text, the keyword beside it.
  [[nodiscard]] absl::StatusOr<const Field*> RequireField(std::string_view path) const;
  // Has a value at `path`; for an object, in any field inside that the caller may see. With `rows`,
  // only fields of that nested field's items count, or if it is null those of the order itself.
  [[nodiscard]] absl::StatusOr<Query> QueryExists(
      std::string_view path, std::optional<const Field*> rows = std::nullopt) const;
  // Refuses what cannot be sorted or grouped by.
  [[nodiscard]] static absl::Status CheckWholeValues(const Field& field);

  // `wanted`, less the fields that the caller may not see.
  [[nodiscard]] JsonFilter SourceFilter(JsonFilter wanted = {}) const;

 private:
  IndexView(const ClusterMap& map, std::string_view name, const IndexEntry& index,
            const Caller& caller)
      : map_(map), name_(name), index_(index), caller_(caller) {}

  const ClusterMap& map_;
  std::string_view name_;
  const IndexEntry& index_;
  const Caller& caller_;
  const Pin* pin_ = nullptr;
};

// Writes a stored source through a filter, and unparsed if that keeps everything.
void WriteSource(std::string_view source, const JsonFilter& filter, JsonWriter& out);

}  // namespace ordex

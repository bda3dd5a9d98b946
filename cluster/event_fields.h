#pragma once

#include <string_view>
#include <vector>

#include "base/arena.h"
#include "base/json.h"
#include "cluster/write_request.h"
#include "index/schema/mapping.h"

namespace ordex {

// The most leaf fields that the events of one order may set.
inline constexpr size_t kMaxEventFields = 2000;

// The leaf fields that an event sets. An array is a leaf, and a name with dots is a path. Reusable.
class EventFields {
 public:
  struct Leaf {
    std::string_view path;
    const Json* value = nullptr;
  };

  // Leaves out the order's ids, and any blanking of a personal field that the policy forbids.
  // Refuses other ids than those of `op`. The leaves hold as long as `set`, or until the next call.
  [[nodiscard]] absl::Status Read(const Json& set, const WriteOp& op, const Mapping& mapping,
                                  const WritePolicy& policy);

  [[nodiscard]] const std::vector<Leaf>& leaves() const { return leaves_; }

 private:
  absl::Status Flatten(const Json& object);

  std::vector<Leaf> leaves_;
  std::string path_;
  Arena paths_;
};

}  // namespace ordex

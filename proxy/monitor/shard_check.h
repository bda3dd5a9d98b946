#pragma once

#include <optional>
#include <string>

#include "proxy/services.h"

// The two tests of `ordex admin check`.
namespace ordex {

// Each is nothing if it has not been tried.
struct ShardCheck {
  std::optional<absl::Status> probe;
  std::optional<absl::Status> checksums;
  std::optional<absl::Status> copies;

  // With how the primary answers now. OK if nothing was found, also where a copy did not answer.
  [[nodiscard]] absl::Status DamageGiven(const absl::Status& primary) const {
    for (const auto& result : {checksums, copies, std::optional(primary)}) {
      if (result && !result->ok() && FaultOf(*result) == Fault::kDamaged) return *result;
    }
    return absl::OkStatus();
  }
};

// Writes an order, finds it by a search, reads it back, deletes it, and sees it gone. The order is
// in kProbeIndex. No two calls may have the same `id` at once; each id leaves one tombstone.
Future<absl::Status> ProbeShard(const Services& services, ShardId shard, std::string id);

// Has each in-sync copy read its files against their checksums, and compares the copies' rows.
// Leaves `probe` empty, and `copies` too if the shard needs only one.
Future<ShardCheck> VerifyShard(const Services& services, ShardId shard);

}  // namespace ordex

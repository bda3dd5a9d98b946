#pragma once

#include "proxy/route.h"

// What _mget and _msearch share.
namespace ordex {

// For an index that a body names. Fails if the plan has to be made again, with a map that has it.
inline Future<absl::Status> LookForNamedIndex(const Call& call, std::string_view name) {
  if (call.map.FindIndex(name) != nullptr) co_return absl::OkStatus();
  CO_RETURN_IF_ERROR(co_await LookForIndex(call.services, name));
  co_return call.services.maps.Current()->FindIndex(name) != nullptr ? StalePlan()
                                                                     : absl::OkStatus();
}

// Any other error stands in its entry's place.
[[nodiscard]] inline bool EndsWholeRequest(const absl::Status& status) {
  return !status.ok() &&
         (FaultOf(status) == Fault::kStaleMap || FaultOf(status) == Fault::kTimedOut);
}

[[nodiscard]] inline absl::Status CheckReplySize(const std::string& body) {
  if (body.size() <= kMaxFetchBytes) return absl::OkStatus();
  return BadArgument("the reply would take more than {} bytes; ask for less", kMaxFetchBytes);
}

}  // namespace ordex

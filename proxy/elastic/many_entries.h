#pragma once

#include "proxy/index_names.h"
#include "proxy/route.h"

// What the requests with many entries share.
namespace ordex {

// For indexes that a body names. Fails if the plan has to be made again, with a map that has them.
inline Future<absl::Status> LookForNamedIndex(const Call& call, std::string_view names) {
  if (KnowsAllNames(call.map, names)) co_return absl::OkStatus();
  CO_RETURN_IF_ERROR(co_await LookForIndex(call.services, names));
  co_return call.services.maps.Current()->epoch > call.map.epoch ? StalePlan() : absl::OkStatus();
}

[[nodiscard]] inline absl::Status CheckReplySize(const JsonWriter& out) {
  if (out.mark().size <= kMaxFetchBytes) return absl::OkStatus();
  return BadArgument("the reply would take more than {} bytes; ask for less", kMaxFetchBytes);
}

}  // namespace ordex

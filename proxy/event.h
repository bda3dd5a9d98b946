#pragma once

#include <string_view>

#include "base/json.h"
#include "cluster/event_fields.h"
#include "index/schema/document.h"
#include "proxy/index_view.h"

namespace ordex {

// Turns the lines of /v1/events into writes. Reusable, to save allocations.
class EventReader {
 public:
  // The op points into `line`.
  [[nodiscard]] absl::Status Read(std::string_view line, WriteOp& op);
  // Whether a shard would take the event that was read last, as far as a proxy can tell.
  [[nodiscard]] absl::Status Check(const WriteOp& op, const IndexView& index);

 private:
  JsonDocument json_;
  const Json* set_ = nullptr;
  EventFields fields_;
  Document document_;
};

}  // namespace ordex

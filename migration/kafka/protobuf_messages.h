#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/status.h"

namespace ordex {

// Turns Protobuf messages of one type into JSON, with the fields' own names, and with integers of
// any size as numbers.
class ProtobufMessages {
 public:
  // `descriptor_set` is what `protoc --include_imports --descriptor_set_out` writes. A field that
  // cannot tell zero from unset is written as zero, except inside a field called `set`.
  [[nodiscard]] static absl::StatusOr<std::unique_ptr<ProtobufMessages>> For(
      const std::string& descriptor_set, const std::string& type);
  virtual ~ProtobufMessages() = default;

  // Also takes the header of Confluent's schema registry. The result holds until the next call.
  [[nodiscard]] virtual absl::StatusOr<std::string_view> ToJson(std::string_view bytes) = 0;
};

}  // namespace ordex

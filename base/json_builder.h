#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/json_writer.h"
#include "base/status.h"

namespace ordex {

// Builds nested objects from dotted paths, with their members in the order in which they came.
class ObjectBuilder {
 public:
  // `json` is a value. Fails if the path is taken, leads through another value, or has one below
  // it.
  [[nodiscard]] absl::Status Set(std::string_view path, std::string json);
  void Write(JsonWriter& out) const;

 private:
  std::string name_;
  std::string json_;  // Empty for an object that is being built.
  std::vector<ObjectBuilder> members_;
};

}  // namespace ordex

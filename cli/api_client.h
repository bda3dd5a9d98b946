#pragma once

#include <functional>
#include <memory>
#include <string>

#include "base/json.h"
#include "base/json_client.h"
#include "base/json_writer.h"
#include "cli/commands.h"

namespace ordex {

// A client of the server at ORDEX_URL with the key in ORDEX_ADMIN_KEY. For https it trusts the
// authorities in the file ORDEX_CA, or else the system's.
[[nodiscard]] absl::StatusOr<std::unique_ptr<JsonClient>> ClientFromEnvironment();

// Makes one call, and prints its reply: as it is with `json`, and otherwise through `print`.
[[nodiscard]] absl::Status CallAndPrint(std::string method, std::string target, std::string body,
                                        bool json, const std::function<void(const Json&)>& print);

inline void WriteOptions(const BodyOptions& options, JsonWriter& out) {
  for (const auto& [name, value] : options) {
    if (value) out.Key(name).String(*value);
  }
}

}  // namespace ordex

#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/status.h"

namespace ordex {

// The decoded path and query of a request.
struct Target {
  // Split on / before decoding, so an id may hold a slash. One trailing slash is dropped.
  std::vector<std::string> segments;
  std::vector<std::pair<std::string, std::string>> parameters;

  // The first value of the parameter, or null.
  [[nodiscard]] const std::string* Find(std::string_view name) const;
};

// Refuses a broken escape, and text that is not UTF-8.
[[nodiscard]] absl::StatusOr<Target> ParseTarget(std::string_view target);

// Makes `text` safe as a path segment or as a parameter's name or value.
[[nodiscard]] std::string PercentEncode(std::string_view text);

struct Address {
  std::string host;
  uint16_t port = 0;

  [[nodiscard]] std::string ToString() const;
};

// Reads HOST:PORT or [IPV6]:PORT.
[[nodiscard]] absl::StatusOr<Address> ParseAddress(std::string_view text);

struct ServerUrl {
  Address address;
  bool is_https = false;
};

// Reads http://HOST[:PORT][/], the same with https, or HOST:PORT.
[[nodiscard]] absl::StatusOr<ServerUrl> ParseServerUrl(std::string_view url);

}  // namespace ordex

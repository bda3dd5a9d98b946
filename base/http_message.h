#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ordex {

// What requests and responses share.
struct HttpMessage {
  std::vector<std::pair<std::string, std::string>> headers;
  std::string body;

  // The first header of that name, in any case; empty if there is none.
  [[nodiscard]] std::string_view Header(std::string_view name) const;
  // Ends a head whose first line is in `out`. Requires: no header holds a line break.
  void AppendHeaders(std::string& out) const;
};

using BodyTest = bool (*)(std::string_view body);

struct HttpRequest : HttpMessage {
  std::string method;
  std::string target;
};

struct HttpResponse : HttpMessage {
  int status = 200;
};

}  // namespace ordex

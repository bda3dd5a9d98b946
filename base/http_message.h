#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/future.h"
#include "base/status.h"

namespace ordex {

// What requests and responses share.
struct HttpMessage {
  std::vector<std::pair<std::string, std::string>> headers;
  std::string body;

  // The first header of that name, in any case; empty if there is none.
  [[nodiscard]] std::string_view Header(std::string_view name) const;
  // Ends a head whose first line is in `out`. Requires: no header holds a line break.
  void AppendHeaders(std::string& out, bool with_length = true) const;
};

using BodyTest = bool (*)(std::string_view body);

struct HttpRequest : HttpMessage {
  std::string method;
  std::string target;
};

// A body that is made as it is sent.
class BodyStream {
 public:
  virtual ~BodyStream() = default;
  // The next piece; empty at the end. A failure breaks the connection, so that the client sees it.
  virtual Future<absl::StatusOr<std::string>> Next() = 0;
};

struct HttpResponse : HttpMessage {
  int status = 200;
  std::shared_ptr<BodyStream> stream;  // If set, it follows `body`.
};

}  // namespace ordex

#include "base/http_message.h"

#include "base/status.h"
#include "base/text.h"

namespace ordex {

std::string_view HttpMessage::Header(std::string_view name) const {
  for (const auto& [key, value] : headers) {
    if (EqualsIgnoringCase(key, name)) return value;
  }
  return {};
}

void HttpMessage::AppendHeaders(std::string& out, bool with_length) const {
  for (const auto& [name, value] : headers) {
    Require(!value.contains('\n'), "a header is one line");
    out.append(name).append(": ").append(value).append("\r\n");
  }
  if (with_length)
    out.append("Content-Length: ").append(std::to_string(body.size())).append("\r\n");
  out.append("\r\n");
}

}  // namespace ordex

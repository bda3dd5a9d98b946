#include "base/url.h"

#include <absl/strings/ascii.h>

#include "base/text.h"

namespace ordex {
namespace {

absl::StatusOr<std::string> PercentDecode(std::string_view text, bool plus_is_space) {
  std::string out;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '%') {
      out += plus_is_space && text[at] == '+' ? ' ' : text[at];
      continue;
    }
    const std::string_view digits = text.substr(at + 1, 2);
    uint8_t byte = 0;
    if (std::from_chars(digits.begin(), digits.end(), byte, 16).ptr - digits.begin() != 2) {
      return BadArgument("{} has a % without two hex digits; write a percent sign as %25",
                         Quoted(text));
    }
    out += static_cast<char>(byte);
    at += 2;
  }
  if (!IsUtf8(out)) return BadArgument("{} in the URL is not UTF-8", Quoted(text));
  return out;
}

}  // namespace

const std::string* Target::Find(std::string_view name) const {
  for (const auto& [key, value] : parameters) {
    if (key == name) return &value;
  }
  return nullptr;
}

absl::StatusOr<Target> ParseTarget(std::string_view target) {
  if (!target.starts_with('/')) return BadArgument("the path must start with /");
  const size_t mark = target.find('?');
  std::string_view path = target.substr(0, mark).substr(1);
  if (path.ends_with('/')) path.remove_suffix(1);

  Target parsed;
  if (!path.empty()) {
    for (const std::string_view segment : Split(path, '/')) {
      ASSIGN_OR_RETURN(parsed.segments.emplace_back(), PercentDecode(segment, false));
    }
  }
  if (mark == std::string_view::npos) return parsed;
  for (const std::string_view pair : Split(target.substr(mark + 1), '&')) {
    if (pair.empty()) continue;
    const size_t equals = pair.find('=');
    auto& [name, value] = parsed.parameters.emplace_back();
    ASSIGN_OR_RETURN(name, PercentDecode(pair.substr(0, equals), true));
    if (equals == std::string_view::npos) continue;
    ASSIGN_OR_RETURN(value, PercentDecode(pair.substr(equals + 1), true));
  }
  return parsed;
}

std::string PercentEncode(std::string_view text) {
  std::string out;
  for (const char c : text) {
    if (absl::ascii_isalnum(c) || c == '-' || c == '_' || c == '.') {
      out += c;
    } else {
      out += fmt::format("%{:02X}", static_cast<uint8_t>(c));
    }
  }
  return out;
}

std::string Address::ToString() const {
  const bool is_v6 = host.contains(':');
  return is_v6 ? fmt::format("[{}]:{}", host, port) : fmt::format("{}:{}", host, port);
}

absl::StatusOr<Address> ParseAddress(std::string_view text) {
  const size_t colon = text.rfind(':');
  const std::optional<uint16_t> port = ParseNumber<uint16_t>(text.substr(colon + 1));
  std::string_view host = text.substr(0, colon);
  if (colon == std::string_view::npos || !port || host.empty() ||
      host.find_first_of("/@ ") != std::string_view::npos) {
    return BadArgument("{} is not an address like 127.0.0.1:9200", Quoted(text));
  }
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  return Address{std::string(host), *port};
}

absl::StatusOr<ServerUrl> ParseServerUrl(std::string_view url) {
  ServerUrl server{.is_https = url.starts_with("https://")};
  if (server.is_https || url.starts_with("http://")) url.remove_prefix(url.find('/') + 2);
  if (url.contains("://")) return BadArgument("the URL must start with http:// or https://");
  if (url.ends_with('/')) url.remove_suffix(1);
  const bool has_port = url.contains(':') && !url.ends_with(']');
  const char* usual_port = server.is_https ? ":443" : ":80";
  ASSIGN_OR_RETURN(server.address, ParseAddress(std::string(url) + (has_port ? "" : usual_port)));
  return server;
}

}  // namespace ordex

#include "base/json_pretty.h"

#include <algorithm>

namespace ordex {

std::string IndentJson(std::string_view json) {
  constexpr size_t kDeepestIndent = 16;  // So that deep nesting cannot multiply the size.
  std::string out;
  size_t depth = 0;
  const auto new_line = [&] {
    out.append(1, '\n').append(2 * std::min(depth, kDeepestIndent), ' ');
  };
  char previous = 0;
  for (size_t at = 0; at < json.size(); ++at) {
    const char c = json[at];
    if (static_cast<unsigned char>(c) <= ' ') continue;
    const bool just_opened = previous == '{' || previous == '[';
    const bool closes = c == '}' || c == ']';
    depth -= closes ? 1 : 0;
    if (just_opened != closes || previous == ',') new_line();
    out += c;
    if (c == '{' || c == '[') ++depth;
    if (c == ':') out += ' ';
    for (bool in_string = c == '"'; in_string;) {
      out += json[++at];
      in_string = json[at] != '"';
      if (json[at] == '\\') out += json[++at];
    }
    previous = c;
  }
  return out.empty() ? out : out + '\n';
}

}  // namespace ordex

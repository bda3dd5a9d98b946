#include "tests/peer/grammar.h"

#include "base/text.h"

namespace ordex {

Grammar::Grammar(std::string_view rules, Random& random) : random_(random) {
  std::vector<std::string>* ways = nullptr;
  for (const std::string_view line : Split(rules, '\n')) {
    if (Trim(line).empty() || line.starts_with('#')) continue;
    if (line.starts_with("    ") && ways != nullptr) {
      ways->back() += Trim(line);
    } else if (line.starts_with(' ') && ways != nullptr) {
      ways->emplace_back(Trim(line));
    } else {
      const size_t colon = std::min(line.find(':'), line.size());
      ways = &rules_[std::string(line.substr(0, colon))];
      if (colon == line.size()) continue;
      for (const std::string_view word : Split(Trim(line.substr(colon + 1)), ' '))
        ways->emplace_back(word);
    }
  }
}

std::string Grammar::Expand(std::string_view text) {
  std::string out;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '<') {
      at += text[at] == '`' ? 1 : 0;  // It makes the next character plain.
      out += text[at];
      continue;
    }
    const size_t begin = at + 1;
    for (int depth = 1; depth > 0;) {
      const char c = text[++at];
      depth += (c == '<' ? 1 : 0) - (c == '>' ? 1 : 0);
    }
    const std::string_view name = text.substr(begin, at - begin);
    if (name.starts_with('?')) {
      out += random_.OneIn(4) ? "" : Expand(name.substr(1));
    } else if (const size_t dots = name.find(".."); dots != std::string_view::npos) {
      const int64_t low = ParseNumber<int64_t>(name.substr(0, dots)).value_or(0);
      const int64_t high = ParseNumber<int64_t>(name.substr(dots + 2)).value_or(0);
      out += fmt::format("{:0{}}", low + random_.Below(high - low + 1),
                         name.starts_with('0') ? dots : 1);
    } else {
      const auto rule = rules_.find(name);
      Require(rule != rules_.end(), name);
      out += Expand(random_.Pick(rule->second));
    }
  }
  return out;
}

}  // namespace ordex

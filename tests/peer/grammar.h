#pragma once

#include <map>
#include <string>
#include <vector>

#include "tests/support/random.h"

namespace ordex {

// Makes random texts from rules. A line that is not indented names a rule, and each indented line
// under it is one way to write it; words after a colon on the first line are further ways. In a
// way, <name> stands for a rule, <3..9> for a number, <01..12> for one with two digits, and <?text>
// for that text or for nothing.
class Grammar {
 public:
  Grammar(std::string_view rules, Random& random);
  [[nodiscard]] std::string Expand(std::string_view text);

 private:
  std::map<std::string, std::vector<std::string>, std::less<>> rules_;
  Random& random_;
};

// The mapping, the documents and the requests that are sent to both servers.
extern const std::string_view kPeerRules;

}  // namespace ordex

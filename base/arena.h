#pragma once

#include <algorithm>
#include <memory_resource>
#include <string_view>

namespace ordex {

// Keeps copies of many small strings, at addresses that hold until Clear() or destruction.
class Arena {
 public:
  [[nodiscard]] std::string_view Copy(std::string_view text) {
    if (text.empty()) return "";
    auto* bytes = static_cast<char*>(memory_.allocate(text.size(), 1));
    std::copy(text.begin(), text.end(), bytes);
    return {bytes, text.size()};
  }

  void Clear() { memory_.release(); }

 private:
  std::pmr::monotonic_buffer_resource memory_;
};

}  // namespace ordex

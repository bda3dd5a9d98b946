#pragma once

#include <algorithm>
#include <memory_resource>
#include <string_view>

namespace ordex {

// Keeps copies of many small strings, at addresses that hold until Clear() or destruction.
class Arena {
 public:
  [[nodiscard]] std::string_view Copy(std::string_view text) { return Join(text, {}); }

  [[nodiscard]] std::string_view Join(std::string_view first, std::string_view second) {
    const size_t size = first.size() + second.size();
    if (size == 0) return "";
    auto* bytes = static_cast<char*>(memory_.allocate(size, 1));
    std::copy(second.begin(), second.end(), std::copy(first.begin(), first.end(), bytes));
    return {bytes, size};
  }

  void Clear() { memory_.release(); }

 private:
  std::pmr::monotonic_buffer_resource memory_;
};

}  // namespace ordex

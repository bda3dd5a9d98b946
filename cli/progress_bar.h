#pragma once

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <string>
#include <string_view>

#include "base/status.h"

namespace ordex {

// One line on standard error that is redrawn in place. Draws nothing unless that is a terminal.
class ProgressBar {
 public:
  // `share` is from 0 to 1, or negative if it is not known.
  void Draw(double share, size_t count, std::string_view unit) const {
    constexpr int kWidth = 30;
    if (!is_terminal_) return;
    std::string bar;
    if (share >= 0) {
      const int filled = std::min(kWidth, static_cast<int>(share * kWidth));
      bar = fmt::format("[{:#<{}}{:<{}}] {:3.0f}%  ", "", filled, "", kWidth - filled, 100 * share);
    }
    const std::string left = share > 0 && share < 1
                                 ? fmt::format(", {:.0f} s left", seconds() * (1 - share) / share)
                                 : "";
    fmt::print(stderr, "\r{}{}{} {}, {:.0f} a second{}\x1b[K", bar, phase_, count, unit,
               static_cast<double>(count) / seconds(), left);
  }

  void SetPhase(const std::string& phase) { phase_ = phase + ": "; }

  void Erase() const {
    if (is_terminal_) fmt::print(stderr, "\r\x1b[K");
  }

  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::string phase_;
  bool is_terminal_ = isatty(STDERR_FILENO) != 0;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace ordex

#pragma once

#include <chrono>
#include <csignal>

namespace ordex {

// Make it before any thread, so that they all leave SIGTERM and SIGINT to it.
class StopSignals {
 public:
  StopSignals() {
    sigemptyset(&signals_);
    sigaddset(&signals_, SIGTERM);
    sigaddset(&signals_, SIGINT);
    pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
    // A closed pipe or a full quota is then an error to report, and not the end of the process.
    static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
    static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  }

  // Returns whether one came in that time.
  [[nodiscard]] bool Wait(std::chrono::seconds patience) const {
    const timespec time{.tv_sec = patience.count()};
    return sigtimedwait(&signals_, nullptr, &time) > 0;
  }

  // Lets the next one that reaches this thread end the process.
  void Release() const { pthread_sigmask(SIG_UNBLOCK, &signals_, nullptr); }
  void Hold() const { pthread_sigmask(SIG_BLOCK, &signals_, nullptr); }

 private:
  sigset_t signals_{};
};

}  // namespace ordex

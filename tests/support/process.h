#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

#include "base/url.h"
#include "tests/support/temp_folder.h"

namespace ordex {

// A real child process, with its output in a file. It is killed when this goes, or the test dies.
class Process {
 public:
  // `environment` has entries like NAME=value, besides the test's own.
  explicit Process(const std::vector<std::string>& arguments,
                   const std::vector<std::string>& environment = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  [[nodiscard]] pid_t id() const { return pid_; }
  void Signal(int signal) const;
  // The exit code, or 128 plus the signal that ended it.
  int Wait();
  // Does not wait.
  [[nodiscard]] bool has_ended() const;
  // Standard output and standard error so far.
  [[nodiscard]] std::string output() const;

  // Waits for an ordex server to say where it listens.
  [[nodiscard]] Address AwaitAddress() const;

 private:
  TempFolder folder_;
  pid_t pid_ = 0;
};

// Polls for up to a minute.
[[nodiscard]] bool Eventually(const std::function<bool()>& holds);

// For an etcd of one member.
[[nodiscard]] std::vector<std::string> EtcdCommand(const std::string& folder,
                                                   const Address& address);

}  // namespace ordex

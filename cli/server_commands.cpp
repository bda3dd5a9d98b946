#include <sys/resource.h>

#include <csignal>

#include "base/log.h"
#include "cli/commands.h"
#include "cli/standalone.h"

namespace ordex {
namespace {

// Make it before any thread, so that they all leave these signals to Wait().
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

  void Wait() {
    int signal = 0;
    sigwait(&signals_, &signal);
    Log(Severity::kInfo, "stopping, once the requests in flight are answered");
  }

 private:
  sigset_t signals_{};
};

// The usual soft limit of 1,024 is fewer than the connections that a server takes.
void RaiseFileLimit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace

absl::Status RunServe(const ServeFlags& flags) {
  StopSignals signals;
  RaiseFileLimit();
  ASSIGN_OR_RETURN(const Address listen, ParseAddress(flags.listen));
  ASSIGN_OR_RETURN(const auto server,
                   Standalone::Start({flags.data, listen, Environment("ORDEX_ADMIN_KEY")}));
  Log(Severity::kInfo, "listening on http://{}", server->address().ToString());
  signals.Wait();
  return server->Stop();
}

}  // namespace ordex

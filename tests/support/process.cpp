#include "tests/support/process.h"

#include "base/text.h"
#include "tests/support/relay.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <thread>

namespace ordex {

Process::Process(const std::vector<std::string>& arguments,
                 const std::vector<std::string>& environment) {
  std::vector<std::string> words = {"env"};
  words.insert(words.end(), environment.begin(), environment.end());
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);
  const int log =
      open((folder_ / "output").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  pid_ = fork();
  Require(pid_ >= 0 && log >= 0, "a process can be started");
  if (pid_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    execvp(argv[0], argv.data());
    _exit(127);
  }
  close(log);
}

Process::~Process() {
  if (pid_ == 0) return;
  Signal(SIGKILL);
  Wait();
}

void Process::Signal(int signal) const {
  if (pid_ != 0) kill(pid_, signal);
}

int Process::Wait() {
  int status = 0;
  waitpid(std::exchange(pid_, 0), &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

bool Process::has_ended() const {
  siginfo_t facts{};
  return pid_ == 0 ||
         (waitid(P_PID, pid_, &facts, WEXITED | WNOHANG | WNOWAIT) == 0 && facts.si_pid != 0);
}

std::string Process::output() const { return ReadFile(folder_ / "output").value_or(""); }

Address Process::AwaitAddress() const {
  constexpr std::string_view kMarker = "listening on ";
  std::string line;
  const bool started = Eventually([&] {
    const std::string text = output();
    const size_t begin = text.find(kMarker);
    const size_t end = text.find('\n', begin);
    if (end != std::string::npos) line = text.substr(begin, end - begin).substr(kMarker.size());
    return !line.empty();
  });
  Require(started, output());
  return *ParseAddress(Split(line.substr(line.rfind('/') + 1), '"').front());  // JSON ends with "}.
}

bool Eventually(const std::function<bool()>& holds) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!holds()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return true;
}

std::vector<std::string> EtcdCommand(const std::string& folder, const Address& address) {
  const std::string client = "http://" + address.ToString();
  const std::string peer = "http://" + FreeAddress().ToString();
  return {"etcd",
          "--data-dir=" + folder,
          "--listen-peer-urls=" + peer,
          "--initial-advertise-peer-urls=" + peer,
          "--initial-cluster=default=" + peer,
          "--listen-client-urls=" + client,
          "--advertise-client-urls=" + client};
}

}  // namespace ordex

#pragma once

#include <functional>
#include <string>

namespace ordex {

using Job = std::move_only_function<void()>;

// Runs jobs on threads of its own.
class Executor {
 public:
  Executor() = default;
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  virtual ~Executor() = default;

  // Safe from any thread. Never runs `job` before it returns.
  virtual void Post(Job job) = 0;

  // The executor that owns the calling thread, or null.
  [[nodiscard]] static Executor* Current() { return current_; }

 protected:
  // Called once on each of the executor's threads. `name` shows in `top -H` and in profiles.
  void AdoptThread(const std::string& name);
  // For an executor that shares its threads with others.
  void MakeCurrent() { current_ = this; }

 private:
  static inline thread_local Executor* current_ = nullptr;
};

// How many threads can run at once in this process.
[[nodiscard]] unsigned CoreCount();

}  // namespace ordex

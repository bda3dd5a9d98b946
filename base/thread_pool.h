#pragma once

#include <memory>
#include <string>

#include "base/executor.h"

namespace ordex {

// A fixed number of threads that take jobs in the order posted. Jobs may block. The queue is
// bounded by its callers: each holds a connection or a shard's one turn.
class ThreadPool final : public Executor {
 public:
  ThreadPool(const std::string& name, unsigned thread_count);
  // Finishes every job, including those that jobs post.
  ~ThreadPool() override;

  void Post(Job job) override;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ordex

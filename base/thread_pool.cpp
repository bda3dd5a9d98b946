#include "base/thread_pool.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

namespace ordex {

struct ThreadPool::State {
  std::mutex mutex;  // Guards `jobs` and `stopping`.
  std::condition_variable changed;
  std::deque<Job> jobs;
  bool stopping = false;
  std::vector<std::thread> threads;

  Job Take() {
    std::unique_lock lock(mutex);
    changed.wait(lock, [this] { return stopping || !jobs.empty(); });
    if (jobs.empty()) return nullptr;
    Job job = std::move(jobs.front());
    jobs.pop_front();
    return job;
  }
};

ThreadPool::ThreadPool(const std::string& name, unsigned thread_count)
    : state_(std::make_unique<State>()) {
  for (unsigned i = 0; i < thread_count; ++i) {
    state_->threads.emplace_back([this, name] {
      AdoptThread(name);
      while (Job job = state_->Take()) job();
    });
  }
}

ThreadPool::~ThreadPool() {
  {
    const std::lock_guard lock(state_->mutex);
    state_->stopping = true;
  }
  state_->changed.notify_all();
  for (std::thread& thread : state_->threads) thread.join();
}

void ThreadPool::Post(Job job) {
  // Notifies under the lock, since the job may be what lets the pool be destroyed.
  const std::lock_guard lock(state_->mutex);
  state_->jobs.push_back(std::move(job));
  state_->changed.notify_one();
}

}  // namespace ordex

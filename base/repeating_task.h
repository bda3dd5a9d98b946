#pragma once

#include <pthread.h>

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace ordex {

// Runs `step` on a thread of its own, again and again with a pause between, until destroyed.
class RepeatingTask {
 public:
  RepeatingTask(const char* name, std::chrono::milliseconds pause, std::function<void()> step)
      : thread_([name, pause, step = std::move(step)](const std::stop_token& stop) {
          pthread_setname_np(pthread_self(), name);
          std::mutex mutex;
          std::condition_variable_any stopped;
          std::unique_lock lock(mutex);
          while (!stop.stop_requested()) {
            step();
            stopped.wait_for(lock, stop, pause, [] { return false; });
          }
        }) {}

 private:
  std::jthread thread_;
};

}  // namespace ordex

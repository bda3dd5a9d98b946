#pragma once

#include <memory>
#include <mutex>
#include <utility>

namespace ordex {

// The latest version of a value, usually an immutable one. Readers keep the version they got for as
// long as they like, and never wait for more than a pointer copy.
template <typename T>
class Published {
 public:
  [[nodiscard]] std::shared_ptr<T> Get() const {
    const std::lock_guard lock(mutex_);
    return value_;
  }

  void Set(std::shared_ptr<T> value) {
    const std::lock_guard lock(mutex_);
    value_.swap(value);  // The old version is freed after the lock is released.
  }

 private:
  mutable std::mutex mutex_;  // Guards `value_`.
  std::shared_ptr<T> value_;
};

}  // namespace ordex

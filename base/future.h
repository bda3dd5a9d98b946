#pragma once

#include <atomic>
#include <coroutine>
#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <utility>

#include "base/executor.h"

namespace ordex {

// The value of a Future that only says "finished".
struct Done {};

template <typename T>
class Future;

// The writing end of a Future. Set it exactly once, from any thread.
template <typename T>
class Promise {
 public:
  [[nodiscard]] Future<T> future() const { return Future<T>(state_); }

  void Set(T value) {
    const std::shared_ptr<State> state = std::move(state_);
    state->value.emplace(std::move(value));
    switch (state->stage.exchange(Stage::kSet)) {
      case Stage::kBlocked: state->stage.notify_one(); break;
      case Stage::kAwaited:
        if (state->home == nullptr || state->home == Executor::Current()) {
          state->waiter.resume();
        } else {
          state->home->Post(state->waiter);
        }
        break;
      default: break;
    }
  }

 private:
  friend class Future<T>;
  enum class Stage : uint8_t { kPending, kAwaited, kBlocked, kSet };
  struct State {
    std::atomic<Stage> stage = Stage::kPending;
    std::optional<T> value;
    std::coroutine_handle<> waiter;
    Executor* home = nullptr;
  };
  std::shared_ptr<State> state_ = std::make_shared<State>();
};

// A result that may not be there yet, and the return type of our coroutines.
//
// A coroutine starts at once and runs until it has to wait, so work that never waits costs no
// thread hop. To do several things together, start them all and then await each. A waiter resumes
// on the executor that it was running on. Whatever a coroutine takes by reference must live until
// its Future is set. Unlike asio::awaitable, this keeps Asio out of our headers.
template <typename T>
class [[nodiscard]] Future {
  using State = typename Promise<T>::State;
  using Stage = typename Promise<T>::Stage;

 public:
  [[nodiscard]] static Future Ready(T value) {
    Promise<T> promise;
    Future future = promise.future();
    promise.Set(std::move(value));
    return future;
  }

  // Blocks the thread. For commands and tests; never call it on an event loop.
  T Get() {
    Stage pending = Stage::kPending;
    if (state_->stage.compare_exchange_strong(pending, Stage::kBlocked)) {
      state_->stage.wait(Stage::kBlocked);
    }
    return await_resume();
  }

  // Lets the work finish with nobody waiting.
  void Detach() { state_.reset(); }

  // NOLINTBEGIN(readability-identifier-naming): the language chooses these names.
  [[nodiscard]] bool await_ready() const { return state_->stage.load() == Stage::kSet; }
  bool await_suspend(std::coroutine_handle<> waiter) {
    state_->waiter = waiter;
    state_->home = Executor::Current();
    Stage pending = Stage::kPending;
    return state_->stage.compare_exchange_strong(pending, Stage::kAwaited);
  }
  T await_resume() { return *std::move(state_->value); }

  struct promise_type {
    Promise<T> promise;
    std::optional<T> result;

    Future get_return_object() { return promise.future(); }
    std::suspend_never initial_suspend() noexcept { return {}; }
    void return_value(T value) { result.emplace(std::move(value)); }
    // The waiter wakes only here, once the coroutine's locals are gone.
    std::suspend_never final_suspend() noexcept {
      promise.Set(*std::move(result));
      return {};
    }
    [[noreturn]] void unhandled_exception() { std::terminate(); }
  };
  // NOLINTEND(readability-identifier-naming)

 private:
  friend class Promise<T>;
  explicit Future(std::shared_ptr<State> state) : state_(std::move(state)) {}

  std::shared_ptr<State> state_;
};

// `co_await ResumeOn(executor)` moves the rest of a coroutine to the back of that executor's queue.
class [[nodiscard]] ResumeOn {
 public:
  explicit ResumeOn(Executor& executor) : executor_(&executor) {}

  // NOLINTBEGIN(readability-identifier-naming)
  [[nodiscard]] bool await_ready() const { return false; }
  void await_suspend(std::coroutine_handle<> waiter) const { executor_->Post(waiter); }
  void await_resume() const {}
  // NOLINTEND(readability-identifier-naming)

 private:
  Executor* executor_;
};

}  // namespace ordex

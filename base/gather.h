#pragma once

#include <vector>

#include "base/future.h"
#include "base/status.h"

namespace ordex {

// Waits for every call, even after one has failed, since they borrow the request. Any failure
// fails the whole: a partial answer would look like a complete one.
template <typename T>
Future<absl::StatusOr<std::vector<T>>> Gather(std::vector<Future<absl::StatusOr<T>>> calls) {
  std::vector<T> answers;
  answers.reserve(calls.size());
  absl::Status failure;
  for (Future<absl::StatusOr<T>>& call : calls) {
    absl::StatusOr<T> answer = co_await call;
    failure.Update(answer.status());
    if (answer.ok()) answers.push_back(*std::move(answer));
  }
  if (!failure.ok()) co_return failure;
  co_return answers;
}

}  // namespace ordex

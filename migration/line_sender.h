#pragma once

#include <functional>
#include <future>
#include <string>
#include <vector>

#include "base/json_client.h"

namespace ordex {

// Posts JSON Lines to /v1/import or /v1/events in batches. It fills the next batch while one is on
// its way, but never has two on their way, so a later line always wins over an earlier one.
class LineSender {
 public:
  using OnRefusal = std::function<void(uint64_t tag, int http_status, std::string_view cause)>;

  LineSender(JsonClient& server, std::string target, OnRefusal on_refusal)
      : server_(server), target_(std::move(target)), on_refusal_(std::move(on_refusal)) {}

  // These fail if the server does, for about a minute.
  [[nodiscard]] absl::Status Add(std::string_view line, uint64_t tag);
  // Returns once the server has answered for every line.
  [[nodiscard]] absl::Status Finish();

  [[nodiscard]] size_t accepted_count() const { return accepted_count_; }

 private:
  absl::Status SendBatch();
  absl::Status AwaitAnswer();

  JsonClient& server_;
  std::string target_;
  OnRefusal on_refusal_;
  std::string batch_;
  std::vector<uint64_t> batch_tags_;
  std::vector<uint64_t> sent_tags_;
  size_t accepted_count_ = 0;
  std::future<absl::StatusOr<std::string>> answer_;
};

// `mode` is put, patch, delete or load. A load gives way to every write from this call on.
[[nodiscard]] absl::StatusOr<std::string> ImportTarget(JsonClient& server, const std::string& index,
                                                       std::string_view mode);

}  // namespace ordex

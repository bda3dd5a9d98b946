#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/future.h"
#include "base/status.h"

namespace ordex {

// Streams files of orders to a server in batches. It reads the next batch while one is on its way,
// but never has two on their way, so a later line always wins over an earlier one.
class FileImport {
 public:
  struct Hooks {
    // Posts JSON Lines to /v1/import, and gives the body of the reply.
    std::function<Future<absl::StatusOr<std::string>>(std::string lines)> send;
    std::function<void(size_t line, std::string_view cause)> on_reject;
    // `share` is of the current file, and negative if that is not known.
    std::function<void(double share)> on_progress;
  };

  explicit FileImport(Hooks hooks) : hooks_(std::move(hooks)) {}

  // Returns once the server has answered for all that could be read. Bad lines go to `on_reject`.
  // A file that cannot be read is kBadArgument; other failures are the server's.
  [[nodiscard]] absl::Status Import(const std::string& path);

  [[nodiscard]] size_t stored_count() const { return stored_count_; }
  [[nodiscard]] size_t rejected_count() const { return rejected_count_; }

 private:
  absl::Status ReadAll(const std::string& path);
  void Reject(size_t line, std::string_view cause);
  void SendBatch();
  absl::Status AwaitAnswer();

  Hooks hooks_;
  std::string batch_;
  std::vector<size_t> batch_lines_;  // The line of the file behind each line of a batch.
  std::vector<size_t> sent_lines_;
  std::optional<Future<absl::StatusOr<std::string>>> answer_;
  absl::Status server_failure_;
  size_t stored_count_ = 0;
  size_t rejected_count_ = 0;
};

}  // namespace ordex

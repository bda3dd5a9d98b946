#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/status.h"

namespace ordex {

// Cuts a stream into its JSON records, without parsing them. It takes JSON Lines, JSON arrays, and
// indented objects one after another, with any line ends . In JSON
// Lines a broken line spoils only itself. Holds one record at a time.
class JsonRecords {
 public:
  // Gets each record on one line, or why it was dropped, and the line where it starts.
  using Sink = std::function<void(size_t line, const absl::StatusOr<std::string_view>& record)>;

  explicit JsonRecords(Sink sink) : sink_(std::move(sink)) {}

  // These fail if the rest of the stream cannot be cut into records.
  [[nodiscard]] absl::Status Feed(std::string_view bytes);
  [[nodiscard]] absl::Status Finish();

 private:
  enum class State : uint8_t { kBetween, kInLine, kInValue };

  void Begin(char first);
  void TakeLine(std::string_view& bytes);
  absl::Status TakeValue(std::string_view& bytes);
  void Keep(std::string_view bytes);
  void Emit();
  void CountLine(char c);

  Sink sink_;
  State state_ = State::kBetween;

  bool in_array_ = false;
  bool in_string_ = false;
  bool escaped_ = false;
  size_t depth_ = 0;
  char previous_ = 0;
  size_t line_ = 1;
  size_t record_line_ = 0;
  size_t record_bytes_ = 0;  // Also counts what was too much to keep.
  std::string record_;
};

}  // namespace ordex

#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/status.h"

struct csv_parser;  // NOLINT(readability-identifier-naming)

namespace ordex {

// Cuts a stream of CSV into rows. Holds one at a time, and passes over those with nothing in them.
class CsvRows {
 public:
  struct Row {
    size_t line = 0;
    size_t last_line = 0;  // Later, if a quoted cell has line breaks.
    std::span<const std::string_view> cells;
    std::string_view text;  // The cells together.
  };
  // A failure ends the stream.
  using Sink = std::function<absl::Status(const Row&)>;

  CsvRows(char separator, Sink sink);
  CsvRows(const CsvRows&) = delete;
  CsvRows& operator=(const CsvRows&) = delete;
  ~CsvRows();

  [[nodiscard]] absl::Status Feed(std::string_view bytes);
  [[nodiscard]] absl::Status Finish();

 private:
  static void OnCell(void* bytes, size_t size, void* self);
  static void OnRowEnd(int terminator, void* self);

  std::unique_ptr<csv_parser> parser_;
  Sink sink_;
  absl::Status status_;
  size_t line_ = 1;
  int last_terminator_ = 0;
  std::string text_;
  std::vector<size_t> ends_;
  std::vector<std::string_view> cells_;
};

}  // namespace ordex

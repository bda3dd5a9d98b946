#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/timestamp.h"

namespace ordex {

// A way of writing dates, as Elasticsearch names them: patterns such as yyyy-MM-dd HH:mm:ss, or
// names such as epoch_second, with || between. The first prints, and any of them reads.
class DateFormat {
 public:
  // ISO 8601 or milliseconds.
  DateFormat() = default;
  [[nodiscard]] static absl::StatusOr<DateFormat> Compile(std::string_view text);

  // With `round_up`, the parts of the time of day that were left out are as late as they can be.
  [[nodiscard]] absl::StatusOr<int64_t> Parse(std::string_view text,
                                              absl::TimeZone zone = absl::UTCTimeZone(),
                                              bool round_up = false) const;
  // The same, and also date math: now-7d/d, or 2026-03-01||+1M.
  [[nodiscard]] absl::StatusOr<int64_t> Evaluate(std::string_view text,
                                                 absl::TimeZone zone = absl::UTCTimeZone(),
                                                 bool round_up = false,
                                                 std::optional<int64_t> now = {}) const;
  [[nodiscard]] std::string Print(int64_t millis, absl::TimeZone zone = absl::UTCTimeZone()) const;

  [[nodiscard]] bool is_default() const { return choices_.empty(); }

  // A letter of a pattern and how often it is repeated, or a literal character with a width of 0.
  struct Piece {
    char letter;
    uint8_t width;
  };

 private:
  enum class Style : uint8_t { kIso, kMillis, kSeconds, kPattern };
  struct Choice {
    Style style;
    std::vector<Piece> pieces;
  };

  [[nodiscard]] static std::optional<int64_t> ParseAs(const Choice& choice, std::string_view text,
                                                      absl::TimeZone zone, bool round_up);

  std::string text_;
  std::vector<Choice> choices_;
};

}  // namespace ordex

#include "migration/tables/written_date.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "base/timestamp.h"

namespace ordex {
namespace {

constexpr int64_t kDay = 86'400'000;

absl::Status NoDate(std::string_view text) {
  return Error(Fault::kBadDocument, "{} is not a date; write it like 2026-03-01 08:00:00",
               Quoted(text));
}

int64_t OnTheWall(int64_t millis, absl::TimeZone zone) {
  const absl::TimeZone::CivilInfo wall = absl::UTCTimeZone().At(absl::FromUnixMillis(millis));
  return absl::ToUnixMillis(zone.At(wall.cs).pre + wall.subsecond);
}

// From 1, of the name that starts so. Otherwise 0.
int PlaceIn(std::string_view names, std::string_view word) {
  const std::vector<std::string_view> all = Split(names, ' ');
  const auto found =
      std::ranges::find_if(all, [word](std::string_view name) { return name.starts_with(word); });
  return word.size() < 3 || found == all.end() ? 0 : static_cast<int>(found - all.begin()) + 1;
}

// The pieces of a date, in lower case, as they are written.
struct Pieces {
  std::vector<std::string_view> numbers;  // Of the day, month and year.
  int named_month = 0;
  std::string_view clock;
  std::string_view half;  // am or pm.
  std::string_view offset;

  bool TakeWord(std::string_view word) {
    if (const int month = PlaceIn(
            "january february march april may june july august september october november december",
            word))
      return std::exchange(named_month, month) == 0;
    if (word == "am" || word == "pm") return std::exchange(half, word).empty();
    if (word == "z" || word == "utc" || word == "gmt") return std::exchange(offset, "Z").empty();
    return std::ranges::count(Split("t at st nd rd th", ' '), word) > 0 ||
           PlaceIn("monday tuesday wednesday thursday friday saturday sunday", word) > 0;
  }

  bool Read(std::string_view text) {
    const auto take = [&text](std::string_view characters, size_t from) {
      const std::string_view piece = text.substr(0, text.find_first_not_of(characters, from));
      text.remove_prefix(piece.size());
      return piece;
    };
    while (!text.empty()) {
      const size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
      if (digits > 0 && text.substr(digits).starts_with(':') && clock.empty()) {
        clock = take("0123456789:.", 0);
      } else if (digits > 0) {
        numbers.push_back(take("0123456789", 0));
      } else if (absl::ascii_isalpha(text[0])) {
        if (!TakeWord(take("abcdefghijklmnopqrstuvwxyz", 0))) return false;
      } else if (!clock.empty() && numbers.size() + (named_month > 0 ? 1 : 0) == 3 &&
                 (text[0] == '+' || text[0] == '-')) {
        offset = take("0123456789:", 1);
      } else if (text.find_first_of(" /-.,") == 0) {
        text.remove_prefix(1);
      } else {
        return false;
      }
    }
    return true;
  }

  // As ISO 8601 has it after the T. Empty if it cannot be.
  [[nodiscard]] std::string Time() const {
    if (clock.empty()) return half.empty() ? fmt::format("00:00{}", offset) : "";
    const size_t colon = clock.find(':');
    int hour = ParseNumber<int>(clock.substr(0, colon)).value_or(99);
    if (!half.empty() && hour > 12) return "";
    if (!half.empty()) hour = (hour % 12) + (half == "pm" ? 12 : 0);
    return fmt::format("{:02}{}{}", hour, clock.substr(colon), offset);
  }
};

// Which of the three numbers is which.
absl::StatusOr<std::string_view> OrderOf(const Pieces& pieces, std::string_view text,
                                         const Spelling& spelling) {
  const std::vector<std::string_view>& numbers = pieces.numbers;
  const bool is_told = spelling.date_order.size() == 3;
  if (numbers[0].size() == 4) return "ymd";
  if (pieces.named_month > 0)
    return spelling.date_order == "ymd" && numbers[2].size() < 4 ? "ymd" : "dmy";
  if (is_told) return std::string_view(spelling.date_order);
  const int first = ParseNumber<int>(numbers[0]).value_or(0);
  const int second = ParseNumber<int>(numbers[1]).value_or(0);
  if (numbers[2].size() == 4 && (first > 12 || first == second)) return "dmy";
  if (numbers[2].size() == 4 && second > 12) return "mdy";
  return BadArgument(
      "{} could be day-first or month-first; say which with --date-format dmy, mdy or ymd",
      Quoted(text));
}

absl::StatusOr<int64_t> ReadPieces(std::string_view text, const Spelling& spelling) {
  constexpr size_t kLongest = 80;
  const std::string plain = absl::StrReplaceAll(
      absl::AsciiStrToLower(ToAbsl(text.substr(0, kLongest))), {{"年", "/"},
                                                                {"月", "/"},
                                                                {"日", " "},
                                                                {"时", ":"},
                                                                {"分", ":"},
                                                                {"秒", ""},
                                                                {"上午", " am "},
                                                                {"下午", " pm "},
                                                                {"\u00A0", " "},
                                                                {"\u202F", " "},
                                                                {"a.m.", "am"},
                                                                {"p.m.", "pm"}});
  Pieces pieces;
  if (text.size() > kLongest || !pieces.Read(plain)) return NoDate(text);
  if (pieces.clock.ends_with(':')) pieces.clock.remove_suffix(1);
  const std::string month = std::to_string(pieces.named_month);
  if (pieces.named_month > 0 && !pieces.numbers.empty())
    pieces.numbers.insert(pieces.numbers.begin() + 1, month);
  if (pieces.numbers.size() != 3) return NoDate(text);
  ASSIGN_OR_RETURN(const std::string_view order, OrderOf(pieces, text, spelling));
  const std::string_view year = pieces.numbers[order.find('y')];
  const std::string_view century = year.size() != 2 ? "" : (year < "70" ? "20" : "19");
  const std::optional<Timestamp> instant = ParseTimestamp(
      fmt::format("{}{}-{:0>2}-{:0>2}T{}", century, year, pieces.numbers[order.find('m')],
                  pieces.numbers[order.find('d')], pieces.Time()),
      spelling.zone);
  return instant ? absl::StatusOr<int64_t>(instant->millis) : NoDate(text);
}

absl::StatusOr<int64_t> ReadDigits(std::string_view text, const Spelling& spelling) {
  // 2026031420 is sooner an hour of 2026 than a second of 2034.
  if ((text.size() == 10 && !text.starts_with("20")) || text.size() == 13)
    return *ParseNumber<int64_t>(text) * (text.size() == 10 ? 1000 : 1);
  if (text.size() != 8 && text.size() != 12 && text.size() != 14) return NoDate(text);
  const bool is_year_last = spelling.date_order == "dmy" || spelling.date_order == "mdy";
  const size_t cut = is_year_last ? 2 : 4;
  std::string parted = fmt::format("{}/{}/{}", text.substr(0, cut), text.substr(cut, 2),
                                   text.substr(cut + 2, 6 - cut));
  for (size_t at = 8; at < text.size(); at += 2)
    parted.append(at == 8 ? " " : ":").append(text.substr(at, 2));
  // 01121012 is far likelier to be a slip than the year 112.
  if (!is_year_last && !text.starts_with("19") && !text.starts_with("20")) return NoDate(text);
  const absl::StatusOr<int64_t> instant = ReadPieces(parted, spelling);
  return instant.ok() ? instant : NoDate(text);
}

}  // namespace

absl::StatusOr<int64_t> ReadWrittenDate(std::string_view text, const Spelling& spelling) {
  constexpr size_t kDateSize = 10;
  thread_local std::string iso;
  iso = text;
  if (iso.size() > kDateSize && iso[kDateSize] == ' ') iso[kDateSize] = 'T';
  if (const std::optional<Timestamp> instant = ParseTimestamp(iso, spelling.zone);
      instant && instant->has_day)
    return instant->millis;
  std::ranges::replace(iso, ',', '.');
  if (const std::optional<double> days = ParseNumber<double>(iso);
      days && *days >= 10'000 && *days < 100'000) {
    constexpr double kEpochSerial = 25'569;
    if (spelling.date_order == "excel")
      return OnTheWall(1000 * std::llround((*days - kEpochSerial) * 86'400), spelling.zone);
    return Error(Fault::kBadDocument,
                 "{} is not a date; for a spreadsheet's count of days give --date-format excel",
                 Quoted(text));
  }
  return std::ranges::all_of(text, IsDigit) ? ReadDigits(text, spelling)
                                            : ReadPieces(text, spelling);
}

absl::StatusOr<int64_t> ReadWallClock(std::string_view number, absl::TimeZone zone) {
  const std::optional<int64_t> count = ParseNumber<int64_t>(number);
  if (!count || *count < 0) return NoDate(number);
  if (number.size() <= 5) return OnTheWall(*count * kDay, zone);
  // Debezium has no seconds, so that is a number in the table, and an instant.
  if (number.size() == 10) return *count * 1000;
  if (number.size() < 12) return NoDate(number);
  return OnTheWall(*count / (number.size() <= 14 ? 1 : (number.size() <= 17 ? 1000 : 1'000'000)),
                   zone);
}

}  // namespace ordex

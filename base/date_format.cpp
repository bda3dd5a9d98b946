#include "base/date_format.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/date_math.h"
#include "base/text.h"

namespace ordex {
namespace {

using Piece = DateFormat::Piece;

constexpr int64_t kYear10000 = 253'402'300'800'000;
constexpr size_t kMaxFormatBytes = 500;
// In the order of a civil time's fields, and then milliseconds.
constexpr std::string_view kNumberLetters = "yMdHmsS";
constexpr std::array<std::string_view, 12> kMonths = {
    "January", "February", "March",     "April",   "May",      "June",
    "July",    "August",   "September", "October", "November", "December"};

constexpr std::array<std::pair<std::string_view, std::string_view>, 16> kNamedPatterns = {
    {{"date", "yyyy-MM-dd"},
     {"year_month_day", "yyyy-MM-dd"},
     {"year_month", "yyyy-MM"},
     {"year", "yyyy"},
     {"basic_date", "yyyyMMdd"},
     {"basic_date_time", "yyyyMMdd'T'HHmmss.SSSXX"},
     {"basic_date_time_no_millis", "yyyyMMdd'T'HHmmssXX"},
     {"date_time", "yyyy-MM-dd'T'HH:mm:ss.SSSXXX"},
     {"date_time_no_millis", "yyyy-MM-dd'T'HH:mm:ssXXX"},
     {"date_hour", "yyyy-MM-dd'T'HH"},
     {"date_hour_minute", "yyyy-MM-dd'T'HH:mm"},
     {"date_hour_minute_second", "yyyy-MM-dd'T'HH:mm:ss"},
     {"date_hour_minute_second_millis", "yyyy-MM-dd'T'HH:mm:ss.SSS"},
     {"date_hour_minute_second_fraction", "yyyy-MM-dd'T'HH:mm:ss.SSS"},
     {"hour_minute", "HH:mm"},
     {"hour_minute_second", "HH:mm:ss"}}};

absl::StatusOr<std::vector<Piece>> CompilePattern(std::string_view pattern) {
  std::vector<Piece> pieces;
  bool is_quoted = false;
  for (size_t at = 0; at < pattern.size(); ++at) {
    const char c = pattern[at];
    if (c == '\'') {
      is_quoted = !is_quoted;
    } else if (is_quoted || (!absl::ascii_isalpha(c) && c != '[' && c != ']')) {
      pieces.push_back({c, 0});
    } else if (at > 0 && pattern[at - 1] == c) {
      pieces.back().width = std::min(pieces.back().width + 1, 9);
    } else if (c == 'u' || c == 'X' || c == 'Z' || kNumberLetters.contains(c)) {
      pieces.push_back({c == 'u' ? 'y' : c, 1});
    } else {
      return BadArgument("the date format {} is not supported, for its {}", Quoted(pattern), c);
    }
  }
  return pieces;
}

std::optional<int> TakeNumber(Piece piece, std::string_view& text) {
  if (piece.letter == 'M' && piece.width >= 3) {
    for (size_t month = 0; month < kMonths.size(); ++month) {
      const std::string_view name = kMonths[month].substr(0, piece.width == 3 ? 3 : 9);
      if (!text.starts_with(name)) continue;
      text.remove_prefix(name.size());
      return month + 1;
    }
    return std::nullopt;
  }
  const size_t most =
      piece.width > 1 || piece.letter == 'S' ? piece.width : 2 + (piece.letter == 'y' ? 2 : 0);
  const std::string_view digits =
      text.substr(0, std::min(most, text.find_first_not_of("0123456789")));
  text.remove_prefix(digits.size());
  if (digits.size() < piece.width) return std::nullopt;
  if (piece.letter == 'S') return ParseNumber<int>((std::string(digits) + "00").substr(0, 3));
  return ParseNumber<int>(digits).value_or(0) +
         (piece.letter == 'y' && piece.width == 2 ? 2000 : 0);
}

std::optional<int64_t> ParsePattern(const std::vector<Piece>& pieces, std::string_view text,
                                    absl::TimeZone zone, bool round_up) {
  std::array<int, 7> parts = {1970, 1, 1, 0, 0, 0, 0};
  if (round_up) parts = {1970, 1, 1, 23, 59, 59, 999};
  for (const Piece piece : pieces) {
    if (piece.width == 0) {
      if (!text.starts_with(piece.letter)) return std::nullopt;
      text.remove_prefix(1);
    } else if (piece.letter == 'X' || piece.letter == 'Z') {
      const std::string_view offset =
          text.substr(0, text.starts_with('Z') ? 1 : text.find_first_not_of("+-:0123456789"));
      const std::optional<Timestamp> epoch =
          ParseTimestamp(fmt::format("1970-01-01T00:00:00{}", offset));
      if (offset.empty() || !epoch) return std::nullopt;
      zone = absl::FixedTimeZone(static_cast<int>(-epoch->millis / 1000));
      text.remove_prefix(offset.size());
    } else if (const std::optional<int> number = TakeNumber(piece, text)) {
      parts[kNumberLetters.find(piece.letter)] = *number;
    } else {
      return std::nullopt;
    }
  }
  const absl::CivilSecond local(parts[0], parts[1], parts[2], parts[3], parts[4], parts[5]);
  const std::array<int, 6> normal = {static_cast<int>(local.year()),
                                     local.month(),
                                     local.day(),
                                     local.hour(),
                                     local.minute(),
                                     local.second()};
  if (!text.empty() || !std::equal(normal.begin(), normal.end(), parts.begin()))
    return std::nullopt;
  return absl::ToUnixMillis(zone.At(local).pre) + parts[6];
}

std::string PrintPiece(Piece piece, int64_t millis, absl::TimeZone zone) {
  const absl::TimeZone::CivilInfo info = zone.At(absl::FromUnixMillis(millis));
  if (piece.width == 0) return {piece.letter};
  if (piece.letter == 'X' || piece.letter == 'Z') {
    if (piece.letter == 'X' && info.offset == 0) return "Z";
    const int minutes = std::abs(info.offset) / 60;
    const bool has_colon = piece.width >= (piece.letter == 'X' ? 3 : 5);
    return fmt::format("{}{:02}{}{:02}", info.offset < 0 ? '-' : '+', minutes / 60,
                       has_colon ? ":" : "", minutes % 60);
  }
  if (piece.letter == 'S')
    return fmt::format("{:03}000000", ((millis % 1000) + 1000) % 1000).substr(0, piece.width);
  if (piece.letter == 'M' && piece.width >= 3)
    return std::string(kMonths[info.cs.month() - 1].substr(0, piece.width == 3 ? 3 : 9));
  const std::array<int64_t, 6> parts = {piece.width == 2 ? info.cs.year() % 100 : info.cs.year(),
                                        info.cs.month(),
                                        info.cs.day(),
                                        info.cs.hour(),
                                        info.cs.minute(),
                                        info.cs.second()};
  return fmt::format("{:0{}}", parts[kNumberLetters.find(piece.letter)], piece.width);
}

}  // namespace

absl::StatusOr<DateFormat> DateFormat::Compile(std::string_view text) {
  if (text.size() > kMaxFormatBytes)
    return BadArgument("a date format has at most {} bytes", kMaxFormatBytes);
  DateFormat format;
  format.text_ = text;
  for (std::string_view part : Split(text, '|')) {
    if (part.empty()) continue;
    const std::string_view name = part.substr(part.starts_with("strict_") ? 7 : 0);
    Choice& choice = format.choices_.emplace_back(Choice{Style::kPattern});
    if (name == "date_optional_time" || name == "date_optional_time_nanos" || name == "iso8601" ||
        name == "rfc3339_lenient")
      choice.style = Style::kIso;
    if (name == "epoch_millis") choice.style = Style::kMillis;
    if (name == "epoch_second") choice.style = Style::kSeconds;
    if (choice.style != Style::kPattern) continue;
    const auto* named =
        std::ranges::find(kNamedPatterns, name, [](const auto& entry) { return entry.first; });
    ASSIGN_OR_RETURN(choice.pieces,
                     CompilePattern(named != kNamedPatterns.end() ? named->second : part));
  }
  return format;
}

std::optional<int64_t> DateFormat::ParseAs(const Choice& choice, std::string_view text,
                                           absl::TimeZone zone, bool round_up) {
  if (choice.style == Style::kPattern) return ParsePattern(choice.pieces, text, zone, round_up);
  if (choice.style == Style::kIso) {
    const std::optional<Timestamp> stamp = ParseTimestamp(text, zone, round_up);
    return stamp ? std::optional(stamp->millis) : std::nullopt;
  }
  const std::optional<long double> number = ParseNumber<long double>(text);
  const long double millis = std::floor(
      (number.value_or(kYear10000) * (choice.style == Style::kSeconds ? 1000 : 1)) + 1e-4L);
  if (!(std::abs(millis) < kYear10000)) return std::nullopt;
  return static_cast<int64_t>(millis) +
         (choice.style == Style::kSeconds && round_up && !text.contains('.') ? 999 : 0);
}

absl::StatusOr<int64_t> DateFormat::Parse(std::string_view text, absl::TimeZone zone,
                                          bool round_up) const {
  for (const Choice& choice : choices_) {
    if (const std::optional<int64_t> millis = ParseAs(choice, text, zone, round_up)) return *millis;
  }
  if (!is_default())
    return BadArgument("{} is not a date in the format {}", Quoted(text), Quoted(text_));
  if (const auto stamp = ParseTimestamp(text, zone, round_up)) return stamp->millis;
  if (const auto millis = ParseNumber<int64_t>(text)) {
    if (*millis > -kYear10000 && *millis < kYear10000) return *millis;
    return BadArgument("{} is out of range for the type date", Quoted(text));
  }
  if (ParseTimestamp(std::string(text) + 'Z'))
    return BadArgument("{} has no time zone; add its offset, such as +08:00, or Z for UTC",
                       Quoted(text));
  return BadArgument("{} is not a date; write it like 2026-03-01T08:00:00+08:00", Quoted(text));
}

absl::StatusOr<int64_t> DateFormat::Evaluate(std::string_view text, absl::TimeZone zone,
                                             bool round_up, std::optional<int64_t> now) const {
  if (text.starts_with("now"))
    return ApplyDateMath(now.value_or(NowMillis()), text.substr(3), zone, round_up);
  const size_t bars = text.find("||");
  if (bars == std::string_view::npos) return Parse(text, zone, round_up);
  ASSIGN_OR_RETURN(const int64_t anchor, Parse(text.substr(0, bars), zone));
  return ApplyDateMath(anchor, text.substr(bars + 2), zone, round_up);
}

std::string DateFormat::Print(int64_t millis, absl::TimeZone zone) const {
  if (is_default() || choices_[0].style == Style::kIso) return FormatTimestamp(millis, zone);
  if (choices_[0].style == Style::kMillis) return std::to_string(millis);
  if (choices_[0].style == Style::kSeconds)
    return fmt::format("{}", static_cast<double>(millis) / 1000);
  std::string text;
  for (const Piece piece : choices_[0].pieces) text += PrintPiece(piece, millis, zone);
  return text;
}

}  // namespace ordex

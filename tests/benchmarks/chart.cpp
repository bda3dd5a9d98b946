#include "tests/benchmarks/chart.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

namespace ordex::bench {

std::string DrawChart(std::string_view title, const std::vector<std::string>& series,
                      const std::vector<ChartRow>& rows) {
  constexpr int kWidth = 860;
  constexpr int kLeft = 330;
  constexpr int kTop = 84;
  constexpr int kRowHeight = 21;
  constexpr int kDecade = 82;
  constexpr std::array kTicks = {"1 µs", "10 µs", "100 µs", "1 ms", "10 ms", "100 ms", "1 s"};
  constexpr std::array kColours = {"#9ecae1", "#3182bd", "#08306b"};
  const int bottom = kTop + (kRowHeight * static_cast<int>(rows.size()));
  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {1}" font-family="sans-serif" font-size="13" fill="#222">)"
      R"(<rect width="{0}" height="{1}" fill="#fff"/><text x="16" y="26" font-size="16" font-weight="bold">{2}</text>)",
      kWidth, bottom + 10, title);
  const auto dot = [&](double x, int y, size_t one) {
    svg += fmt::format(R"(<circle cx="{:.0f}" cy="{}" r="{}" fill="{}"/>)", x, y,
                       7 - (one % 3 * 3 / 2), kColours[one % kColours.size()]);
  };
  for (int i = 0; i < std::ssize(series); ++i) {
    dot(kLeft + (170 * i), 46, i);
    svg += fmt::format(R"(<text x="{}" y="50">{}</text>)", kLeft + (170 * i) + 12, series[i]);
  }
  for (int i = 0; i < std::ssize(kTicks); ++i)
    svg += fmt::format(
        R"(<path d="M{0} {1}V{2}" stroke="#ddd"/><text x="{0}" y="{3}" text-anchor="middle" fill="#666">{4}</text>)",
        kLeft + (kDecade * i), kTop - 4, bottom, kTop - 10, kTicks[i]);
  int y = kTop + (kRowHeight / 2);
  for (const ChartRow& row : rows) {
    svg += fmt::format(
        "\n"
        R"(<text x="{}" y="{}" text-anchor="end">{}</text><path d="M{} {}h{}" stroke="#f0f0f0"/>)",
        kLeft - 14, y + 4, row.name, kLeft, y, kDecade * (kTicks.size() - 1));
    for (size_t i = 0; i < row.micros.size(); ++i)
      dot(kLeft + (kDecade * std::log10(std::max(row.micros[i], 1.0))), y, i);
    y += kRowHeight;
  }
  return svg + "\n</svg>\n";
}

}  // namespace ordex::bench

#pragma once

#include <string>
#include <vector>

namespace ordex::bench {

struct ChartRow {
  std::string name;
  std::vector<double> micros;  // One for each series.
};

// An SVG with a line for each row, and on it a dot for each series, on a logarithmic scale.
[[nodiscard]] std::string DrawChart(std::string_view title, const std::vector<std::string>& series,
                                    const std::vector<ChartRow>& rows);

}  // namespace ordex::bench

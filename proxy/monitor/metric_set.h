#pragma once

#include <prometheus/metric_family.h>

#include <string>
#include <string_view>
#include <vector>

namespace ordex {

// One scrape, as it is being put together.
class MetricSet {
 public:
  using Labels = std::vector<prometheus::ClientMetric::Label>;

  // `name` comes without ordex_. One that ends in _total is a counter, and any other a gauge.
  void Add(std::string_view name, std::string_view help, double value, Labels labels = {});
  void AddHistogram(std::string_view name, std::string_view help, prometheus::ClientMetric metric,
                    Labels labels);

  // In Prometheus's text format.
  [[nodiscard]] std::string ToText() const;

 private:
  prometheus::MetricFamily& FamilyOf(std::string_view name, std::string_view help,
                                     prometheus::MetricType type);

  std::vector<prometheus::MetricFamily> families_;
};

}  // namespace ordex

#include "proxy/monitor/metric_set.h"

#include <prometheus/text_serializer.h>

#include <algorithm>

namespace ordex {

using prometheus::MetricFamily;
using prometheus::MetricType;

MetricFamily& MetricSet::FamilyOf(std::string_view name, std::string_view help, MetricType type) {
  const std::string full_name = std::string("ordex_").append(name);
  const auto found = std::ranges::find(families_, full_name, &MetricFamily::name);
  return found != families_.end() ? *found
                                  : families_.emplace_back(full_name, std::string(help), type);
}

void MetricSet::Add(std::string_view name, std::string_view help, double value, Labels labels) {
  FamilyOf(name, help, name.ends_with("_total") ? MetricType::Counter : MetricType::Gauge)
      .metric.push_back({.label = std::move(labels), .counter = {value}, .gauge = {value}});
}

void MetricSet::AddHistogram(std::string_view name, std::string_view help,
                             prometheus::ClientMetric metric, Labels labels) {
  metric.label = std::move(labels);
  FamilyOf(name, help, MetricType::Histogram).metric.push_back(std::move(metric));
}

std::string MetricSet::ToText() const { return prometheus::TextSerializer().Serialize(families_); }

}  // namespace ordex

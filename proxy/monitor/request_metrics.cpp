#include "proxy/monitor/request_metrics.h"

#include <prometheus/histogram.h>

#include "proxy/monitor/metric_set.h"

namespace ordex {

RequestMetrics::RequestMetrics(std::span<const Route> routes) {
  const std::vector<double> bounds = {0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025,
                                      0.05,   0.1,     0.25,   0.5,   1,      2.5,   10};
  for (const Route& route : routes) {
    entries_.emplace_back(fmt::format("{} {}", route.methods, route.pattern),
                          std::make_unique<prometheus::Histogram>(bounds));
  }
  entries_.emplace_back("other", std::make_unique<prometheus::Histogram>(bounds));
}

RequestMetrics::~RequestMetrics() = default;

void RequestMetrics::Add(std::optional<size_t> route, int status, double seconds,
                         bool is_over_quota) {
  const size_t place = route.value_or(entries_.size() - 1);
  entries_[place].seconds->Observe(seconds);
  if (status < 400) return;
  if (status == 429) ++(is_over_quota ? over_quota_ : overloaded_);
  if (status >= 500) ++failed_;
  const std::lock_guard lock(mutex_);
  ++errors_[{place, status}];
}

void RequestMetrics::Collect(MetricSet& out) const {
  for (const auto& [name, seconds] : entries_) {
    prometheus::ClientMetric metric = seconds->Collect();
    if (metric.histogram.sample_count == 0) continue;
    out.AddHistogram("request_duration_seconds", "From a request's head to its reply's",
                     std::move(metric), {{"route", name}});
  }
  constexpr std::string_view kShed = "Requests refused with a 429";
  out.Add("requests_shed_total", kShed, over_quota_, {{"cause", "quota"}});
  out.Add("requests_shed_total", kShed, overloaded_, {{"cause", "overload"}});
  out.Add("requests_failed_total", "Requests answered with a 5xx", failed_);
  const std::lock_guard lock(mutex_);
  for (const auto& [which, count] : errors_) {
    out.Add("request_errors_total", "Requests answered with a 4xx or a 5xx", count,
            {{"route", entries_[which.first].name}, {"status", std::to_string(which.second)}});
  }
}

}  // namespace ordex

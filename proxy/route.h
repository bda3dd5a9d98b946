#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "base/http_message.h"
#include "base/json.h"
#include "base/url.h"
#include "proxy/caller.h"
#include "proxy/services.h"

namespace ordex {

inline constexpr size_t kMaxBulkBytes = size_t{100} << 20;  // As on Elasticsearch.
inline constexpr size_t kMaxBulkActions = 500'000;

// A request that has been matched to a route and let in. Everything outlives the handler.
struct Call {
  const Services& services;
  const ClusterMap& map;
  const Caller& caller;
  const HttpRequest& request;
  const Target& target;
  std::span<const std::string_view> path;  // What stood for each {} of the route.

  // Empty if it is absent.
  [[nodiscard]] std::string_view Parameter(std::string_view name) const {
    const std::string* value = target.Find(name);
    return value != nullptr ? std::string_view(*value) : std::string_view();
  }
  // The body as a JSON object; a JSON null if there is none.
  [[nodiscard]] absl::StatusOr<const Json*> ParseBody(JsonDocument& json) const;
};

using Reply = Future<absl::StatusOr<HttpResponse>>;

enum class Access : uint8_t { kOpen, kAnyKey, kRead, kWrite, kMetrics, kAdmin };

// One endpoint. A handler that fails with kStaleMap is run again, so it must have changed nothing.
struct Route {
  std::string_view methods;  // Separated by spaces. GET also answers HEAD.
  std::string_view pattern;  // Such as /v1/merchants/{}/orders.
  Access access;
  Reply (*handler)(const Call&);
  std::string_view
      parameters;  // Separated by spaces; any other is refused. * leaves it to the handler.
  size_t max_body_bytes = kMaxJsonBytes;
};

// Whether a target or a pattern is ordex's own, and not of the Elasticsearch protocol.
[[nodiscard]] inline bool IsRest(std::string_view path) {
  return path.starts_with("/v1/") || path.starts_with("/healthz") ||
         path.starts_with("/openapi.json") || path == "/metrics" || path == "/console" ||
         path.starts_with("/console/");
}

[[nodiscard]] HttpResponse JsonResponse(std::string body, int status = 200);

// With the header Ordex-Served-By, unless that would say scan.
[[nodiscard]] HttpResponse SearchResponse(std::string body, ServedBy served_by);

// The lines of a JSON Lines body that are not blank.
class LineReader {
 public:
  explicit LineReader(std::string_view body) : rest_(body) {}

  // Empty at the end.
  std::string_view Next();
  // Of the line that was returned last, from 1.
  [[nodiscard]] size_t number() const { return number_; }

 private:
  std::string_view rest_;
  size_t number_ = 0;
};

}  // namespace ordex

#include "proxy/route.h"

#include "base/text.h"

namespace ordex {

absl::StatusOr<const Json*> Call::ParseBody(JsonDocument& json) const {
  static constexpr Json kNoBody{};
  return Trim(request.body).empty() ? &kNoBody : json.ParseObject(request.body);
}

HttpResponse JsonResponse(std::string body, int status) {
  HttpResponse response;
  response.status = status;
  response.headers.reserve(4);
  response.headers.emplace_back("Content-Type", "application/json");
  response.body = std::move(body);
  return response;
}

std::string_view LineReader::Next() {
  while (!rest_.empty()) {
    const size_t end = std::min(rest_.find('\n'), rest_.size());
    const std::string_view line = Trim(rest_.substr(0, end));
    rest_.remove_prefix(std::min(end + 1, rest_.size()));
    ++number_;
    if (!line.empty()) return line;
  }
  return {};
}

HttpResponse SearchResponse(std::string body, ServedBy served_by) {
  HttpResponse response = JsonResponse(std::move(body));
  if (served_by != ServedBy::kScan)
    response.headers.emplace_back("Ordex-Served-By", NameOf(served_by));
  return response;
}

}  // namespace ordex

#pragma once

#include "base/http_message.h"
#include "base/json_writer.h"
#include "base/status.h"

// The two shapes in which a failure reaches a user.
namespace ordex {

[[nodiscard]] int HttpStatusOf(const absl::Status& error);

// Whether the fault is the service's, so that the same request may work later.
[[nodiscard]] inline bool IsPassing(const absl::Status& error) {
  return HttpStatusOf(error) == 429 || HttpStatusOf(error) >= 500;
}

// An RFC 9457 problem document, for /v1.
void WriteProblem(const absl::Status& error, JsonWriter& out);
[[nodiscard]] HttpResponse ProblemResponse(const absl::Status& error);

// Elasticsearch's shape, for everything else.
[[nodiscard]] HttpResponse ElasticErrorResponse(const absl::Status& error);
// The members "type" and "reason".
void WriteElasticCause(const absl::Status& error, JsonWriter& out);

}  // namespace ordex

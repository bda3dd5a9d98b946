#pragma once

#include "base/http_message.h"
#include "base/json_writer.h"
#include "base/status.h"

// The two shapes in which a failure reaches a user.
namespace ordex {

[[nodiscard]] int HttpStatusOf(const absl::Status& error);

// An RFC 9457 problem document, for /v1.
[[nodiscard]] HttpResponse ProblemResponse(const absl::Status& error);

// Elasticsearch's shape, for everything else.
[[nodiscard]] HttpResponse ElasticErrorResponse(const absl::Status& error);
// The members "type" and "reason".
void WriteElasticCause(const absl::Status& error, JsonWriter& out);

}  // namespace ordex

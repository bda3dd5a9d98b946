#pragma once

#include <string>

#include "base/http_message.h"
#include "base/log.h"

namespace ordex {

// Appends a line of JSON for an admin action to the file at `path`, and syncs it. The file is
// opened each time, so it can be rotated. A failure is logged, as the action has happened anyway.
void Audit(const std::string& path, const std::string& client, RequestId id,
           std::string_view pattern, const HttpRequest& request, int status);

}  // namespace ordex

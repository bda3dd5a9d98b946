#pragma once

#include <string>
#include <string_view>

#include "base/status.h"

// The parameter filter_path: paths with commas between, of which those with a - are left out. In a
// path, * stands for any part of a name and ** for any number of names.
namespace ordex {

[[nodiscard]] absl::Status CheckReplyFilter(std::string_view paths);
// Also leaves out the objects and arrays in which nothing is left.
[[nodiscard]] std::string FilterReply(std::string json, std::string_view paths);

}  // namespace ordex

#include "base/status.h"

#include <absl/strings/cord.h>

#include <cstdio>
#include <cstdlib>

namespace ordex {
namespace {

constexpr const char* kFaultPayload = "ordex/fault";
constexpr const char* kFieldPayload = "ordex/field";

}  // namespace

absl::Status WithField(absl::Status status, std::string_view field) {
  if (!field.empty()) status.SetPayload(kFieldPayload, absl::Cord(std::string(field)));
  return status;
}

absl::Status MakeError(Fault fault, std::string_view message) {
  absl::Status status(absl::StatusCode::kUnknown, {message.data(), message.size()});
  status.SetPayload(kFaultPayload, absl::Cord(std::string(1, static_cast<char>(fault))));
  return status;
}

Fault FaultOf(const absl::Status& status) {
  const auto payload = status.GetPayload(kFaultPayload);
  return payload ? static_cast<Fault>((*payload)[0]) : Fault::kInternal;
}

std::string_view MessageOf(const absl::Status& status) {
  return {status.message().data(), status.message().size()};
}

absl::Status AboutField(std::string_view field, const absl::Status& status) {
  if (status.ok()) return status;
  return WithField(Error(FaultOf(status), "{}: {}", field, MessageOf(status)), field);
}

std::string FieldOf(const absl::Status& status) {
  const auto payload = status.GetPayload(kFieldPayload);
  return payload ? std::string(*payload) : std::string();
}

absl::Status Reclassify(const absl::Status& status, Fault fault) {
  if (status.ok()) return status;
  return WithField(MakeError(fault, MessageOf(status)), FieldOf(status));
}

void Die(std::string_view broken, std::source_location where) {
  fmt::print(stderr, "ordex has a bug: {}:{} requires that {}\n", where.file_name(), where.line(),
             broken);
  std::abort();
}

}  // namespace ordex

#pragma once

#include <absl/status/status.h>
#include <absl/status/statusor.h>
#include <fmt/core.h>

#include <cstdint>
#include <source_location>
#include <string>
#include <string_view>

namespace ordex {

// Why a call failed. Code branches on this; each API front turns it into its own error shape.
enum class Fault : uint8_t {
  kInternal,
  kBadArgument,
  kBadSyntax,
  kBadDocument,
  kBadIndexName,
  kIndexExists,
  kTooManyBuckets,
  kTooLarge,
  kUnauthenticated,
  kForbidden,
  kNotFound,
  kNoIndex,
  kNoDocument,
  kBadMethod,
  kConflict,
  kPreconditionFailed,
  kOverloaded,
  kUnavailable,     // Nothing was changed, and a retry may work.
  kStaleMap,        // The caller planned with an outdated cluster map. Nothing was changed.
  kNotReady,        // This node cannot serve that shard now. This attempt changed nothing.
  kUnknownOutcome,  // A write may or may not have been applied.
  kDamaged,
  kStrictMapping,
  kNoContext,  // A scroll or a point in time has ended.
  kNoAlias,
  kTimedOut,
  kNoSpace,  // A disk is too full for what was asked.
};

[[nodiscard]] absl::Status MakeError(Fault fault, std::string_view message);

template <typename... Args>
[[nodiscard]] absl::Status Error(Fault fault, fmt::format_string<Args...> format, Args&&... args) {
  return MakeError(fault, fmt::vformat(format, fmt::make_format_args(args...)));
}

template <typename... Args>
[[nodiscard]] absl::Status BadArgument(fmt::format_string<Args...> format, Args&&... args) {
  return MakeError(Fault::kBadArgument, fmt::vformat(format, fmt::make_format_args(args...)));
}

// Requires: `status` is an error.
[[nodiscard]] Fault FaultOf(const absl::Status& status);
[[nodiscard]] std::string_view MessageOf(const absl::Status& status);

// Whether the error is a bug or damage. Its message then quotes nothing that a user sent.
[[nodiscard]] inline bool IsBreakage(const absl::Status& error) {
  return FaultOf(error) == Fault::kInternal || FaultOf(error) == Fault::kDamaged;
}

// Records the field or parameter at fault, and starts the message with its name.
[[nodiscard]] absl::Status AboutField(std::string_view field, const absl::Status& status);
// Only records it.
[[nodiscard]] absl::Status WithField(absl::Status status, std::string_view field);
[[nodiscard]] std::string FieldOf(const absl::Status& status);

// The same message and field, under another fault.
[[nodiscard]] absl::Status Reclassify(const absl::Status& status, Fault fault);

[[noreturn]] void Die(std::string_view broken, std::source_location where);

// Stops the process if an invariant is broken. No request may be able to cause that.
inline void Require(bool holds, std::string_view invariant,
                    std::source_location where = std::source_location::current()) {
  if (!holds) [[unlikely]] {
    Die(invariant, where);
  }
}

}  // namespace ordex

#define ORDEX_JOIN_INNER(a, b) a##b
#define ORDEX_JOIN(a, b) ORDEX_JOIN_INNER(a, b)
#define ORDEX_CHECK_STATUS(leave, expression)                                 \
  do {                                                                        \
    if (absl::Status ordex_status = (expression); !ordex_status.ok()) {       \
      leave ordex_status; /* NOLINT(bugprone-macro-parentheses): a keyword */ \
    }                                                                         \
  } while (false)
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a keyword and a declaration.
#define ORDEX_UNWRAP(leave, result, target, expression) \
  auto result = (expression);                           \
  if (!result.ok()) leave std::move(result).status();   \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)

#define RETURN_IF_ERROR(expression) ORDEX_CHECK_STATUS(return, expression)
#define CO_RETURN_IF_ERROR(expression) ORDEX_CHECK_STATUS(co_return, expression)
#define ASSIGN_OR_RETURN(target, expression) \
  ORDEX_UNWRAP(return, ORDEX_JOIN(ordex_result_, __COUNTER__), target, expression)
#define CO_ASSIGN_OR_RETURN(target, expression) \
  ORDEX_UNWRAP(co_return, ORDEX_JOIN(ordex_result_, __COUNTER__), target, expression)

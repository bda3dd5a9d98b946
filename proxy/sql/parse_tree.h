#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/json.h"

namespace ordex {

// libpg_query recurses for each operator, and so a longer text could overflow its stack.
inline constexpr size_t kMaxSqlBytes = size_t{16} << 10;

// PostgreSQL's own parse of one statement, as JSON. Each node is an object with one member, whose
// name is the node's kind.
class ParseTree {
 public:
  [[nodiscard]] static absl::StatusOr<std::unique_ptr<ParseTree>> OfStatement(std::string_view sql);
  [[nodiscard]] static absl::StatusOr<std::unique_ptr<ParseTree>> OfExpression(
      std::string_view sql);

  [[nodiscard]] const Json& root() const { return *root_; }
  [[nodiscard]] const std::string& text() const { return text_; }

  // Puts the position of `body`, or of the first thing in it that has one, before the message.
  [[nodiscard]] absl::Status At(const Json& body, const absl::Status& problem) const;
  [[nodiscard]] absl::Status Unsupported(const Json& body, std::string_view what) const;
  // Of an A_Const that has "ival".
  [[nodiscard]] absl::StatusOr<int64_t> IntegerOf(const Json& constant) const;

 private:
  absl::Status Parse(std::string_view prefix, std::string_view sql);

  std::string text_;
  size_t prefix_size_ = 0;
  std::string tree_;
  JsonDocument json_{kReplyLimits};
  const Json* root_ = nullptr;
};

// A node's member, whose key is its kind.
[[nodiscard]] inline const Json& BodyOf(const Json& node) {
  return node.size > 0 ? *node.begin() : node;
}
// Of a list of String nodes. Any other is "*".
[[nodiscard]] std::vector<std::string_view> NamesIn(const Json& list);

}  // namespace ordex

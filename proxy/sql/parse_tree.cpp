#include "proxy/sql/parse_tree.h"

#include <pg_query.h>

#include "base/text.h"
#include "base/utf8.h"

namespace ordex {
namespace {

std::optional<size_t> FirstLocationIn(const Json& json) {
  if (const std::optional<size_t> own = ParseNumber<size_t>(json["location"].text)) return own;
  for (const Json& inner : json) {
    if (const std::optional<size_t> found = FirstLocationIn(inner)) return found;
  }
  return std::nullopt;
}

}  // namespace

absl::Status ParseTree::Parse(std::string_view prefix, std::string_view sql) {
  if (sql.size() > kMaxSqlBytes)
    return Error(Fault::kTooLarge, "it has {} bytes; the most allowed is {}", sql.size(),
                 kMaxSqlBytes);
  if (!IsUtf8(sql) || sql.contains('\0')) return BadArgument("it is not UTF-8, or has a zero byte");
  text_.assign(prefix).append(sql);
  prefix_size_ = prefix.size();
  const PgQueryParseResult result = pg_query_parse(text_.c_str());
  absl::Status status;
  if (result.error != nullptr) {
    status = Error(Fault::kBadSyntax, "at position {}: {}",
                   std::max(1, result.error->cursorpos - static_cast<int>(prefix_size_)),
                   Printable(result.error->message));
  } else {
    tree_ = result.parse_tree;
  }
  pg_query_free_parse_result(result);
  RETURN_IF_ERROR(status);
  const absl::StatusOr<const Json*> parsed = json_.ParseObject(tree_);
  if (!parsed.ok()) return BadArgument("it is nested too deeply, or has a text that is not UTF-8");
  const Json& statements = (**parsed)["stmts"];
  if (statements.size != 1)
    return BadArgument("it has {} statements, and needs one", statements.size);
  root_ = &(*statements.begin())["stmt"];
  return absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<ParseTree>> ParseTree::OfStatement(std::string_view sql) {
  auto tree = std::make_unique<ParseTree>();
  RETURN_IF_ERROR(tree->Parse("", sql));
  return tree;
}

absl::StatusOr<std::unique_ptr<ParseTree>> ParseTree::OfExpression(std::string_view sql) {
  auto tree = std::make_unique<ParseTree>();
  RETURN_IF_ERROR(tree->Parse("SELECT WHERE ", sql));
  const Json& select = BodyOf(tree->root());
  tree->root_ = &select["whereClause"];
  // Beside it there are always "limitOption" and "op".
  if (tree->root_->is_null() || select.size != 3)
    return BadArgument("it has to be one expression, with no clause after it");
  return tree;
}

absl::Status ParseTree::At(const Json& body, const absl::Status& problem) const {
  const std::optional<size_t> location = FirstLocationIn(body);
  if (problem.ok() || MessageOf(problem).starts_with("at position ")) return problem;
  const size_t position =
      1 + CountCodePoints(std::string_view(text_).substr(0, location.value_or(prefix_size_))) -
      prefix_size_;
  return Error(FaultOf(problem), "at position {}: {}", position, MessageOf(problem));
}

absl::Status ParseTree::Unsupported(const Json& body, std::string_view what) const {
  return At(body, BadArgument("{} is not supported", what));
}

absl::StatusOr<int64_t> ParseTree::IntegerOf(const Json& constant) const {
  if (const std::optional<int64_t> positive = ParseNumber<int64_t>(constant["ival"]["ival"].text))
    return *positive;
  // The JSON leaves out a value that is zero or negative.
  std::string_view written = std::string_view(text_).substr(FirstLocationIn(constant).value_or(0));
  const std::string_view signs = written.substr(0, written.find_first_not_of("-+( \t\r\n"));
  written.remove_prefix(signs.size());
  const std::optional<int64_t> size =
      ParseNumber<int64_t>(written.substr(0, written.find_first_not_of("0123456789")));
  if (!size || signs.contains("--")) return Unsupported(constant, "a comment inside a number");
  return -*size;
}

std::vector<std::string_view> NamesIn(const Json& list) {
  std::vector<std::string_view> names;
  for (const Json& node : list)
    names.push_back(BodyOf(node).key == "String" ? BodyOf(node)["sval"].text : "*");
  return names;
}

}  // namespace ordex

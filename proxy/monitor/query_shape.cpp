#include "proxy/monitor/query_shape.h"

#include <fmt/format.h>
#include <pg_query.h>

#include <set>

#include "base/json_writer.h"
#include "base/text.h"
#include "proxy/route.h"
#include "proxy/sql/parse_tree.h"

namespace ordex {
namespace {

constexpr size_t kMaxShapeBytes = 1000;

std::string ShapeOfSql(std::string_view sql) {
  if (sql.size() > kMaxSqlBytes) return "?";
  const PgQueryNormalizeResult masked = pg_query_normalize(std::string(sql).c_str());
  // Written anew from its tree, it has no comments, which may quote values too.
  const PgQueryProtobufParseResult tree =
      pg_query_parse_protobuf(masked.error == nullptr ? masked.normalized_query : "");
  std::string shape = "?";
  if (masked.error == nullptr && tree.error == nullptr) {
    const PgQueryDeparseResult written = pg_query_deparse_protobuf(tree.parse_tree);
    if (written.error == nullptr) shape = written.query;
    pg_query_free_deparse_result(written);
  }
  pg_query_free_protobuf_parse_result(tree);
  pg_query_free_normalize_result(masked);
  return shape;
}

void WriteShape(const Json& json, JsonWriter& out) {
  if (json.is_object()) {
    // The caller makes these names up, and may name a bucket after a buyer.
    const bool has_labels = json.key == "aggs" || json.key == "aggregations" ||
                            (json.key == "filters" && json.Find("filters") == nullptr);
    out.BeginObject();
    for (const Json& member : json) WriteShape(member, out.Key(has_labels ? "?" : member.key));
    out.EndObject();
  } else if (json.is_array()) {
    // A list of ids, or a batch of like searches, has one shape at any length.
    std::set<std::string> shapes;
    for (const Json& element : json) {
      std::string shape;
      JsonWriter inner(shape);
      WriteShape(element, inner);
      shapes.insert(std::move(shape));
    }
    out.Raw(fmt::format("[{}]", fmt::join(shapes, ",")));
  } else {
    out.Raw(json.key == "field" || json.key == "path" ? json.raw : "?");
  }
}

}  // namespace

std::string ShapeOfBody(std::string_view body) {
  JsonDocument json;
  const absl::StatusOr<const Json*> whole = json.ParseObject(body);
  std::string shape;
  JsonWriter out(shape);
  if (whole.ok()) {
    WriteShape(**whole, out);
    return shape;
  }
  LineReader lines(body);
  for (std::string_view line; shape.size() < kMaxShapeBytes && !(line = lines.Next()).empty();) {
    const absl::StatusOr<const Json*> parsed = json.ParseObject(line);
    if (!parsed.ok()) break;
    WriteShape(**parsed, out);
  }
  return shape;
}

std::string ShapeOfRequest(std::string_view method, std::string_view pattern, const Target& target,
                           std::string_view body) {
  std::set<std::string> names;
  for (const auto& [name, value] : target.parameters)
    names.insert(name == "sort" || name == "counts" ? fmt::format("{}={}", name, value) : name);
  std::string shape =
      fmt::format("{} {}{}{} ", method, pattern, names.empty() ? "" : "?", fmt::join(names, "&"));
  if (pattern == "/v1/sql") {
    JsonDocument json;
    const absl::StatusOr<const Json*> request = json.ParseObject(body);
    if (request.ok()) shape += ShapeOfSql((**request)["query"].text);
  } else {
    shape += ShapeOfBody(body);
  }
  std::ranges::replace_if(shape, [](char c) { return c == '\n' || c == '\r' || c == '\t'; }, ' ');
  return Printable(Trim(std::string_view(shape).substr(0, kMaxShapeBytes)));
}

}  // namespace ordex

#include "tests/support/openapi.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace ordex {
namespace {

constexpr std::array<std::string_view, 6> kTypeNames = {"null",   "boolean", "integer",
                                                        "string", "array",   "object"};

bool Lists(const Json& names, std::string_view name) {
  return std::ranges::any_of(names.OneOrMany(),
                             [name](const Json* listed) { return listed->text == name; });
}

}  // namespace

const Json& OpenApi::Operation(std::string_view method, std::string_view pattern) const {
  for (const Json& path : paths()) {
    const auto is_alike = [](std::string_view a, std::string_view b) {
      return a == b || (a.starts_with('{') && b == "{}");
    };
    if (!std::ranges::equal(Split(path.key, '/'), Split(pattern, '/'), is_alike)) continue;
    for (const Json& operation : path) {
      if (EqualsIgnoringCase(operation.key, method)) return operation;
    }
  }
  return paths()["none"];
}

const Json& OpenApi::Resolve(const Json& json) const {
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): it lives in the document.
  if (json["$ref"].is_null()) return json;
  const std::vector<std::string_view> steps = Split(json["$ref"].text, '/');
  const Json& found = document_[steps[1]][steps[2]][steps[3]];
  Require(found.is_object(), json["$ref"].text);
  return found;
}

std::string OpenApi::Check(const Json& reference, const Json& value) const {
  const Json& schema = Resolve(reference);
  const auto fault = [&](std::string_view what) {
    return fmt::format("{} {}: {}", what, value.key, value.raw);
  };
  int fits = 0;
  for (const Json& choice : schema["oneOf"]) fits += Check(choice, value).empty() ? 1 : 0;
  if (schema["oneOf"].size > 0 && fits != 1) return fault("not exactly one choice fits");
  if (!schema["type"].is_null() &&
      !Lists(schema["type"], kTypeNames[static_cast<size_t>(value.type)]))
    return fault("the wrong type in");
  if (!schema["enum"].is_null() && !Lists(schema["enum"], value.text))
    return fault("an unlisted value in");
  for (const Json& name : schema["required"]) {
    if (value.Find(name.text) == nullptr) return fault(fmt::format("no {} in", name.text));
  }
  for (const Json& child : value) {
    const Json& inner = value.is_array() ? schema["items"] : schema["properties"][child.key];
    if (inner.is_null() && schema["additionalProperties"].text == "false")
      return fault(fmt::format("an undescribed {} in", child.key));
    if (std::string found = Check(inner, child); !found.empty()) return found;
  }
  return {};
}

std::string OpenApi::CheckBody(const Json& content, const std::string& body) const {
  if (content.is_null()) return "there should be no such body";
  if (!content.key.contains("json")) return {};
  for (const std::string_view line :
       Split(Trim(body), content.key == "application/x-ndjson" ? '\n' : '\0')) {
    JsonDocument json;
    const absl::StatusOr<const Json*> value = json.Parse(line);
    if (!value.ok()) return line.empty() ? "" : "it is not JSON";
    if (std::string found = Check(content["schema"], **value); !found.empty()) return found;
  }
  return {};
}

std::string OpenApi::CheckRequest(const Json& operation, const std::string& body) const {
  const Json& content = operation["requestBody"]["content"];
  if (body.empty())
    return operation["requestBody"]["required"].text == "true" ? "it needs a body" : "";
  return CheckBody(content.size > 0 ? *content.begin() : content, body);
}

std::string OpenApi::CheckReply(const Json& operation, const Answer& answer) const {
  const Json& response = Resolve(
      operation["responses"][answer.status() >= 400 ? "default" : std::to_string(answer.status())]);
  const std::string type = answer.Header("Content-Type");
  return CheckBody(response["content"][type.substr(0, type.find(';'))], answer.body());
}

}  // namespace ordex

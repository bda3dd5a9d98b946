#include "base/json_read.h"

#include <algorithm>

#include "base/text.h"
#include "base/timestamp.h"

namespace ordex {

absl::Status ExpectObject(const Json& json, std::string_view what) {
  if (json.is_object()) return absl::OkStatus();
  return Error(Fault::kBadSyntax, "[{}] must be a JSON object", what);
}

absl::Status ExpectMembers(const Json& json, std::string_view what,
                           std::initializer_list<std::string_view> known) {
  RETURN_IF_ERROR(ExpectObject(json, what));
  for (const Json& member : json) {
    if (!std::ranges::contains(known, member.key)) {
      return Error(Fault::kBadSyntax, "[{}] does not support {}", what, Quoted(member.key));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<const Json*> OnlyMember(const Json& json, std::string_view what) {
  RETURN_IF_ERROR(ExpectObject(json, what));
  if (json.size != 1) {
    return Error(Fault::kBadSyntax, "[{}] takes exactly one member, not {}", what, json.size);
  }
  return &*json.begin();
}

absl::StatusOr<std::string_view> ReadText(const Json& json, std::string_view fallback) {
  if (json.is_null()) return fallback;
  if (json.is_scalar()) return json.text;
  return AboutField(json.key, Error(Fault::kBadSyntax, "expected a single value"));
}

absl::StatusOr<bool> ReadBoolean(const Json& json, bool fallback) {
  if (json.is_null()) return fallback;
  return ParseBoolean(json.key, json.is_scalar() ? json.text : json.raw);
}

absl::StatusOr<int64_t> ReadInteger(const Json& json, int64_t fallback, int64_t min, int64_t max) {
  if (json.is_null()) return fallback;
  return ParseInteger(json.key, json.is_scalar() ? json.text : json.raw, min, max);
}

absl::StatusOr<std::vector<std::string>> ReadTexts(const Json& json) {
  std::vector<std::string> texts;
  if (json.is_null()) return texts;
  for (const Json* element : json.OneOrMany()) {
    if (!element->is_scalar()) {
      return AboutField(json.key, Error(Fault::kBadSyntax, "expected a list of strings"));
    }
    texts.emplace_back(element->text);
  }
  return texts;
}

absl::StatusOr<bool> ParseBoolean(std::string_view name, std::string_view text) {
  if (text == "true" || text == "false") return text == "true";
  return AboutField(name, BadArgument("{} is neither true nor false", Quoted(text)));
}

absl::StatusOr<int64_t> ParseInteger(std::string_view name, std::string_view text, int64_t min,
                                     int64_t max) {
  const std::optional<int64_t> value = ParseNumber<int64_t>(text);
  if (!value) return AboutField(name, BadArgument("{} is not a whole number", Quoted(text)));
  if (*value < min)
    return AboutField(name, BadArgument("is {}; the least allowed is {}", text, min));
  if (*value > max)
    return AboutField(name, BadArgument("is {}; the most allowed is {}", text, max));
  return *value;
}

absl::StatusOr<int64_t> ReadDuration(const Json& json, int64_t fallback, int64_t max) {
  if (json.is_null()) return fallback;
  const std::optional<int64_t> millis =
      json.text == "0" ? 0 : ParseDuration(json.text, {"ms", "s", "m", "h", "d"});
  if (millis && *millis <= max) return *millis;
  return AboutField(json.key, BadArgument("{} is not a time such as 500ms or 10s, of at most {}",
                                          Quoted(json.text), FormatDuration(max)));
}

}  // namespace ordex

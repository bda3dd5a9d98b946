#include "migration/field_renames.h"

#include "base/text.h"

namespace ordex {

absl::StatusOr<FieldRenames> FieldRenames::Parse(const std::vector<std::string>& rules) {
  FieldRenames renames;
  for (const std::string& rule : rules) {
    const std::vector<std::string_view> sides = Split(rule, '=');
    if (sides.size() != 2 || Trim(sides[0]).empty() || Trim(sides[1]).empty())
      return BadArgument("{} is not FIELD=NAME, such as merchant_id=shop.id", Quoted(rule));
    if (!renames.new_by_old_.emplace(Trim(sides[1]), Trim(sides[0])).second)
      return BadArgument("{} is given two new names", Quoted(sides[1]));
  }
  return renames;
}

std::string FieldRenames::NewPathOf(std::string_view old_path) const {
  if (const auto rule = new_by_old_.find(old_path); rule != new_by_old_.end()) return rule->second;
  const size_t dot = old_path.rfind('.');
  return dot == std::string_view::npos
             ? std::string(old_path)
             : NewPathOf(old_path.substr(0, dot)).append(old_path.substr(dot));
}

absl::Status FieldRenames::Place(const Json& value, const std::string& old_path,
                                 std::string_view base, ObjectBuilder& into) const {
  const std::string prefix = old_path + '.';
  const auto next_rule = new_by_old_.lower_bound(prefix);
  const std::string new_path = NewPathOf(old_path);
  const std::string new_prefix = new_path + '.';
  const bool is_entered = std::ranges::any_of(
      new_by_old_, [&](const auto& rule) { return rule.second.starts_with(new_prefix); });
  const bool is_taken_apart =
      is_entered || (next_rule != new_by_old_.end() && next_rule->first.starts_with(prefix));
  if (is_taken_apart && value.is_object() && (value.size > 0 || is_entered)) {
    for (const Json& member : value)
      RETURN_IF_ERROR(Place(member, prefix + std::string(member.key), base, into));
    return absl::OkStatus();
  }
  if (!new_path.starts_with(base))
    return BadArgument("{} is inside a list, and so cannot become {}", Quoted(old_path),
                       Quoted(new_path));
  std::string json;
  JsonWriter out(json);
  if (is_taken_apart) {
    RETURN_IF_ERROR(WriteElement(value, old_path, out));
  } else {
    out.Raw(value.raw);
  }
  return into.Set(std::string_view(new_path).substr(base.size()), std::move(json));
}

absl::Status FieldRenames::WriteElement(const Json& value, const std::string& old_path,
                                        JsonWriter& out) const {
  if (value.is_array()) {
    out.BeginArray();
    for (const Json& element : value) RETURN_IF_ERROR(WriteElement(element, old_path, out));
    out.EndArray();
  } else if (value.is_object()) {
    const std::string prefix = old_path.empty() ? "" : old_path + '.';
    const std::string base = old_path.empty() ? "" : NewPathOf(old_path) + '.';
    ObjectBuilder object;
    for (const Json& member : value)
      RETURN_IF_ERROR(Place(member, prefix + std::string(member.key), base, object));
    object.Write(out);
  } else {
    out.Raw(value.raw);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> FieldRenames::Apply(const Json& document) const {
  if (new_by_old_.empty()) return std::string(document.raw);
  std::string text;
  JsonWriter out(text);
  RETURN_IF_ERROR(WriteElement(document, "", out));
  return text;
}

}  // namespace ordex

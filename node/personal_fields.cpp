#include "node/personal_fields.h"

#include <algorithm>

#include "base/json_filter.h"
#include "base/json_merge.h"
#include "index/store/snapshot.h"

namespace ordex {
namespace {

std::string Filtered(const Json& order, const JsonFilter& filter) {
  std::string text;
  JsonWriter out(text);
  filter.Apply(order, out, true);
  return text;
}

// The lists in `personal` that are not themselves personal, but have such fields inside.
void FindMixedLists(const Json& personal, const std::string& prefix, const Mapping& mapping,
                    std::vector<std::string>& paths) {
  for (const Json& member : personal) {
    const std::string path = prefix + std::string(member.key);
    const auto covers = [&path](const std::string& pattern) { return CoversPath(pattern, path); };
    if (std::ranges::any_of(mapping.personal_fields, covers)) continue;
    if (member.is_array()) paths.push_back(path);
    if (member.is_object()) FindMixedLists(member, path + '.', mapping, paths);
  }
}

void FindPersonalValues(const Json& json, const std::string& path, const Mapping& mapping,
                        std::vector<std::string_view>& values) {
  for (const Json& child : json) {
    std::string child_path = path;
    if (json.is_object()) child_path.append(path.empty() ? "" : ".").append(child.key);
    const auto covers = [&](const std::string& pattern) { return CoversPath(pattern, child_path); };
    if (std::ranges::any_of(mapping.personal_fields, covers)) {
      values.push_back(child.is_string() ? child.raw.substr(1, child.raw.size() - 2) : child.raw);
    } else {
      FindPersonalValues(child, child_path, mapping, values);
    }
  }
}

}  // namespace

std::string BlankPersonalValues(std::string_view stored, const Mapping& mapping) {
  thread_local JsonDocument json;
  const absl::StatusOr<const Json*> order = json.ParseObject(SplitStored(stored).source);
  if (!order.ok()) return {};
  std::vector<std::string_view> values;
  FindPersonalValues(**order, "", mapping, values);
  std::string blanked;
  const char* from = stored.begin();
  for (const std::string_view value : values) {
    blanked.append(from, value.begin());
    from = value.end();
  }
  return blanked.append(from, stored.end());
}

bool HasPersonalField(const Json& order, const Mapping& mapping) {
  return !mapping.personal_fields.empty() &&
         Filtered(order, {.includes = mapping.personal_fields}) != "{}";
}

absl::StatusOr<bool> KeepPersonalFields(const Json& old_order, const Json& order,
                                        const Mapping& mapping, std::string& out) {
  if (mapping.personal_fields.empty()) return false;
  const std::string text = Filtered(old_order, {.includes = mapping.personal_fields});
  JsonDocument json;
  ASSIGN_OR_RETURN(const Json* personal, json.ParseObject(text));
  JsonFilter visible{.excludes = mapping.personal_fields};
  FindMixedLists(*personal, "", mapping, visible.includes);
  if (!visible.includes.empty() && Filtered(old_order, visible) != Filtered(order, visible)) {
    return AboutField(
        visible.includes[0],
        Error(Fault::kForbidden,
              "this list holds personal fields, so changing it needs the scope \"personal\""));
  }
  return MergeJson(order, *personal, MergeStyle::kFillGaps, out);
}

}  // namespace ordex

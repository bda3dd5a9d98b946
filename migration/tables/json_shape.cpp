#include "migration/tables/json_shape.h"

#include <algorithm>

#include "base/json_writer.h"
#include "base/text.h"

namespace ordex {

absl::StatusOr<size_t> JsonShape::Add(std::string_view path) {
  const std::vector<std::string_view> names = Split(path, '.');
  if (std::ranges::contains(names, "") || !IsUtf8(path) || names.size() > 20)
    return BadArgument("{} is not the name of a field", Quoted(path));
  std::vector<Member>* members = &members_;
  for (size_t i = 0;; ++i) {
    const bool is_last = i + 1 == names.size();
    std::string key;
    JsonWriter(key).Key(names[i]);
    auto found = std::ranges::find(*members, key, &Member::key);
    if (found == members->end()) {
      found = members->insert(found, {key, is_last ? size_++ : 0});
    } else if (is_last != found->members.empty()) {
      return BadArgument("the field {} clashes with another: a value cannot also hold fields",
                         Quoted(path));
    }
    if (is_last) return found->place;
    members = &found->members;
  }
}

bool JsonShape::Write(const std::vector<Member>& members, std::span<const std::string_view> values,
                      std::string& out) {
  const size_t start = out.size();
  for (const Member& member : members) {
    if (member.members.empty() && values[member.place].empty()) continue;
    const size_t before = out.size();
    out += before == start ? '{' : ',';
    out += member.key;
    if (member.members.empty()) {
      out += values[member.place];
    } else if (!Write(member.members, values, out)) {
      out.resize(before);
    }
  }
  if (out.size() > start) out += '}';
  return out.size() > start;
}

}  // namespace ordex

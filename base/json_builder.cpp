#include "base/json_builder.h"

#include <algorithm>

#include "base/text.h"

namespace ordex {

absl::Status ObjectBuilder::Set(std::string_view path, std::string json) {
  ObjectBuilder* at = this;
  for (const std::string_view name : Split(path, '.')) {
    if (!at->json_.empty()) break;
    const auto found = std::ranges::find(at->members_, name, &ObjectBuilder::name_);
    at = found != at->members_.end() ? &*found : &at->members_.emplace_back();
    at->name_ = name;
  }
  if (!at->json_.empty() || !at->members_.empty())
    return BadArgument("two values would stand at {}", Quoted(path));
  at->json_ = std::move(json);
  return absl::OkStatus();
}

void ObjectBuilder::Write(JsonWriter& out) const {
  if (!json_.empty()) {
    out.Raw(json_);
    return;
  }
  out.BeginObject();
  for (const ObjectBuilder& member : members_) member.Write(out.Key(member.name_));
  out.EndObject();
}

}  // namespace ordex

#include "proxy/elastic/reply_filter.h"

#include <absl/container/inlined_vector.h>

#include <algorithm>

#include "base/json_filter.h"
#include "base/text.h"

namespace ordex {
namespace {

// What is left of each path that has matched so far.
using Rests = absl::InlinedVector<std::string_view, 8>;

// Takes `path` past one name. Returns whether that ends it.
bool Step(std::string_view path, std::string_view name, Rests& rests) {
  const size_t dot = std::min(path.find('.'), path.size());
  const std::string_view head = path.substr(0, dot);
  if (dot == path.size()) return MatchesStars(head, name);
  const std::string_view rest = head == "**" ? path : path.substr(dot + 1);
  if (MatchesStars(head, name) && std::ranges::count(rests, rest) == 0) rests.push_back(rest);
  return head == "**" && Step(path.substr(dot + 1), name, rests);
}

bool StepAll(const Rests& paths, std::string_view name, Rests& rests) {
  return std::ranges::any_of(paths, [&](std::string_view path) { return Step(path, name, rests); });
}

// `included` is null once the value is wanted whole. Returns whether anything is left of it.
bool Write(const Json& value, const Rests* included, const Rests& excluded, JsonWriter& out) {
  if (included == nullptr && (excluded.empty() || value.is_scalar() || value.is_null())) {
    out.Raw(value.raw);
    return true;
  }
  if (value.size == 0 || (included != nullptr && included->empty())) return false;
  bool is_kept = false;
  value.is_object() ? out.BeginObject() : out.BeginArray();
  for (const Json& inside : value) {
    const JsonWriter::Mark before = out.mark();
    bool is_wanted = false;
    if (value.is_array()) {
      is_wanted = Write(inside, included, excluded, out);
    } else if (Rests left_out; !StepAll(excluded, inside.key, left_out)) {
      Rests wanted;
      const bool is_whole = included == nullptr || StepAll(*included, inside.key, wanted);
      is_wanted = Write(inside, is_whole ? nullptr : &wanted, left_out, out.Key(inside.key));
    }
    if (!is_wanted) out.Rewind(before);
    is_kept |= is_wanted;
  }
  value.is_object() ? out.EndObject() : out.EndArray();
  return is_kept;
}

}  // namespace

absl::Status CheckReplyFilter(std::string_view paths) {
  constexpr int64_t kMaxNames = 200;  // Each may be tried on every member of the reply.
  if (std::ranges::count(paths, '.') + std::ranges::count(paths, ',') < kMaxNames)
    return absl::OkStatus();
  return BadArgument("its paths have more than {} names", kMaxNames);
}

std::string FilterReply(std::string json, std::string_view paths) {
  Rests included;
  Rests excluded;
  for (std::string_view path : Split(paths, ',')) {
    path = Trim(path);
    if (!path.empty())
      path.starts_with('-') ? excluded.push_back(path.substr(1)) : included.push_back(path);
  }
  JsonDocument document(kReplyLimits);
  const absl::StatusOr<const Json*> reply = document.Parse(json);
  if (!reply.ok()) return json;  // Two buckets of a keyed range may share a name.
  std::string filtered;
  JsonWriter out(filtered);
  if (Write(**reply, included.empty() ? nullptr : &included, excluded, out)) return filtered;
  return (*reply)->is_array() ? "[]" : "{}";
}

}  // namespace ordex

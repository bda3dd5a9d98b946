#include "base/json_filter.h"

#include <algorithm>

namespace ordex {
namespace {

bool AnyCovers(const std::vector<std::string>& patterns, std::string_view path) {
  return std::ranges::any_of(patterns,
                             [&](const std::string& pattern) { return CoversPath(pattern, path); });
}

// Whether some pattern could name a field inside `path`.
bool AnyReachesInto(const std::vector<std::string>& patterns, std::string_view path) {
  return std::ranges::any_of(patterns, [&](std::string_view pattern) {
    return pattern.starts_with(path) || pattern.contains('*');
  });
}

class FilterWalk {
 public:
  FilterWalk(const JsonFilter& filter, JsonWriter& out, bool keep_positions, std::string path = {})
      : filter_(filter), out_(out), keep_positions_(keep_positions), path_(std::move(path)) {}

  // Each of these returns whether what it wrote is worth keeping.
  bool WriteObject(const Json& object, bool included) {
    bool kept = false;
    const size_t parent_size = path_.size();
    out_.BeginObject();
    for (const Json& member : object) {
      path_ += member.key;
      if (!AnyCovers(filter_.excludes, path_)) {
        const JsonWriter::Mark before = out_.mark();
        out_.Key(member.key);
        const bool wanted = WriteValue(member, included || AnyCovers(filter_.includes, path_));
        if (!wanted) out_.Rewind(before);
        kept |= wanted;
      }
      path_.resize(parent_size);
    }
    out_.EndObject();
    return kept || included;
  }

 private:
  bool WriteValue(const Json& value, bool included) {
    const bool is_leaf = !value.is_object() && !value.is_array();
    if (is_leaf || !AnyReachesInto(included ? filter_.excludes : filter_.includes, path_)) {
      if (included) out_.Raw(value.raw);
      return included;
    }
    if (value.is_array()) return WriteArray(value, included);
    path_ += '.';
    const bool kept = WriteObject(value, included);
    path_.pop_back();
    return kept;
  }

  bool WriteArray(const Json& array, bool included) {
    bool kept = false;
    out_.BeginArray();
    for (const Json& element : array) {
      const JsonWriter::Mark before = out_.mark();
      if (WriteValue(element, included)) {
        kept = true;
        continue;
      }
      out_.Rewind(before);
      if (keep_positions_) out_.Raw("{}");
    }
    out_.EndArray();
    return kept || included;
  }

  const JsonFilter& filter_;
  JsonWriter& out_;
  bool keep_positions_;
  std::string path_;
};

bool Matches(std::string_view pattern, std::string_view path, bool or_parent) {
  size_t in_pattern = 0;
  size_t in_path = 0;
  size_t star = std::string_view::npos;
  size_t star_end = 0;
  while (true) {
    if (in_pattern == pattern.size() &&
        (in_path == path.size() || (or_parent && path[in_path] == '.'))) {
      return true;
    }
    if (in_pattern < pattern.size() && pattern[in_pattern] == '*') {
      star = ++in_pattern;
      star_end = in_path;
    } else if (in_pattern < pattern.size() && in_path < path.size() &&
               pattern[in_pattern] == path[in_path]) {
      ++in_pattern;
      ++in_path;
    } else if (star != std::string_view::npos && star_end < path.size()) {
      in_pattern = star;
      in_path = ++star_end;
    } else {
      return false;
    }
  }
}

}  // namespace

bool MatchesStars(std::string_view pattern, std::string_view text) {
  return Matches(pattern, text, false);
}

bool CoversPath(std::string_view pattern, std::string_view path) {
  return Matches(pattern, path, true);
}

absl::Status JsonFilter::CheckSize() const {
  constexpr size_t kMaxBytes = 16'384;
  size_t bytes = 0;
  for (const auto* patterns : {&includes, &excludes}) {
    for (const std::string& pattern : *patterns) bytes += pattern.size() + 1;
  }
  if (bytes <= kMaxBytes) return absl::OkStatus();
  return BadArgument("the field names take {} bytes; the most allowed is {}", bytes, kMaxBytes);
}

void JsonFilter::Apply(const Json& object, JsonWriter& out, bool keep_positions) const {
  FilterWalk(*this, out, keep_positions).WriteObject(object, includes.empty());
}

void JsonFilter::ApplyAt(const std::string& path, const Json& object, JsonWriter& out) const {
  FilterWalk(*this, out, false, path + '.')
      .WriteObject(object, includes.empty() || AnyCovers(includes, path));
}

}  // namespace ordex

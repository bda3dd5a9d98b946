#include "base/json_merge.h"

#include <absl/container/flat_hash_map.h>

#include "base/json_writer.h"

namespace ordex {
namespace {

// Finds members by name: by a scan in a small object, by a hash table in a large one.
class Members {
 public:
  explicit Members(const Json& object) : object_(object) {
    constexpr uint32_t kFewMembers = 48;
    if (!object.is_object() || object.size <= kFewMembers) return;
    for (const Json& member : object) by_name_[member.key] = &member;
  }

  [[nodiscard]] const Json* Find(std::string_view name) const {
    if (by_name_.empty()) return object_.Find(name);
    const auto found = by_name_.find(name);
    return found == by_name_.end() ? nullptr : found->second;
  }

 private:
  const Json& object_;
  absl::flat_hash_map<std::string_view, const Json*> by_name_;
};

bool SameValue(const Json& a, const Json& b) {
  if (a.type != b.type || a.size != b.size || a.text != b.text) return false;
  const Members members(b);
  auto next = b.begin();
  for (const Json& child : a) {
    const Json* twin = a.is_object() ? members.Find(child.key) : &*next;
    if (twin == nullptr || !SameValue(child, *twin)) return false;
    ++next;
  }
  return true;
}

class Merger {
 public:
  Merger(MergeStyle style, std::string& out) : style_(style), writer_(out) {}

  [[nodiscard]] bool changed() const { return changed_; }

  void Merge(const Json& base, const Json& patch) {
    if (style_ == MergeStyle::kFillGaps) {
      FillGaps(base, patch);
    } else if (patch.is_object()) {
      changed_ |= !base.is_object();
      MergeObjects(base.is_object() ? base : kNothing, patch);
    } else {
      changed_ |= !SameValue(base, patch);
      writer_.Raw(patch.raw);
    }
  }

 private:
  static constexpr Json kNothing{};

  [[nodiscard]] bool Removes(const Json& change) const {
    return style_ == MergeStyle::kMergePatch && change.is_null();
  }

  void MergeObjects(const Json& base, const Json& patch) {
    const Members changes(patch);
    uint32_t applied = 0;
    writer_.BeginObject();
    for (const Json& member : base) {
      const Json* change = changes.Find(member.key);
      applied += change != nullptr ? 1 : 0;
      if (change == nullptr) {
        writer_.Key(member.key).Raw(member.raw);
      } else if (Removes(*change)) {
        changed_ = true;
      } else {
        writer_.Key(member.key);
        Merge(member, *change);
      }
    }
    if (applied < patch.size) {
      const Members existing(base);
      for (const Json& change : patch) {
        if (existing.Find(change.key) != nullptr || Removes(change)) continue;
        changed_ = true;
        writer_.Key(change.key);
        Merge(kNothing, change);
      }
    }
    writer_.EndObject();
  }

  void FillGaps(const Json& base, const Json& patch) {
    if (!base.is_object() && base.size == 0 && base.text.empty()) {
      changed_ |= !SameValue(base, patch);
      writer_.Raw(patch.raw);
    } else if (base.is_object() && patch.is_object()) {
      MergeObjects(base, patch);
    } else if (base.is_object() && patch.is_array() && patch.size > 0) {
      FillGaps(base, *patch.begin());
    } else if (base.is_array() && !patch.is_scalar()) {
      const std::vector<const Json*> fillers = patch.OneOrMany();
      size_t at = 0;
      writer_.BeginArray();
      for (const Json& element : base) {
        if (at < fillers.size()) {
          FillGaps(element, *fillers[at++]);
        } else {
          writer_.Raw(element.raw);
        }
      }
      writer_.EndArray();
    } else {
      writer_.Raw(base.raw);
    }
  }

  MergeStyle style_;
  JsonWriter writer_;
  bool changed_ = false;
};

}  // namespace

bool MergeJson(const Json& base, const Json& patch, MergeStyle style, std::string& out) {
  out.clear();
  out.reserve(base.raw.size() + patch.raw.size());
  Merger merger(style, out);
  merger.Merge(base, patch);
  return merger.changed();
}

}  // namespace ordex

#include "node/event_merge.h"

#include <algorithm>
#include <span>

#include "base/json_writer.h"

namespace ordex {
namespace {

struct Leaf {
  std::string_view path;
  const Json* value;  // Null if an earlier event set it.
  bool is_written = false;
};

class EventMerger {
 public:
  EventMerger(const FieldLedger& ledger, std::string& out) : out_(out) {
    const auto& entries = ledger.entries();
    // Older entries matter only below a new one, which is rare.
    for (const FieldLedger::Entry& entry : entries) {
      if (entry.value != nullptr) leaves_.push_back({entry.path, entry.value});
    }
    const size_t new_count = leaves_.size();
    for (const FieldLedger::Entry& entry : entries) {
      const auto is_above = [&entry](const Leaf& leaf) { return IsBelow(entry.path, leaf.path); };
      if (entry.value == nullptr &&
          std::ranges::any_of(std::span(leaves_).first(new_count), is_above))
        leaves_.push_back({entry.path, nullptr});
    }
    std::ranges::sort(leaves_, {}, &Leaf::path);
  }

  // With `is_cleared`, a new value above has removed all that no later event has set.
  bool WriteObject(const Json& old, std::span<Leaf> inside, bool is_cleared) {
    bool has_members = false;
    out_.BeginObject();
    for (const Json& member : old.is_object() ? old : kNothing)
      has_members |= WriteMember(member.key, &member, is_cleared);
    for (Leaf& leaf : inside) {
      if (leaf.is_written || leaf.value == nullptr) continue;
      const std::string_view rest = leaf.path.substr(path_.size());
      has_members |= WriteMember(rest.substr(0, rest.find('.')), nullptr, is_cleared);
    }
    out_.EndObject();
    return has_members;
  }

  [[nodiscard]] std::span<Leaf> leaves() { return leaves_; }

 private:
  static constexpr Json kNothing{};

  // Returns whether there is anything left of it.
  bool WriteMember(std::string_view key, const Json* old, bool is_cleared) {
    const size_t parent_size = path_.size();
    path_.append(key);
    const auto at = std::ranges::lower_bound(leaves_, std::string_view(path_), {}, &Leaf::path);
    Leaf* own = at != leaves_.end() && at->path == path_ ? &*at : nullptr;
    path_ += '.';
    const auto first =
        std::ranges::lower_bound(at, leaves_.end(), std::string_view(path_), {}, &Leaf::path);
    const std::span<Leaf> inside(
        first, std::find_if(first, leaves_.end(),
                            [this](const Leaf& leaf) { return !leaf.path.starts_with(path_); }));
    const bool is_new = own != nullptr && own->value != nullptr;
    if (is_new) own->is_written = true;

    const Json* value = is_new ? own->value : old;
    bool is_kept = value != nullptr && (is_new ? !value->is_null() : !is_cleared || own != nullptr);
    if (!inside.empty()) {
      const JsonWriter::Mark mark = out_.mark();
      out_.Key(key);
      is_kept = WriteObject(old != nullptr ? *old : kNothing, inside, is_cleared || is_new);
      if (!is_kept) out_.Rewind(mark);
    } else if (is_kept) {
      out_.Key(key).Raw(value->raw);
    }
    path_.resize(parent_size);
    return is_kept;
  }

  JsonWriter out_;
  std::vector<Leaf> leaves_;  // Sorted by path.
  std::string path_;          // Of the object being written, with a dot after it.
};

}  // namespace

void MergeRecordedValues(const Json& order, const FieldLedger& ledger, std::string& out) {
  out.clear();
  EventMerger merger(ledger, out);
  merger.WriteObject(order, merger.leaves(), false);
}

}  // namespace ordex

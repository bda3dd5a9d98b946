#include "cluster/event_fields.h"

#include <algorithm>

#include "base/json_filter.h"
#include "base/text.h"

namespace ordex {
namespace {

bool IsFitPath(std::string_view path) {
  return !path.empty() && path.size() <= kMaxPathBytes && !path.starts_with('.') &&
         !path.ends_with('.') && !path.contains("..") &&
         path.find_first_of("\t\n") == std::string_view::npos &&
         std::cmp_less(std::ranges::count(path, '.'), kMaxFieldDepth);
}

// Whether the leaf counts. Ignoring a removal only where there is a value would make the outcome
// depend on the order of the events.
absl::StatusOr<bool> CheckWithoutPersonal(const EventFields::Leaf& leaf, const Mapping& mapping) {
  const Json& value = *leaf.value;
  for (const std::string& personal : mapping.personal_fields) {
    if (CoversPath(personal, leaf.path))
      return value.size > 0 || (value.is_scalar() && !value.text.empty());
    if (personal.starts_with(leaf.path) && personal[leaf.path.size()] == '.')
      return Error(
          Fault::kForbidden,
          "it holds personal fields, so removing or replacing it needs the scope \"personal\"");
  }
  return true;
}

}  // namespace

absl::Status EventFields::Flatten(const Json& object) {
  const size_t parent_size = path_.size();
  for (const Json& member : object) {
    path_.resize(parent_size);
    path_.append(member.key);
    if (!IsFitPath(path_))
      return Error(Fault::kBadDocument,
                   "the field {} is too long or deep, or has an empty name, a tab or a line break",
                   Quoted(path_));
    if (member.is_object()) {
      path_ += '.';
      RETURN_IF_ERROR(Flatten(member));
    } else if (leaves_.size() == kMaxEventFields) {
      return Error(Fault::kBadDocument, "an event sets at most {} fields", kMaxEventFields);
    } else {
      leaves_.push_back({paths_.Copy(path_), &member});
    }
  }
  return absl::OkStatus();
}

absl::Status EventFields::Read(const Json& set, const WriteOp& op, const Mapping& mapping,
                               const WritePolicy& policy) {
  leaves_.clear();
  path_.clear();
  paths_.Clear();
  RETURN_IF_ERROR(Flatten(set));
  size_t kept = 0;
  for (const Leaf& leaf : leaves_) {
    if (leaf.path == mapping.merchant_field || leaf.path == mapping.id_field) {
      if (leaf.value->text == (leaf.path == mapping.id_field ? op.id : op.merchant)) continue;
      return AboutField(leaf.path, Error(Fault::kBadDocument, "an event cannot change it"));
    }
    if (CoversPath(leaf.path, mapping.time_field) && !leaf.path.contains('*') &&
        !leaf.value->is_scalar())
      return AboutField(mapping.time_field,
                        Error(Fault::kBadDocument, "an event can only set it to a date"));
    const absl::StatusOr<bool> counts =
        policy.may_remove_personal ? true : CheckWithoutPersonal(leaf, mapping);
    RETURN_IF_ERROR(AboutField(leaf.path, counts.status()));
    if (*counts) leaves_[kept++] = leaf;
  }
  leaves_.resize(kept);
  return absl::OkStatus();
}

}  // namespace ordex

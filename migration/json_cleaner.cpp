#include "migration/json_cleaner.h"

#include <algorithm>

#include "migration/input_file.h"

namespace ordex {
namespace {

bool HasPath(const Json& json, std::string_view path) {
  for (const Json& inner : json) {
    const bool leads_on =
        path.starts_with(inner.key) && path.substr(inner.key.size()).starts_with('.');
    if (json.is_array()
            ? HasPath(inner, path)
            : inner.key == path || (leads_on && HasPath(inner, path.substr(inner.key.size() + 1))))
      return true;
  }
  return false;
}

}  // namespace

JsonCleaner::JsonCleaner(FieldRenames renames, std::string merchant, const Spelling& spelling,
                         bool mends_names)
    : renames_(std::move(renames)),
      merchant_(std::move(merchant)),
      spelling_(spelling),
      mends_names_(mends_names) {
  using enum FieldRule::Type;
  for (const auto& [old_path, new_path] : renames_.new_by_old()) unseen_.push_back(old_path);
  const bool reads_dates = !spelling.date_order.empty() || spelling.has_zone;
  const bool reads_numbers = spelling.money != Spelling::Money::kUnsaid || spelling.decimal != 0;
  for (const auto& [path, type] : StandardTypes()) {
    Field* field = &root_;
    for (const std::string_view name : Split(path, '.')) {
      const auto found = std::ranges::find(field->members, name, &Field::name);
      field = found != field->members.end()
                  ? &*found
                  : &field->members.emplace_back(Field{std::string(name), PlainName(name)});
    }
    if (type == kDate ? reads_dates : type >= kNumber && reads_numbers)
      field->rule = {path, path, type, spelling};
  }
}

const JsonCleaner::Field* JsonCleaner::FieldFor(const Json& object, std::string_view name,
                                                const Field& parent) const {
  auto found = std::ranges::find(parent.members, name, &Field::name);
  if (found != parent.members.end()) return &*found;
  if (!mends_names_ || name.contains('.')) return nullptr;
  found = std::ranges::find(parent.members, PlainName(name), &Field::plain_name);
  return found != parent.members.end() && object.Find(found->name) == nullptr ? &*found : nullptr;
}

bool JsonCleaner::IsClean(const Json& value, const Field& field) const {
  if (field.rule || field.members.empty()) return !field.rule;
  for (const Json& inner : value) {
    const Field* known = value.is_array() ? &field : FieldFor(value, inner.key, field);
    if (known != nullptr &&
        ((value.is_object() && known->name != inner.key) || !IsClean(inner, *known)))
      return false;
  }
  return true;
}

absl::Status JsonCleaner::Write(const Json& value, const Field& field, JsonWriter& out) {
  if (value.is_array()) {
    out.BeginArray();
    for (const Json& element : value) RETURN_IF_ERROR(Write(element, field, out));
    out.EndArray();
  } else if (value.is_object()) {
    RETURN_IF_ERROR(WriteMembers(value, field, out.BeginObject()));
    out.EndObject();
  } else if (field.rule && !value.is_null()) {
    RETURN_IF_ERROR(field.rule->Convert(Cell::Of(value), converted_));
    out.Raw(converted_.empty() ? "null" : std::string_view(converted_));
  } else {
    out.Raw(value.raw);
  }
  return absl::OkStatus();
}

absl::Status JsonCleaner::WriteMembers(const Json& object, const Field& field, JsonWriter& out) {
  bool lacks_merchant = &field == &root_ && !merchant_.empty();
  for (const Json& member : object) {
    const Field* known = FieldFor(object, member.key, field);
    if (known == nullptr) {
      out.Key(member.key).Raw(member.raw);
      continue;
    }
    if (lacks_merchant && known->name == "merchant_id") {
      if (member.text.empty()) continue;
      if (member.text != merchant_)
        return Error(Fault::kBadDocument, "merchant_id: it is {}, but --merchant says {}",
                     Quoted(member.text), Quoted(merchant_));
      lacks_merchant = false;
    }
    RETURN_IF_ERROR(Write(member, *known, out.Key(known->name)));
  }
  if (lacks_merchant) out.Key("merchant_id").String(merchant_);
  return absl::OkStatus();
}

absl::StatusOr<std::string_view> JsonCleaner::Clean(std::string_view record) {
  absl::StatusOr<const Json*> order = json_.ParseObject(record);
  if (!order.ok())
    return Reclassify(IsUtf8(record) ? order.status() : NotUtf8(spelling_.encoding),
                      Fault::kBadDocument);
  if (!renames_.new_by_old().empty()) {
    std::erase_if(unseen_, [&order](const std::string& path) { return HasPath(**order, path); });
    absl::StatusOr<std::string> renamed = renames_.Apply(**order);
    if (!renamed.ok()) return Reclassify(renamed.status(), Fault::kBadDocument);
    record = renamed_ = *std::move(renamed);
    order = json_.ParseObject(record);
    if (!order.ok()) return Reclassify(order.status(), Fault::kBadDocument);
  }
  if (merchant_.empty() && IsClean(**order, root_)) return record;
  cleaned_.clear();
  JsonWriter out(cleaned_);
  for (const Json& member : **order) {
    if (spelling_.assumes_cents() && PlainName(member.key) == "currency")
      RETURN_IF_ERROR(CheckHasCents(member.text));
  }
  RETURN_IF_ERROR(Write(**order, root_, out));
  return std::string_view(cleaned_);
}

absl::Status JsonCleaner::Finish() const {
  return unseen_.empty() ? absl::OkStatus()
                         : BadArgument("--map names {}, which no order has", Quoted(unseen_[0]));
}

}  // namespace ordex

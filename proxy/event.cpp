#include "proxy/event.h"

#include "base/json_read.h"

namespace ordex {
namespace {

constexpr size_t kMaxSourceBytes = 100;

absl::Status ReadName(const Json& event, std::string_view member, size_t max_bytes,
                      std::string& out) {
  const Json& value = event[member];
  if ((!value.is_string() && value.type != JsonType::kNumber) || value.text.empty() ||
      value.text.size() > max_bytes)
    return AboutField(member,
                      BadArgument("every event needs it, as a string of 1 to {} bytes", max_bytes));
  out = value.text;
  return absl::OkStatus();
}

}  // namespace

absl::Status EventReader::Read(std::string_view line, WriteOp& op) {
  ASSIGN_OR_RETURN(const Json* parsed, json_.ParseObject(line));
  const Json& event = *parsed;
  RETURN_IF_ERROR(ExpectMembers(event, "event",
                                {"merchant_id", "order_id", "source", "version", "set", "delete"}));
  RETURN_IF_ERROR(ReadName(event, "merchant_id", kMaxIdBytes, op.merchant));
  RETURN_IF_ERROR(ReadName(event, "order_id", kMaxIdBytes, op.id));
  RETURN_IF_ERROR(ReadName(event, "source", kMaxSourceBytes, op.event.source));
  if (op.event.source.find_first_of("\t\n") != std::string::npos)
    return AboutField("source", BadArgument("it cannot have a tab or a line break"));
  if (event["version"].is_null())
    return AboutField("version", BadArgument("every event needs it, as a whole number"));
  ASSIGN_OR_RETURN(op.event.version, ReadInteger(event["version"], 0, 0, kHighest));
  ASSIGN_OR_RETURN(const bool is_delete, ReadBoolean(event["delete"], false));
  set_ = &event["set"];
  if (is_delete ? !set_->is_null() : !set_->is_object())
    return AboutField("set",
                      BadArgument(R"(an event has either an object here or "delete": true)"));
  op.kind = is_delete ? WriteOp::Kind::kDeleteByEvent : WriteOp::Kind::kSetByEvent;
  op.body = set_->raw;
  return absl::OkStatus();
}

absl::Status EventReader::Check(const WriteOp& op, const IndexView& index) {
  RETURN_IF_ERROR(index.caller().CheckMerchant(op.merchant));
  if (op.kind == WriteOp::Kind::kDeleteByEvent) return absl::OkStatus();
  const WritePolicy policy = index.caller().write_policy();
  RETURN_IF_ERROR(fields_.Read(*set_, op, index.schema().mapping(), policy));
  return ParseDocument(index.schema(), *set_,
                       {.propose_fields = policy.may_extend_mapping, .plausible_dates = true},
                       document_);
}

}  // namespace ordex

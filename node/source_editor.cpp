#include "node/source_editor.h"

#include <algorithm>

#include "base/json_filter.h"
#include "base/json_merge.h"
#include "node/event_merge.h"
#include "node/personal_fields.h"

namespace ordex {
namespace {

// In valid JSON a line break can only stand between tokens, where a space does as well. Check the
// text as given first, or a break inside a string would pass.
std::string_view OnOneLine(std::string_view json, std::string& buffer) {
  if (!json.contains('\n') && !json.contains('\r')) return json;
  buffer.assign(json);
  std::ranges::replace_if(buffer, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  return buffer;
}

absl::StatusOr<const Json*> ParseSource(JsonDocument& json, std::string_view text) {
  absl::StatusOr<const Json*> parsed = json.ParseObject(text);
  if (parsed.ok() || FaultOf(parsed.status()) == Fault::kTooLarge) return parsed;
  return Reclassify(parsed.status(), Fault::kBadDocument);
}

absl::Status Mismatch(const std::string& field, std::string_view in_source,
                      std::string_view wanted) {
  return AboutField(
      field, Error(Fault::kBadDocument, "it is {} in the order, but the order is addressed as {}",
                   Quoted(in_source), Quoted(wanted)));
}

}  // namespace

absl::StatusOr<const Json*> SourceEditor::Patch(const WriteOp& op, const Json& old_order,
                                                const Json& body, const Context& context) {
  const MergeStyle style =
      op.kind == WriteOp::Kind::kUpdate ? MergeStyle::kOverwrite : MergeStyle::kMergePatch;
  // "Nothing changed" would confirm a guess at a personal field.
  if (!MergeJson(old_order, body, style, merged_) && op.detect_noop &&
      (context.policy.may_remove_personal || !HasPersonalField(body, context.schema->mapping()))) {
    return nullptr;
  }
  return ParseSource(merged_json_, merged_);
}

absl::StatusOr<const Json*> SourceEditor::ApplyEvent(const WriteOp& op, const Json* old_order,
                                                     const Json& body, const Context& context) {
  const Mapping& mapping = context.schema->mapping();
  RETURN_IF_ERROR(event_fields_.Read(body, op, mapping, context.policy));
  field_ledger_.Read(ledger_);
  bool is_news = false;
  for (const auto& [path, value] : event_fields_.leaves())
    is_news |= field_ledger_.Record(path, op.event, value);
  if (!is_news) return nullptr;
  if (field_ledger_.entries().size() > kMaxEventFields)
    return Error(Fault::kBadDocument, "the events of one order may set at most {} fields",
                 kMaxEventFields);
  if (old_order == nullptr) field_ledger_.MarkPartial(true);
  StoreLedger();
  if (old_order == nullptr) {
    kept_.clear();
    JsonWriter(kept_)
        .BeginObject()
        .Key(mapping.merchant_field)
        .String(op.merchant)
        .Key(mapping.id_field.empty() ? "order_id" : mapping.id_field)
        .String(op.id)
        .EndObject();
    ASSIGN_OR_RETURN(old_order, kept_json_.ParseObject(kept_));
  }
  MergeRecordedValues(*old_order, field_ledger_, merged_);
  return ParseSource(merged_json_, merged_);
}

absl::StatusOr<const Json*> SourceEditor::LoadUnderEvents(const Json& old_order, const Json& body) {
  const Json* order = &body;
  if (FieldLedger::IsPartial(ledger_)) {
    MergeJson(body, old_order, MergeStyle::kOverwrite, kept_);
    ASSIGN_OR_RETURN(order, ParseSource(kept_json_, kept_));
  }
  field_ledger_.Read(ledger_);
  FieldLedger again;
  for (const FieldLedger::Entry& entry : field_ledger_.entries()) {
    // Any stamps will do that let a path outrank those above it.
    if (!entry.path.empty())
      again.Record(entry.path, {std::ssize(entry.path)}, &old_order.At(entry.path));
  }
  MergeRecordedValues(*order, again, merged_);
  return ParseSource(merged_json_, merged_);
}

void SourceEditor::StoreLedger() {
  field_ledger_.Write(new_ledger_);
  ledger_ = new_ledger_;
}

absl::StatusOr<const Json*> SourceEditor::GuardPersonalFields(const Json* old_order,
                                                              const Json& order,
                                                              const Context& context) {
  const Mapping& mapping = context.schema->mapping();
  if (FieldLedger::IsErased(ledger_)) {
    kept_.clear();
    JsonWriter out(kept_);
    JsonFilter{.excludes = mapping.personal_fields}.Apply(order, out);
    return ParseSource(kept_json_, kept_);
  }
  if (old_order == nullptr || context.policy.may_remove_personal) return &order;
  ASSIGN_OR_RETURN(const bool restored, KeepPersonalFields(*old_order, order, mapping, kept_));
  return restored ? ParseSource(kept_json_, kept_) : &order;
}

absl::Status SourceEditor::Reread(std::string_view source, const Schema& schema) {
  ASSIGN_OR_RETURN(const Json* order, ParseSource(old_json_, source));
  return ParseDocument(schema, *order, {.lenient = true}, document_);
}

absl::StatusOr<bool> SourceEditor::Edit(const WriteOp& op, StoredText old, Context& context) {
  using enum WriteOp::Kind;
  source_ = old.source;
  ledger_ = old.ledger;
  const bool is_patch = !op.is_put() && !old.source.empty();
  const bool meets_events = op.kind == kLoad && !old.source.empty() && !ledger_.empty();
  ASSIGN_OR_RETURN(const Json* body,
                   ParseSource(body_json_, op.kind == kUpdate && !is_patch ? op.upsert : op.body));
  if (const Json& id = (*body)["order_id"];
      context.is_behind_orders && id.is_scalar() && id.text != op.id)
    return Mismatch("order_id", id.text, op.id);
  // Only what the writer sent is held to the mapping. The rest was accepted before.
  RETURN_IF_ERROR(CheckBody(*body, context));

  const Json* old_order = nullptr;
  if (is_patch || meets_events || (!old.source.empty() && !context.policy.may_remove_personal)) {
    ASSIGN_OR_RETURN(old_order, old_json_.ParseObject(old.source));
  }
  const Json* order = body;
  if (op.kind == kSetByEvent) {
    ASSIGN_OR_RETURN(order, ApplyEvent(op, old_order, *body, context));
  } else if (op.kind == kErase) {
    order = FieldLedger::IsErased(ledger_) ? nullptr : old_order;
    field_ledger_.Read(ledger_);
    field_ledger_.MarkErased();
    StoreLedger();
  } else if (is_patch) {
    ASSIGN_OR_RETURN(order, Patch(op, *old_order, *body, context));
  } else if (meets_events) {
    ASSIGN_OR_RETURN(order, LoadUnderEvents(*old_order, *body));
  }
  if (op.is_put() && FieldLedger::IsPartial(ledger_)) {
    field_ledger_.Read(ledger_);
    field_ledger_.MarkPartial(false);
    StoreLedger();
  }
  if (order == nullptr) return false;
  ASSIGN_OR_RETURN(order, GuardPersonalFields(old_order, *order, context));
  if (order != body)
    RETURN_IF_ERROR(ParseDocument(*trial_schema_, *order, {.lenient = true}, document_));
  RETURN_IF_ERROR(CheckIdentity(op, is_patch ? old_order : nullptr, context));

  if (!new_fields_.empty()) {
    // Another shard may have mapped the same fields otherwise, so start again with what is stored.
    const uint64_t before = context.schema->mapping().version;
    ASSIGN_OR_RETURN(context.schema, context.extend_mapping(new_fields_));
    Require(context.schema->mapping().version > before, "extending a mapping gives a newer one");
    return Edit(op, old, context);
  }
  source_ = OnOneLine(order->raw, one_line_);
  // "Nothing changed" would confirm a guess at a personal field.
  return (op.kind != kImport && op.kind != kLoad) || source_ != old.source ||
         ledger_ != old.ledger ||
         (!context.policy.may_remove_personal &&
          HasPersonalField(*body, context.schema->mapping()));
}

absl::Status SourceEditor::CheckBody(const Json& body, const Context& context) {
  const DocumentRules rules{.propose_fields = context.policy.may_extend_mapping,
                            .plausible_dates = context.policy.whole_orders};
  if (trial_schema_ != context.schema) trial_schema_ = context.schema;
  new_fields_.clear();
  // Each round adds a field or ends. A document takes a second one only if it proposed more than
  // a mapping holds, with repeats, or if a new field must widen at once, as for [1, 2.5].
  while (true) {
    RETURN_IF_ERROR(ParseDocument(*trial_schema_, body, rules, document_));
    if (document_.proposed_fields.empty()) return absl::OkStatus();
    Mapping mapping = trial_schema_->mapping();
    RETURN_IF_ERROR(Reclassify(AddFields(document_.proposed_fields, mapping), Fault::kBadDocument));
    if (mapping.version == trial_schema_->mapping().version) break;
    ASSIGN_OR_RETURN(trial_schema_, Schema::Compile(std::move(mapping)));
    new_fields_.insert(new_fields_.end(), document_.proposed_fields.begin(),
                       document_.proposed_fields.end());
  }
  return Error(Fault::kBadDocument, "its new fields cannot be mapped");
}

absl::Status SourceEditor::CheckIdentity(const WriteOp& op, const Json* old_order,
                                         const Context& context) {
  const Mapping& mapping = context.schema->mapping();
  if (document_.merchant && *document_.merchant != op.merchant) {
    return Mismatch(mapping.merchant_field, *document_.merchant, op.merchant);
  }
  if (document_.id && *document_.id != op.id)
    return Mismatch(mapping.id_field, *document_.id, op.id);
  if (!context.policy.whole_orders || op.is_event() || !context.schema->is_order_index())
    return absl::OkStatus();

  const auto first_missing = [&mapping](const Document& document) -> const std::string* {
    if (!document.merchant) return &mapping.merchant_field;
    if (!document.id && !mapping.id_field.empty()) return &mapping.id_field;
    return document.time ? nullptr : &mapping.time_field;
  };
  const std::string* missing = first_missing(document_);
  if (missing == nullptr) return absl::OkStatus();
  if (old_order != nullptr) {  // A patch need not supply what the order never had.
    Document before;
    RETURN_IF_ERROR(ParseDocument(*context.schema, *old_order, {.lenient = true}, before));
    if (first_missing(before) == missing) return absl::OkStatus();
  }
  return AboutField(*missing, Error(Fault::kBadDocument, "every order needs this field"));
}

}  // namespace ordex

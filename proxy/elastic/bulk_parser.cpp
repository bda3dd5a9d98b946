#include "proxy/elastic/bulk_parser.h"

#include <algorithm>
#include <array>

#include "base/json_read.h"

namespace ordex {
namespace {

constexpr std::array<std::string_view, 4> kActions = {"index", "update", "create", "delete"};

class BulkParser {
 public:
  explicit BulkParser(const Call& call)
      : call_(call),
        lines_(call.request.body),
        default_index_(call.path.empty() ? "" : call.path[0]),
        default_routing_(call.Parameter("routing")) {}

  absl::StatusOr<Bulk> Parse() {
    for (std::string_view line = lines_.Next(); !line.empty(); line = lines_.Next()) {
      if (bulk_.items.size() == kMaxBulkActions)
        return Error(Fault::kTooLarge, "the body has more than {} actions", kMaxBulkActions);
      if (const absl::Status status = ReadItem(line); !status.ok()) {
        return BadArgument("line {}: {}; nothing was stored", lines_.number(), MessageOf(status));
      }
    }
    if (bulk_.items.empty()) return BadArgument("the body has no actions");
    return std::move(bulk_);
  }

 private:
  absl::Status ReadItem(std::string_view line) {
    ASSIGN_OR_RETURN(const Json* json, action_json_.ParseObject(line));
    const auto* action =
        json->size == 1 ? std::ranges::find(kActions, (*json->begin()).key) : kActions.end();
    if (action == kActions.end())
      return BadArgument("expected one action: index, create, update or delete");
    const Json& options = *json->begin();

    Bulk::Item& item = bulk_.items.emplace_back(Bulk::Item{*action, lines_.number()});
    item.group = GroupOf(options["_index"].is_scalar() ? options["_index"].text : default_index_);
    OrderWrites& group = bulk_.groups[item.group];
    WriteOp op;
    item.refusal = ReadOptions(options, op);
    if (group.index.empty()) item.refusal.Update(BadArgument("the action has no _index"));
    if (op.kind != WriteOp::Kind::kDelete) {
      op.body = lines_.Next();
      if (op.body.empty()) item.refusal.Update(BadArgument("the action has no source after it"));
      if (item.refusal.ok()) item.line = lines_.number();
    }
    if (item.refusal.ok() && op.kind == WriteOp::Kind::kUpdate) {
      const absl::StatusOr<const Json*> body = update_json_.ParseObject(op.body);
      absl::StatusOr<ReturnedSource> returned =
          body.ok() ? ReadUpdate(call_, **body, options["_source"], op) : body.status();
      item.refusal = returned.status();
      item.returned = std::move(returned).value_or(nullptr);
    }
    if (item.refusal.ok()) {
      item.op = static_cast<uint32_t>(group.ops.size());
      group.ops.push_back(std::move(op));
    } else {
      item.id = std::move(op.id);
    }
    return absl::OkStatus();
  }

  absl::Status ReadOptions(const Json& json, WriteOp& op) const {
    if (json.key == "update") op.kind = WriteOp::Kind::kUpdate;
    if (json.key == "delete") op.kind = WriteOp::Kind::kDelete;
    op.id = json["_id"].text;
    RETURN_IF_ERROR(
        ExpectMembers(json, json.key,
                      {"_id", "routing", "_index", "version", "version_type", "if_seq_no",
                       "if_primary_term", "retry_on_conflict", "_source"}));
    for (const Json& member : json) {
      if (member.key != "_source") RETURN_IF_ERROR(ReadText(member).status());
    }
    if (json["_id"].is_string() && op.id.empty())
      return BadArgument("if _id is given it must not be empty");
    op.merchant = json["routing"].is_null() ? default_routing_ : json["routing"].text;
    return ReadVersionOptions(
        {json["version"].text, json["version_type"].text, json["if_seq_no"].text,
         json["if_primary_term"].text, json.key == "create"},
        op);
  }

  uint32_t GroupOf(std::string_view index) {
    if (const auto known = groups_.find(index); known != groups_.end()) return known->second;
    bulk_.groups.push_back({.index = std::string(index)});
    return groups_[std::string(index)] = static_cast<uint32_t>(bulk_.groups.size() - 1);
  }

  const Call& call_;
  LineReader lines_;
  std::string_view default_index_;
  std::string_view default_routing_;
  JsonDocument action_json_;
  JsonDocument update_json_;
  StringMap<uint32_t> groups_;
  Bulk bulk_;
};

}  // namespace

absl::StatusOr<Bulk> ParseBulk(const Call& call) { return BulkParser(call).Parse(); }

}  // namespace ordex

#include "proxy/elastic/write_actions.h"

#include <array>

#include "base/json_read.h"
#include "base/text.h"
#include "proxy/elastic/source_option.h"

namespace ordex {

absl::Status ReadVersionOptions(const VersionOptions& options, WriteOp& op) {
  using enum Precondition::Kind;
  Precondition& precondition = op.precondition;
  const bool is_external = !options.version_type.empty() && options.version_type != "internal";
  const bool has_seq = !options.if_seq_no.empty() || !options.if_primary_term.empty();
  if ((is_external ? 1 : 0) + (has_seq ? 1 : 0) + (options.must_create ? 1 : 0) > 1) {
    return BadArgument("a write takes only one of create, if_seq_no and an external version");
  }
  if (is_external) {
    if (op.kind == WriteOp::Kind::kUpdate)
      return BadArgument("an update does not take an external version");
    if (options.version_type != "external" && options.version_type != "external_gt" &&
        options.version_type != "external_gte") {
      return AboutField("version_type", BadArgument("{} is not internal, external or external_gte",
                                                    Quoted(options.version_type)));
    }
    precondition.kind = options.version_type == "external_gte" ? kVersionAtMost : kVersionBelow;
    ASSIGN_OR_RETURN(precondition.number, ParseInteger("version", options.version, 0, kHighest));
  } else if (!options.version.empty()) {
    return BadArgument(
        "internal versioning cannot be used for optimistic concurrency control; use if_seq_no and "
        "if_primary_term");
  } else if (has_seq) {
    precondition.kind = kSeqIs;
    ASSIGN_OR_RETURN(precondition.number,
                     ParseInteger("if_seq_no", options.if_seq_no, 0, kHighest));
    ASSIGN_OR_RETURN(precondition.term,
                     ParseInteger("if_primary_term", options.if_primary_term, 1, kHighest));
  } else if (options.must_create) {
    precondition.kind = kAbsent;
  }
  return absl::OkStatus();
}

absl::StatusOr<ReturnedSource> ReadUpdate(const Call& call, const Json& body,
                                          const Json& source_option, WriteOp& op) {
  RETURN_IF_ERROR(
      ExpectMembers(body, "update", {"doc", "doc_as_upsert", "upsert", "detect_noop", "_source"}));
  RETURN_IF_ERROR(ExpectObject(body["doc"], "doc"));
  op.body = body["doc"].raw;
  ASSIGN_OR_RETURN(op.detect_noop, ReadBoolean(body["detect_noop"], true));
  ASSIGN_OR_RETURN(const bool doc_as_upsert, ReadBoolean(body["doc_as_upsert"], false));
  if (const Json& upsert = body["upsert"]; !upsert.is_null()) {
    RETURN_IF_ERROR(ExpectObject(upsert, "upsert"));
    op.upsert = upsert.raw;
  }
  if (doc_as_upsert) op.upsert = op.body;
  const Json& option = source_option.is_null() ? body["_source"] : source_option;
  if (option.is_null() && std::ranges::none_of(call.target.parameters, [](const auto& parameter) {
        return parameter.first.starts_with("_source");
      }))
    return nullptr;
  ASSIGN_OR_RETURN(std::optional<JsonFilter> wanted,
                   ReadWantedSource(option, option.is_null() ? call.target : Target()));
  if (!wanted) return nullptr;
  RETURN_IF_ERROR(AboutField("_source", call.caller.CheckScope(Scope::kRead)));
  op.return_source = true;
  return std::make_shared<const JsonFilter>(*std::move(wanted));
}

void WriteReturnedSource(const Call& call, std::string_view index, const JsonFilter& wanted,
                         const WriteResult& result, JsonWriter& out) {
  const std::shared_ptr<const ClusterMap> map =
      call.services.maps.Current();  // The write may have made it.
  const absl::StatusOr<IndexView> view = IndexView::Open(*map, index, call.caller);
  if (!view.ok()) return;
  out.Key("get")
      .BeginObject()
      .Key("_seq_no")
      .Integer(result.stamp.seq)
      .Key("_primary_term")
      .Integer(result.stamp.term);
  WriteSource(result.source, view->SourceFilter(wanted), out.Raw(R"("found":true)").Key("_source"));
  out.EndObject();
}

int HttpStatusOf(const WriteResult& result) {
  if (result.outcome == WriteResult::Outcome::kCreated) return 201;
  return result.outcome == WriteResult::Outcome::kNotFound ? 404 : 200;
}

void WriteOutcome(const WriteResult& result, bool asked_for_refresh, JsonWriter& out) {
  static constexpr std::array<std::string_view, 5> kResults = {
      R"("result":"created")", R"("result":"updated")", R"("result":"noop")",
      R"("result":"deleted")", R"("result":"not_found")"};
  out.Key("_version")
      .Integer(result.stamp.version)
      .Raw(kResults[static_cast<size_t>(result.outcome)]);
  if (asked_for_refresh && result.outcome != WriteResult::Outcome::kUnchanged)
    out.Raw(R"("forced_refresh":true)");
  out.Raw(result.outcome == WriteResult::Outcome::kUnchanged
              ? R"("_shards":{"total":0,"successful":0,"failed":0})"
              : R"("_shards":{"total":1,"successful":1,"failed":0})");
  out.Key("_seq_no").Integer(result.stamp.seq).Key("_primary_term").Integer(result.stamp.term);
}

}  // namespace ordex

#include "migration/live/live_import.h"

#include <algorithm>

#include "base/json_filter.h"
#include "base/text.h"

namespace ordex {
namespace {

std::string_view UuidOf(const Json& index) { return index["settings"]["index"]["uuid"].text; }

}  // namespace

absl::StatusOr<ParsedReply> LiveImport::Describe(JsonClient& source, std::string_view names) {
  ASSIGN_OR_RETURN(ParsedReply reply,
                   ParsedReply::Of(source.Insist("GET", '/' + PercentEncode(names))));
  const auto is_named = [list = Split(names, ',')](std::string_view name) {
    return std::ranges::any_of(list, [name](std::string_view pattern) {
      return pattern == "_all" || MatchesStars(pattern, name);
    });
  };
  for (const Json& index : reply.root()) {
    if (IntegerIn(index["settings"]["index"]["number_of_shards"]) == 0)
      return BadArgument("this is not an index of Elasticsearch or OpenSearch");
    for (const Json& alias : index["aliases"]) {
      if (is_named(alias.key) && !is_named(index.key) &&
          (alias.Find("filter") != nullptr || alias.Find("search_routing") != nullptr))
        return BadArgument(
            "the alias {} has a filter or a routing, and only whole indexes can be copied",
            Quoted(alias.key));
    }
  }
  if (reply.root().size == 0) return BadArgument("the source has no index {}", Quoted(names));
  return reply;
}

absl::Status LiveImport::Resolve() {
  ASSIGN_OR_RETURN(const ParsedReply sources, Describe(parts_.source, parts_.names));
  std::list<IndexImport> current;
  for (const Json& index : sources.root()) {
    if (UuidOf(index) == parts_.target.uuid)
      return BadArgument("an index cannot be copied into itself");
    if (const auto known = std::ranges::find(imports_, UuidOf(index), &IndexImport::uuid);
        known != imports_.end()) {
      current.splice(current.end(), imports_, known);
    } else {
      current.emplace_back(parts_, index);
    }
  }
  ended_.splice(ended_.end(), imports_);
  imports_.swap(current);
  return absl::OkStatus();
}

absl::Status LiveImport::Refresh() {
  if (!may_refresh_) return absl::OkStatus();
  const absl::Status status =
      parts_.source.Insist("POST", fmt::format("/{}/_refresh", PercentEncode(parts_.names)))
          .status();
  may_refresh_ = status.ok() || FaultOf(status) != Fault::kForbidden;
  if (may_refresh_) return status;
  parts_.on_problem(
      "This login may not refresh the source, so a write is copied only once the source can search "
      "it.");
  return absl::OkStatus();
}

absl::Status LiveImport::CatchUp() {
  RETURN_IF_ERROR(Resolve());
  for (IndexImport& import : imports_) RETURN_IF_ERROR(import.CatchUp());
  return absl::OkStatus();
}

LiveImport::Outcome LiveImport::CountWrites() const {
  Outcome outcome;
  for (const auto* list : {&imports_, &ended_}) {
    for (const IndexImport& import : *list) {
      outcome.stored_count += import.writer().stored_count();
      outcome.deleted_count += import.writer().deleted_count();
    }
  }
  return outcome;
}

absl::Status LiveImport::Sweep() {
  RETURN_IF_ERROR(Refresh());
  // All indexes first, so that an order that has gone from one to another is never absent.
  RETURN_IF_ERROR(CatchUp());
  const uint64_t deleted_before = CountWrites().deleted_count;
  for (IndexImport& import : imports_) RETURN_IF_ERROR(import.Sweep());
  if (CountWrites().deleted_count == deleted_before) return absl::OkStatus();
  // A deleted document may have had the id of another, whose copy has to come back.
  for (IndexImport& import : imports_) RETURN_IF_ERROR(import.RestoreUnowned());
  return absl::OkStatus();
}

absl::Status LiveImport::CountOrphans(Outcome& outcome) {
  constexpr size_t kAtATime = 1000;
  constexpr uint64_t kMostNamed = 20;
  std::vector<const CopyLedger*> ledgers;
  for (const IndexImport& import : imports_) ledgers.push_back(&import.ledger());
  std::vector<DocumentKey> copies;
  const auto count = [&]() -> absl::Status {
    if (copies.empty()) return absl::OkStatus();
    ASSIGN_OR_RETURN(const ParsedReply reply,
                     GetDocuments(parts_.ordex, parts_.target.name, std::exchange(copies, {})));
    for (const Json& document : reply["docs"]) {
      if (document["found"].text == "true" && ++outcome.orphan_count <= kMostNamed)
        parts_.on_problem(
            fmt::format("{}: it is from an index that {} no longer stands for; delete it in ordex "
                        "if it should go",
                        document["_id"].text, Quoted(parts_.names)));
    }
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(ledgers[0]->ForEachOrphan(ledgers, [&](const DocumentKey& copy) {
    copies.push_back(copy);
    return copies.size() < kAtATime ? absl::OkStatus() : count();
  }));
  return count();
}

absl::StatusOr<LiveImport::Outcome> LiveImport::Check() {
  Outcome outcome = CountWrites();
  for (IndexImport& import : imports_) RETURN_IF_ERROR(import.Check(outcome.verdict));
  RETURN_IF_ERROR(CountOrphans(outcome));
  return outcome;
}

}  // namespace ordex

#include <array>

#include "index/schema/definition.h"
#include "proxy/order_writes.h"
#include "proxy/rest/line_results.h"
#include "proxy/rest/rest_routes.h"
#include "proxy/shard_survey.h"

namespace ordex {
namespace {

absl::StatusOr<WriteOp::Kind> KindOf(std::string_view mode) {
  if (mode.empty() || mode == "put") return WriteOp::Kind::kImport;
  if (mode == "load") return WriteOp::Kind::kLoad;
  if (mode == "patch") return WriteOp::Kind::kMergePatch;
  if (mode == "delete") return WriteOp::Kind::kDelete;
  return AboutField("mode", BadArgument("{} is not put, load, patch or delete", Quoted(mode)));
}

// As SHARD.SEQ with dashes between. A shard that is not named counts as having changed everything.
absl::StatusOr<std::map<ShardId, int64_t>> ReadStart(std::string_view text) {
  std::map<ShardId, int64_t> seqs;
  for (const std::string_view part : Split(text, '-')) {
    const std::vector<std::string_view> halves = Split(part, '.');
    const std::optional<ShardId> shard = ParseNumber<ShardId>(halves[0]);
    const std::optional<int64_t> seq = ParseNumber<int64_t>(halves.back());
    if (halves.size() != 2 || !shard || !seq)
      return AboutField("start", BadArgument("it is not from POST /v1/import/start"));
    seqs[*shard] = *seq;
  }
  return seqs;
}

Reply StartLoad(const Call& call) {
  CO_ASSIGN_OR_RETURN(const Survey survey, co_await AskEveryone(call.services, call.map, 0));
  std::string start = "0.0";
  for (const auto& [who, facts] : survey) {
    if (who.first != 0 && facts.ok()) start += fmt::format("-{}.{}", who.first, facts->seq);
  }
  co_return JsonResponse(fmt::format(R"({{"start":"{}"}})", start));
}

Reply ImportOrders(const Call& call) {
  const std::string_view index = call.Parameter("index");
  CO_ASSIGN_OR_RETURN(const WriteOp::Kind kind, KindOf(call.Parameter("mode")));
  OrderWrites writes{.index = std::string(index.empty() ? kOrdersIndex : index),
                     .addressing = Addressing::kBySource,
                     .whole_orders = true};
  if (kind == WriteOp::Kind::kLoad) {
    CO_ASSIGN_OR_RETURN(writes.load_start, ReadStart(call.Parameter("start")));
  } else if (!call.Parameter("start").empty()) {
    co_return AboutField("start", BadArgument("it is only for mode=load"));
  }
  std::vector<size_t> line_numbers;
  LineReader lines(call.request.body);
  for (std::string_view line = lines.Next(); !line.empty(); line = lines.Next()) {
    if (writes.ops.size() == kMaxBulkActions)
      co_return Error(Fault::kTooLarge, "the body has more than {} orders", kMaxBulkActions);
    writes.ops.push_back({.kind = kind, .body = line});
    line_numbers.push_back(lines.number());
  }
  std::vector<WriteResult> results;
  if (!writes.ops.empty()) {
    CO_ASSIGN_OR_RETURN(results, co_await WriteOrders(call.services, call.caller, writes));
  }

  LineResults outcome;
  for (size_t i = 0; i < results.size(); ++i)
    CO_RETURN_IF_ERROR(outcome.AddWritten(line_numbers[i], results[i].status));
  co_return JsonResponse(outcome.ToJson());
}

constexpr std::array kRoutes = {
    Route{"POST", "/v1/import", Access::kWrite, ImportOrders, "index mode start", kMaxBulkBytes},
    Route{"POST", "/v1/import/start", Access::kWrite, StartLoad, ""},
};

}  // namespace

std::span<const Route> ImportRoutes() { return kRoutes; }

}  // namespace ordex

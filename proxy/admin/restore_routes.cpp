#include <array>

#include "base/arena.h"
#include "base/crypto.h"
#include "base/gather.h"
#include "base/json_read.h"
#include "cluster/restore_edits.h"
#include "cluster/routing.h"
#include "proxy/admin/admin_routes.h"
#include "proxy/index_view.h"

// A restore sends a backup's rows to wherever this map places them.
namespace ordex {
namespace {

using Writes = std::map<ShardId, WriteRequest>;

absl::StatusOr<ClusterMap> SettingsIn(const Json& body) {
  ASSIGN_OR_RETURN(const std::string_view text, ReadText(body["settings"]));
  return ReadSettings(text);
}

// This proxy may not have heard yet of a restore that began at another.
Future<absl::Status> FindRestore(const Call& call) {
  if (call.map.restore == call.path[0]) co_return absl::OkStatus();
  co_await ResumeOn(call.services.workers);
  CO_RETURN_IF_ERROR(call.services.maps.Refresh());
  CO_RETURN_IF_ERROR(CheckRestore(call.path[0], *call.services.maps.Current()));
  co_return StalePlan();
}

Reply Begin(const Call& call) {
  JsonDocument json;
  CO_ASSIGN_OR_RETURN(const Json* body, call.ParseBody(json));
  CO_RETURN_IF_ERROR(ExpectMembers(*body, "restore", {"settings"}));
  CO_ASSIGN_OR_RETURN(const ClusterMap saved, SettingsIn(*body));
  const std::string id = RandomHex(8);
  auto update = UpdateMap(call.services, [&](ClusterMap& map) {
    return BeginRestore(saved, id, !call.services.is_cluster, map);
  });
  CO_RETURN_IF_ERROR(co_await update);
  co_return JsonResponse(fmt::format(R"({{"id":"{}"}})", id), 201);
}

absl::Status AddRow(const IndexView& index, const Json& row, Arena& texts, Writes& writes) {
  RETURN_IF_ERROR(
      ExpectMembers(row, "row", {"merchant", "id", "version", "archived", "ledger", "order"}));
  WriteOp op{.kind = WriteOp::Kind::kRestore};
  ASSIGN_OR_RETURN(op.merchant, ReadText(row["merchant"]));
  ASSIGN_OR_RETURN(op.id, ReadText(row["id"]));
  ASSIGN_OR_RETURN(op.precondition.number, ReadInteger(row["version"], 1, 0, INT64_MAX));
  ASSIGN_OR_RETURN(const bool is_archived, ReadBoolean(row["archived"], false));
  ASSIGN_OR_RETURN(const std::string_view ledger, ReadText(row["ledger"]));
  if (op.id.empty() || (op.merchant.empty() && index.schema().is_order_index()))
    return BadArgument("a row needs its id, and an order its merchant");
  ShardId shard = index.HomeOf(op.merchant, op.id);
  if (is_archived) {
    writes[shard].ops.emplace_back(op).kind = WriteOp::Kind::kRestoreMarker;
    ASSIGN_OR_RETURN(shard, index.ArchiveOf(op.merchant));
  }
  if (!row["order"].is_null()) op.body = row["order"].raw;
  if (!ledger.empty()) op.body = texts.Copy(fmt::format("{}\n{}", op.body, ledger));
  writes[shard].ops.push_back(std::move(op));
  return absl::OkStatus();
}

Reply AddRows(const Call& call) {
  CO_RETURN_IF_ERROR(co_await FindRestore(call));
  CO_ASSIGN_OR_RETURN(const IndexView index,
                      IndexView::Open(call.map, call.Parameter("index"), call.caller));
  JsonDocument json(kReplyLimits);
  Arena texts;
  Writes writes;
  size_t count = 0;
  LineReader lines(call.request.body);
  for (std::string_view line; !(line = lines.Next()).empty(); ++count) {
    const absl::StatusOr<const Json*> row = json.ParseObject(line);
    const absl::Status added = row.ok() ? AddRow(index, **row, texts, writes) : row.status();
    if (!added.ok()) co_return BadArgument("line {}: {}", lines.number(), MessageOf(added));
  }
  std::vector<Future<absl::StatusOr<std::vector<WriteResult>>>> calls;
  for (const auto& [shard, request] : writes)
    calls.push_back(call.services.shards.Write(index.TargetOn(shard), request));
  CO_ASSIGN_OR_RETURN(const auto answers, co_await Gather(std::move(calls)));
  for (const std::vector<WriteResult>& results : answers) {
    for (const WriteResult& result : results)
      CO_RETURN_IF_ERROR(AboutField(index.name(), result.status));
  }
  co_return JsonResponse(fmt::format(R"({{"accepted":{}}})", count));
}

Reply Finish(const Call& call) {
  JsonDocument json;
  CO_ASSIGN_OR_RETURN(const Json* body, call.ParseBody(json));
  CO_RETURN_IF_ERROR(ExpectMembers(*body, "restore", {"settings", "orders"}));
  CO_ASSIGN_OR_RETURN(const ClusterMap saved, SettingsIn(*body));
  CO_ASSIGN_OR_RETURN(const int64_t expected, ReadInteger((*body)["orders"], 0, 0, INT64_MAX));
  CO_RETURN_IF_ERROR(co_await FindRestore(call));
  CO_ASSIGN_OR_RETURN(const Survey survey, co_await AskEveryone(call.services, call.map, 0));
  uint64_t orders = 0;
  for (const ShardId shard : ShardsInUse(call.map)) {
    CO_ASSIGN_OR_RETURN(const ShardFacts facts, survey.at({shard, ""}));
    orders += facts.orders;
  }
  if (std::cmp_not_equal(orders, expected))
    co_return Error(Fault::kConflict, "the shards have {} orders, and the backup {}", orders,
                    expected);
  auto update = UpdateMap(call.services, [&](ClusterMap& map) {
    RETURN_IF_ERROR(CheckRestore(call.path[0], map));
    FinishRestore(saved, map);
    return absl::OkStatus();
  });
  CO_RETURN_IF_ERROR(co_await update);
  co_return JsonResponse(fmt::format(R"({{"orders":{},"indexes":{},"keys":{}}})", orders,
                                     saved.indexes.size(), saved.keys.size()));
}

Reply Abort(const Call& call) {
  auto update = UpdateMap(call.services, [](ClusterMap& map) {
    if (map.restore.empty()) return Error(Fault::kNotFound, "no restore is under way");
    AbortRestore(map);
    return absl::OkStatus();
  });
  CO_RETURN_IF_ERROR(co_await update);
  co_return JsonResponse(R"({"aborted":true})");
}

constexpr std::array kRoutes = {
    Route{"POST", "/v1/admin/restores", Access::kAdmin, Begin, ""},
    Route{"POST", "/v1/admin/restores/{}/rows", Access::kAdmin, AddRows, "index", kMaxBulkBytes},
    Route{"POST", "/v1/admin/restores/{}/finish", Access::kAdmin, Finish, ""},
    Route{"DELETE", "/v1/admin/restores", Access::kAdmin, Abort, ""},
};

}  // namespace

std::span<const Route> RestoreRoutes() { return kRoutes; }

}  // namespace ordex

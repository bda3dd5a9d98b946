#include <array>
#include <ranges>

#include "base/crypto.h"
#include "base/json_read.h"
#include "cluster/map_edits.h"
#include "cluster/restore_edits.h"
#include "cluster/routing.h"
#include "proxy/admin/admin_routes.h"
#include "proxy/event_spool.h"
#include "proxy/pins.h"

// A backup is a pin of every index, whose segments the client then fetches.
namespace ordex {
namespace {

constexpr int64_t kKeepAliveMillis = int64_t{10} * 60'000;

Future<absl::Status> WriteSegments(const Call& call, std::string token,
                                   std::span<const IndexView> indexes,
                                   std::span<const ShardId> shards, JsonWriter& out) {
  for (const IndexView& index : indexes) {
    for (const ShardId shard : shards) {
      CO_ASSIGN_OR_RETURN(const SegmentPage page,
                          co_await call.services.shards.ReadSegments(index.TargetOn(shard), {}));
      for (const auto& [number, entry] : std::views::enumerate(page.entries)) {
        out.BeginObject().Key("index").String(index.name());
        out.Key("archived").Boolean(call.map.ClusterOf(shard).second.tier == Tier::kCold);
        out.Key("checksum").String(std::to_string(entry.checksum));
        out.Key("bytes").Integer(entry.bytes).Key("orders").Integer(entry.orders);
        out.Key("dead_rows").String(EncodeBase64(entry.dead_rows));
        out.Key("url").String(fmt::format("/v1/admin/backups/{}/segments/{}.{}.{}", token, shard,
                                          index.entry().id, number));
        out.EndObject();
      }
    }
  }
  co_return absl::OkStatus();
}

Reply OpenBackup(const Call& call) {
  if (call.map.hot_slots.empty())
    co_return call.map.version == 0 ? NoMapYet()
                                    : Error(Fault::kConflict, "there is no hot cluster yet");
  // A proxy that is gone for good must not end all backups.
  absl::Status flushed;
  if (!call.map.buffer.holders.empty()) flushed = co_await FlushAllSpools(call.services, false);
  co_await ResumeOn(call.services.workers);
  // An index or a key that another proxy has just acknowledged belongs in it.
  CO_RETURN_IF_ERROR(call.services.maps.Refresh());
  const std::shared_ptr<const ClusterMap> map = call.services.maps.Current();
  CO_RETURN_IF_ERROR(CheckNotRestoring(*map));
  const Call latest{call.services, *map, call.caller, call.request, call.target, call.path};

  std::vector<IndexView> indexes;
  for (const auto& [name, entry] : map->indexes) {
    CO_ASSIGN_OR_RETURN(IndexView index, IndexView::Open(*map, name, call.caller));
    indexes.push_back(index);
  }
  Pin wanted{.keep_alive_millis = kKeepAliveMillis, .shards = ShardsInUse(*map)};
  CO_ASSIGN_OR_RETURN(const Pin pin, co_await OpenPin(latest, indexes, std::move(wanted)));
  for (IndexView& index : indexes) index.ReadFrom(pin);

  std::string body;
  JsonWriter out(body);
  out.BeginObject().Key("id").String(TokenOf(pin)).Key("installation").String(map->id);
  out.Key("settings").String(SaveSettings(*map));
  if (!flushed.ok()) {
    out.Key("warning").String(fmt::format(
        "the backup lacks some events that were answered with 202: {}", MessageOf(flushed)));
  }
  out.Key("segments").BeginArray();
  CO_RETURN_IF_ERROR(co_await WriteSegments(latest, TokenOf(pin), indexes, pin.shards, out));
  out.EndArray().EndObject();
  co_return JsonResponse(std::move(body), 201);
}

Reply ReadPiece(const Call& call) {
  const std::vector<std::string_view> parts = Split(call.path[1], '.');
  const std::optional<ShardId> shard = ParseNumber<ShardId>(parts[0]);
  const std::optional<IndexId> index = ParseNumber<IndexId>(parts[parts.size() / 2]);
  SegmentRead read{ParseNumber<uint32_t>(parts.back())};
  if (const std::string* offset = call.target.Find("offset")) {
    CO_ASSIGN_OR_RETURN(read.offset, ParseInteger("offset", *offset, 0, INT64_MAX));
  }
  const absl::StatusOr<Pin> pin = co_await ResumePin(call, call.path[0], false, kKeepAliveMillis);
  if (!pin.ok() && FaultOf(pin.status()) == Fault::kNoContext) {
    co_return Error(Fault::kNoContext,
                    "the backup's snapshot is gone, after a failover, an erasure or ten idle "
                    "minutes; start it again");
  }
  CO_RETURN_IF_ERROR(pin.status());
  if (parts.size() != 3 || !shard || !index || !read.number ||
      !std::ranges::contains(pin->shards, *shard))
    co_return Error(Fault::kNotFound, "the backup has no segment {}", Quoted(call.path[1]));
  const ShardTarget target{*shard, *index, call.map.version, nullptr, call.caller.tenant, pin->id};
  CO_ASSIGN_OR_RETURN(SegmentPage page, co_await call.services.shards.ReadSegments(target, read));
  HttpResponse response;
  response.headers.emplace_back("Content-Type", "application/octet-stream");
  response.body = std::move(page.piece);
  co_return response;
}

Reply CloseBackup(const Call& call) {
  CO_ASSIGN_OR_RETURN(const bool was_open, co_await ClosePin(call, call.path[0], false));
  co_return JsonResponse(fmt::format(R"({{"closed":{}}})", was_open));
}

constexpr std::array kRoutes = {
    Route{"POST", "/v1/admin/backups", Access::kAdmin, OpenBackup, ""},
    Route{"GET", "/v1/admin/backups/{}/segments/{}", Access::kAdmin, ReadPiece, "offset"},
    Route{"DELETE", "/v1/admin/backups/{}", Access::kAdmin, CloseBackup, ""},
};

}  // namespace

std::span<const Route> BackupRoutes() { return kRoutes; }

}  // namespace ordex

#include "proxy/admin/migration_json.h"

#include <fmt/format.h>

#include <array>

#include "base/timestamp.h"
#include "cluster/migration_edits.h"

namespace ordex {
namespace {

constexpr std::array<std::string_view, 7> kStateNames = {
    "running", "paused", "aborting", "failing", "done", "aborted", "failed"};

std::string Describe(const MigrationRequest& request) {
  switch (request.kind) {
    case MoveKind::kArchive:
      return fmt::format("{} before {}{}{}", request.subject, FormatTimestamp(request.before),
                         request.statuses.empty() ? "" : ", if ",
                         fmt::join(request.statuses, " or "));
    case MoveKind::kMerchant: return fmt::format("{} to {}", request.subject, request.cluster);
    case MoveKind::kRebalance: return "all slots";
    case MoveKind::kReindex: break;
  }
  return request.subject;
}

void WriteTime(std::string_view name, int64_t millis, JsonWriter& out) {
  millis == 0 ? out.Key(name).Null() : out.Key(name).String(FormatTimestamp(millis));
}

}  // namespace

void WriteMigration(const ClusterMap& map, const Migration& migration, JsonWriter& out) {
  const Migration* active = ActiveMigration(map);
  const Move* move = &migration == active && map.move ? &*map.move : nullptr;
  const bool is_queued = migration.state == Migration::State::kRunning && &migration != active;
  const auto count = [&out](std::string_view name, uint64_t number) {
    out.Key(name).Integer(static_cast<int64_t>(number));
  };
  out.BeginObject();
  count("id", migration.id);
  out.Key("kind")
      .String(NameOf(migration.request.kind))
      .Key("subject")
      .String(Describe(migration.request));
  out.Key("state").String(is_queued ? "queued" : kStateNames[static_cast<size_t>(migration.state)]);
  move == nullptr ? out.Key("phase").Null() : out.Key("phase").String(NameOf(move->phase));
  out.Key("scheduled").Boolean(migration.is_scheduled);
  count("rate_limit", migration.request.rate);
  count("total_orders", migration.total_orders);
  count("total_bytes", migration.total_bytes);
  // An order that changes during a move is copied again.
  const uint64_t copied =
      migration.moved_orders +
      (move != nullptr && move->phase <= Phase::kFenced ? move->copied_orders : 0);
  count("copied_orders",
        std::min(copied, std::max(migration.total_orders, migration.moved_orders)));
  count("moved_orders", migration.moved_orders);
  count("longest_fence_ms", migration.longest_fence_millis);
  WriteTime("created_at", migration.created_at, out);
  WriteTime("started_at", migration.started_at, out);
  WriteTime("ended_at", migration.ended_at, out);
  if (is_queued) {
    out.Key("problem").String(fmt::format("it waits for migration {}", active->id));
  } else if (!migration.problem.empty()) {
    out.Key("problem").String(migration.problem);
  }
  out.EndObject();
}

std::string MigrationJson(const ClusterMap& map, const Migration& migration) {
  std::string body;
  JsonWriter out(body);
  WriteMigration(map, migration, out);
  return body;
}

void WriteSchedule(const ArchiveSchedule& schedule, JsonWriter& out) {
  out.BeginObject().Key("index").String(schedule.request.subject);
  out.Key("older_than").String(FormatDuration(schedule.age_millis));
  out.Key("status").StringArray(schedule.request.statuses);
  out.Key("daily").String(
      fmt::format("{:02}:{:02}", schedule.minute_of_day / 60, schedule.minute_of_day % 60));
  out.Key("tz").String(schedule.zone);
  WriteTime("next_at", schedule.next_at, out);
  out.EndObject();
}

}  // namespace ordex

#include <thread>

#include "base/files.h"
#include "base/json_writer.h"
#include "base/text.h"

#include "cli/api_client.h"
#include "cli/commands.h"
#include "cli/progress_bar.h"
#include "cli/table.h"

namespace ordex {
namespace {

using namespace std::chrono_literals;

constexpr const char* kMigrationsPath = "/v1/admin/migrations";
// Long enough for a proxy to restart.
constexpr auto kPatience = 30s;

uint64_t CountAt(const Json& json, std::string_view name) {
  return ParseNumber<uint64_t>(json[name].text).value_or(0);
}

void PrintList(const Json& list) {
  fmt::print("{}", list["migrations"].size == 0
                       ? "There has been no migration.\n"
                       : FormatTable(list["migrations"],
                                     {"id", "kind", "subject", "state", "phase", "copied_orders",
                                      "moved_orders", "total_orders", "created_at", "problem"},
                                     200));
  if (list["schedules"].size > 0)
    fmt::print("\nDaily archives:\n{}",
               FormatTable(list["schedules"],
                           {"index", "older_than", "status", "daily", "tz", "next_at"}, 80));
}

// Prints any reply to a request for a migration.
void PrintAccepted(const Json& reply) {
  if (!reply["dry_run"].is_null()) {
    fmt::print(
        "This would move {} orders, which take {:.1f} MB{}. Nothing was changed.\n",
        reply["orders"].text, static_cast<double>(CountAt(reply, "bytes")) / 1e6,
        reply["kind"].text == "rebalance" ? fmt::format(", in {} slots", reply["slots"].text) : "");
  } else if (reply["daily"].text == "off") {
    fmt::print("The daily archive of {} is off.\n", Printable(reply["index"].text));
  } else if (!reply["daily"].is_null()) {
    fmt::print("Orders older than {} will be archived daily at {} {}, next at {}.\n",
               reply["older_than"].text, reply["daily"].text, reply["tz"].text,
               reply["next_at"].text);
  } else {
    fmt::print(
        "Migration {0} is {1}, with about {2} orders to move; see `ordex admin migration show "
        "{0}`.\n",
        reply["id"].text, reply["state"].text, reply["total_orders"].text);
  }
}

// Polls until it is over, and leaves its last state in `reply`.
absl::Status AwaitMigration(JsonClient& client, const std::string& path, std::string& reply) {
  ProgressBar progress;
  std::string told;
  for (auto heard_at = std::chrono::steady_clock::now();; std::this_thread::sleep_for(100ms)) {
    absl::StatusOr<std::string> polled = client.Call("GET", path).Get();
    progress.Erase();
    if (!polled.ok() && std::chrono::steady_clock::now() - heard_at < kPatience) continue;
    if (!polled.ok())
      return Error(Fault::kUnavailable, "lost sight of the migration, which goes on: {}",
                   MessageOf(polled.status()));
    heard_at = std::chrono::steady_clock::now();
    reply = *std::move(polled);
    JsonDocument json;
    ASSIGN_OR_RETURN(const Json* migration, json.ParseObject(reply));
    if (!(*migration)["ended_at"].is_null()) return absl::OkStatus();
    const std::string_view state = (*migration)["state"].text;
    const std::string note =
        state == "paused" ? "it is paused" : Printable((*migration)["problem"].text);
    if (std::exchange(told, note) != note && !note.empty() && state != "failing")
      fmt::print(stderr, "Waiting: {}\n", note);
    const uint64_t copied = CountAt(*migration, "copied_orders");
    progress.SetPhase(
        std::string((*migration)["phase"].is_null() ? state : (*migration)["phase"].text));
    progress.Draw(static_cast<double>(copied) / static_cast<double>(std::max<uint64_t>(
                                                    CountAt(*migration, "total_orders"), 1)),
                  copied, "orders");
  }
}

// Makes the call, waits for the migration that it names, and fails unless that ends as `wanted`.
absl::Status CallAndAwait(const std::string& path, std::string body, std::string_view wanted,
                          const MoveFlags& flags, bool as_json) {
  ASSIGN_OR_RETURN(const auto client, ClientFromEnvironment());
  ASSIGN_OR_RETURN(std::string reply, client->Call("POST", path, std::move(body)).Get());
  JsonDocument json;
  ASSIGN_OR_RETURN(const Json* answer, json.ParseObject(reply));
  const std::string id((*answer)["id"].text);
  if (!as_json) PrintAccepted(*answer);
  if (id.empty() || flags.detach) {
    if (as_json) fmt::print("{}\n", reply);
    return absl::OkStatus();
  }
  static_cast<void>(std::fflush(stdout));
  const ProgressBar clock;
  RETURN_IF_ERROR(AwaitMigration(*client, fmt::format("{}/{}", kMigrationsPath, id), reply));
  ASSIGN_OR_RETURN(answer, json.ParseObject(reply));
  const Json& migration = *answer;
  if (as_json) fmt::print("{}\n", reply);
  if (migration["state"].text != wanted) {
    return Error(Fault::kConflict, "migration {} {}, having moved {} orders{}{}", id,
                 migration["state"].text == "aborted" ? "was aborted" : "failed",
                 migration["moved_orders"].text, migration["problem"].is_null() ? "" : ": ",
                 migration["problem"].text);
  }
  if (!as_json)
    fmt::print("It is {}, and moved {} orders ({:.1f} s).\n", wanted,
               migration["moved_orders"].text, clock.seconds());
  return absl::OkStatus();
}

absl::Status StartMigration(const std::string& path, const MoveFlags& flags, bool json,
                            std::string_view mapping = {}) {
  std::string body;
  JsonWriter out(body);
  out.BeginObject();
  WriteOptions(flags.options, out);
  if (!flags.statuses.empty()) out.Key("status").StringArray(flags.statuses);
  if (!mapping.empty()) out.Key("mapping").Raw(mapping);
  if (flags.dry_run) out.Key("dry_run").Boolean(true);
  out.EndObject();
  return CallAndAwait(path, std::move(body), "done", flags, json);
}

}  // namespace

absl::Status RunArchive(const MoveFlags& flags, bool json) {
  return StartMigration("/v1/admin/archive", flags, json);
}

absl::Status RunMerchantMove(const MoveFlags& flags, bool json) {
  return StartMigration(fmt::format("/v1/admin/merchants/{}/move", PercentEncode(flags.name)),
                        flags, json);
}

absl::Status RunRebalance(const MoveFlags& flags, bool json) {
  return StartMigration("/v1/admin/rebalance", flags, json);
}

absl::Status RunReindex(const MoveFlags& flags, bool json) {
  ASSIGN_OR_RETURN(const std::string text,
                   ReadTextFile(flags.mapping_file == "-" ? "/dev/stdin" : flags.mapping_file));
  JsonDocument document;
  const absl::StatusOr<const Json*> mapping = document.ParseObject(text);
  if (!mapping.ok())
    return BadArgument("{} is not JSON in UTF-8: {}", flags.mapping_file,
                       MessageOf(mapping.status()));
  return StartMigration(fmt::format("/v1/admin/indexes/{}/reindex", PercentEncode(flags.name)),
                        flags, json, (*mapping)->raw);
}

absl::Status RunMigrationCommand(std::string_view verb, const MoveFlags& flags, bool json) {
  if (verb == "list") return CallAndPrint("GET", kMigrationsPath, "", json, PrintList);
  const std::string path = fmt::format("{}/{}", kMigrationsPath, PercentEncode(flags.name));
  if (verb == "show") return CallAndPrint("GET", path, "", json, PrintMembers);
  if (verb == "abort") return CallAndAwait(path + "/abort", "", "aborted", flags, json);
  return CallAndPrint("POST", fmt::format("{}/{}", path, verb), "", json, PrintAccepted);
}

}  // namespace ordex

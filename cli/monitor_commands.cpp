#include "base/text.h"
#include "cli/api_client.h"
#include "cli/commands.h"
#include "cli/table.h"

namespace ordex {

absl::Status RunCheck(bool is_quick, bool json) {
  ASSIGN_OR_RETURN(const auto client, ClientFromEnvironment());
  ASSIGN_OR_RETURN(
      const std::string reply,
      client->Call("POST", "/v1/admin/check", fmt::format(R"({{"quick":{}}})", is_quick)).Get());
  JsonDocument document;
  ASSIGN_OR_RETURN(const Json* check, document.ParseObject(reply));
  fmt::print(
      "{}", json ? reply + '\n'
                 : FormatTable((*check)["shards"],
                               {"id", "cluster", "probe", "checksums", "copies", "problems"}, 400));
  return (*check)["ok"].text == "true" ? absl::OkStatus()
                                       : Error(Fault::kDamaged, "the check failed");
}

absl::Status RunSlow(bool json) {
  return CallAndPrint("GET", "/v1/admin/slow-queries", "", json, [](const Json& reply) {
    if (reply["queries"].size == 0)
      return fmt::print("No read has taken {} ms since this server started.\n",
                        reply["threshold_ms"].text);
    fmt::print(
        "{}", FormatTable(reply["queries"],
                          {"count", "total_ms", "max_ms", "key", "last_request_id", "shape"}, 200));
  });
}

absl::Status RunAlerts(bool json) {
  return CallAndPrint("GET", "/v1/admin/alerts", "", json, [](const Json& reply) {
    fmt::print("{}",
               reply["alerts"].size == 0
                   ? "No alert is firing.\n"
                   : FormatTable(reply["alerts"], {"severity", "rule", "since", "summary"}, 400));
    if (const Json& problem = reply["webhook_problem"]; !problem.is_null())
      fmt::print("The webhook fails: {}\n", Printable(problem.text));
  });
}

}  // namespace ordex

#include "base/json_writer.h"
#include "cli/api_client.h"
#include "cli/commands.h"
#include "cli/table.h"

namespace ordex {

absl::Status RunKeyCreate(const KeyFlags& flags, bool json) {
  if (flags.merchants.empty() != flags.all_merchants)
    return BadArgument("give either --merchant or --all-merchants");
  std::string body;
  JsonWriter out(body);
  out.BeginObject().Key("name").String(flags.name).Key("merchants").StringArray(flags.merchants);
  WriteOptions(flags.quota, out);
  out.Key("all_merchants")
      .Boolean(flags.all_merchants)
      .Key("scopes")
      .StringArray(flags.scopes)
      .EndObject();
  return CallAndPrint("POST", "/v1/admin/keys", body, json, [&](const Json& key) {
    fmt::print("{}\nThe key is shown only this once.\n",
               FormatTable({{"ID", CellAt(key, "id")},
                            {"KEY", CellAt(key, "key")},
                            {"MERCHANTS", flags.all_merchants ? "all" : CellAt(key, "merchants")},
                            {"SCOPES", CellAt(key, "scopes")}}));
  });
}

absl::Status RunKeyUpdate(const KeyFlags& flags, bool json) {
  std::string body;
  JsonWriter out(body);
  WriteOptions(flags.quota, out.BeginObject());
  out.EndObject();
  return CallAndPrint("PATCH", "/v1/admin/keys/" + PercentEncode(flags.id), body, json,
                      PrintMembers);
}

absl::Status RunKeyList(bool json) {
  return CallAndPrint("GET", "/v1/admin/keys", "", json, [](const Json& reply) {
    fmt::print("{}", FormatTable(reply["keys"],
                                 {"id", "name", "merchants", "all_merchants", "scopes", "qps",
                                  "concurrency", "timeout", "priority", "created_at"},
                                 60));
  });
}

absl::Status RunKeyRevoke(const KeyFlags& flags, bool json) {
  return CallAndPrint(
      "DELETE", "/v1/admin/keys/" + PercentEncode(flags.id), "", json,
      [](const Json& reply) { fmt::print("Revoked the key {}.\n", reply["revoked"].text); });
}

}  // namespace ordex

#include "base/json_writer.h"
#include "cli/api_client.h"
#include "cli/commands.h"
#include "cli/table.h"

namespace ordex {

absl::Status RunBuffer(const UpkeepFlags& flags, bool json) {
  constexpr const char* kPath = "/v1/admin/buffer";
  std::string body;
  JsonWriter out(body);
  WriteOptions(flags.options, out.BeginObject());
  out.EndObject();
  if (body != "{}") RETURN_IF_ERROR(CallAndPrint("PATCH", kPath, body, false, [](const Json&) {}));
  return CallAndPrint(flags.flush ? "POST" : "GET",
                      std::string(kPath) + (flags.flush ? "/flush" : ""), "", json, PrintMembers);
}

absl::Status RunErase(const UpkeepFlags& flags, bool json) {
  std::string body;
  JsonWriter(body)
      .BeginObject()
      .Key("buyer")
      .StringArray(flags.buyers)
      .Key("force")
      .Boolean(flags.force)
      .EndObject();
  return CallAndPrint("POST", "/v1/admin/erase", body, json, [&](const Json& reply) {
    fmt::print("Erased the personal fields of {} orders. No file {}has them now.\n",
               reply["orders"].text, flags.force ? "of a running process " : "");
  });
}

}  // namespace ordex

#include "base/text.h"
#include "cli/api_client.h"
#include "cli/commands.h"
#include "cli/progress_bar.h"
#include "migration/file_import.h"

namespace ordex {

absl::Status RunImport(const ImportFlags& flags, bool json) {
  if (!flags.from.empty()) return RunLiveImport(flags, json);
  if (flags.files.empty())
    return BadArgument("name the files to import, or a running cluster with --from");
  ASSIGN_OR_RETURN(const auto client, ClientFromEnvironment());
  const std::string target = "/v1/import?index=" + PercentEncode(flags.index);
  const ProgressBar progress;
  std::string name;
  const auto report = [&](std::string_view problem) {
    progress.Erase();
    fmt::print(stderr, "{}: {}\n", Printable(name), Printable(problem));
  };
  FileImport import({
      .send = [&](std::string lines) { return client->Call("POST", target, std::move(lines)); },
      .on_reject = [&](size_t line,
                       std::string_view cause) { report(fmt::format("line {}: {}", line, cause)); },
      .on_progress = [&](double share) { progress.Draw(share, import.stored_count(), "orders"); },
  });

  bool read_everything = true;
  for (const std::string& path : flags.files) {
    name = path == "-" ? "standard input" : path;
    const absl::Status status = import.Import(path);
    if (status.ok()) continue;
    report(MessageOf(status));
    read_everything = false;
    if (FaultOf(status) != Fault::kBadArgument)
      break;  // The server failed, and the next file would too.
  }
  progress.Erase();
  if (json) {
    fmt::print("{{\"stored\":{},\"rejected\":{},\"complete\":{}}}\n", import.stored_count(),
               import.rejected_count(), read_everything);
  } else {
    fmt::print("Stored {} orders in {:.1f} s; rejected {}.\n", import.stored_count(),
               progress.seconds(), import.rejected_count());
  }
  if (read_everything && import.rejected_count() == 0) return absl::OkStatus();
  return BadArgument(
      "not everything was imported. Fix the above and run it again; no order is stored twice.");
}

}  // namespace ordex

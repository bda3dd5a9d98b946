

#include "base/crypto.h"
#include "base/text.h"
#include "cli/api_client.h"
#include "cli/progress_bar.h"
#include "cli/stop_signals.h"
#include "migration/live/live_import.h"

// ordex import --from
namespace ordex {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

struct Source {
  std::unique_ptr<JsonClient> client;
  std::string names;
};

absl::StatusOr<Source> Connect(const ImportFlags& flags) {
  std::string url = flags.from;
  if (url.ends_with('/')) url.pop_back();
  const size_t host = !url.contains("://") ? 0 : url.find("://") + 3;
  std::string login = Environment("ORDEX_FROM_LOGIN");
  if (const size_t at = url.rfind('@'); at != std::string::npos && at >= host) {
    const absl::StatusOr<Target> decoded = ParseTarget('/' + url.substr(host, at - host));
    if (!decoded.ok() || decoded->segments.size() != 1 || !decoded->parameters.empty())
      return BadArgument(
          "percent-encode the user and password in --from, or set ORDEX_FROM_LOGIN to "
          "USER:PASSWORD");
    login = decoded->segments[0];
    url.erase(host, at + 1 - host);
  }
  const size_t slash = url.find('/', host);
  if (slash != url.rfind('/') && slash != std::string::npos)
    return BadArgument("--from cannot reach a cluster behind a path; give its own address");
  if (slash == std::string::npos)
    return BadArgument(
        "--from takes an address and an index, such as http://localhost:9200/orders");
  ASSIGN_OR_RETURN(const ServerUrl server, ParseServerUrl(url.substr(0, slash)));
  TlsContext tls;
  if (server.is_https) {
    ASSIGN_OR_RETURN(tls, LoadClientTls({flags.from_cert, flags.from_key, flags.from_ca}));
  }
  const std::string api_key = Environment("ORDEX_FROM_API_KEY");
  if (Printable(api_key) != api_key)
    return BadArgument("ORDEX_FROM_API_KEY has a control character");
  std::string authorization = login.empty() ? "" : "Basic " + EncodeBase64(login);
  if (!api_key.empty()) authorization = "ApiKey " + api_key;
  return Source{
      std::make_unique<JsonClient>(server.address, std::move(tls), std::move(authorization)),
      url.substr(slash + 1)};
}

class Command {
 public:
  explicit Command(const ImportFlags& flags) : flags_(flags) {}

  absl::StatusOr<LiveImport::Outcome> Run() {
    ASSIGN_OR_RETURN(LiveImport import, Prepare());
    signals_.Release();  // Until it follows, it can simply be run again.
    RETURN_IF_ERROR(import.Refresh());
    Begin("Copying");
    RETURN_IF_ERROR(import.CatchUp());
    if (flags_.follow) RETURN_IF_ERROR(Follow(import));
    Begin("Comparing ids");
    RETURN_IF_ERROR(import.Sweep());
    Begin("Checking");
    absl::StatusOr<LiveImport::Outcome> outcome = import.Check();
    progress_.Erase();
    return outcome;
  }

 private:
  void Say(std::string_view text) const {
    progress_.Erase();
    fmt::print(stderr, "{}\n", Printable(text));
  }

  void Begin(const std::string& phase) {
    progress_ = {};
    progress_.SetPhase(phase);
    seen_ = 0;
  }

  absl::StatusOr<LiveImport> Prepare() {
    ASSIGN_OR_RETURN(renames_, FieldRenames::Parse(flags_.renames));
    ASSIGN_OR_RETURN(ordex_, ClientFromEnvironment());
    ASSIGN_OR_RETURN(source_, Connect(flags_));
    const absl::StatusOr<ParsedReply> sources =
        LiveImport::Describe(*source_.client, source_.names);
    if (!sources.ok() && FaultOf(sources.status()) == Fault::kUnauthenticated)
      return BadArgument(
          "the source did not accept the login; set ORDEX_FROM_LOGIN to USER:PASSWORD, or "
          "ORDEX_FROM_API_KEY");
    RETURN_IF_ERROR(AboutField("--from", sources.status()));
    const std::string& name = flags_.index.empty() ? source_.names : flags_.index;
    if (name.find_first_of("*,") != std::string::npos)
      return BadArgument("name one index to copy into, with --index");
    const auto say = [this](std::string_view text) { Say(text); };
    ASSIGN_OR_RETURN(target_, TargetIndex::Prepare(*ordex_, name, sources->root(), renames_, say));
    ASSIGN_OR_RETURN(store_,
                     CopyLedger::OpenStore(flags_.state.empty() ? "ordex-import-" + target_.name
                                                                : flags_.state));
    ASSIGN_OR_RETURN(const ParsedReply counted,
                     ParsedReply::Of(source_.client->Insist(
                         "GET", fmt::format("/{}/_count", PercentEncode(source_.names)))));
    const auto draw = [this,
                       total = static_cast<double>(IntegerIn(counted["count"]))](uint64_t count) {
      seen_ += count;
      progress_.Draw(total > 0 ? std::min(1.0, static_cast<double>(seen_) / total) : -1, seen_,
                     "documents");
    };
    return LiveImport(
        {*source_.client, source_.names, *ordex_, *store_, target_, renames_, say, draw});
  }

  absl::Status Follow(LiveImport& import) {
    signals_.Hold();
    Say("Copied. Following its changes; Ctrl-C takes the last ones, checks the copy and stops.");
    for (Clock::time_point due = Clock::now(); !signals_.Wait(1s);) {
      const Clock::time_point start = Clock::now();
      Begin("Following");
      RETURN_IF_ERROR(start < due ? import.CatchUp() : import.Sweep());
      // A sweep reads every id, so it gets a tenth of the time.
      if (start >= due) due = start + std::max<Clock::duration>(10 * (Clock::now() - start), 3s);
    }
    signals_.Release();
    return absl::OkStatus();
  }

  const StopSignals signals_;  // Before the clients' threads.
  const ImportFlags& flags_;
  ProgressBar progress_;
  uint64_t seen_ = 0;
  FieldRenames renames_;
  std::unique_ptr<JsonClient> ordex_;
  Source source_;
  TargetIndex target_;
  std::unique_ptr<KeyValueStore> store_;
};

}  // namespace

absl::Status RunLiveImport(const ImportFlags& flags, bool json) {
  ASSIGN_OR_RETURN(const LiveImport::Outcome outcome, Command(flags).Run());
  const auto& [source_count, equal_count, source_digest, target_digest] = outcome.verdict;
  const bool is_equal =
      source_count == equal_count && source_digest == target_digest && outcome.orphan_count == 0;
  if (json) {
    fmt::print(
        R"({{"stored":{},"deleted":{},"source_count":{},"equal_count":{},"left_over":{},"digest":"{:016x}","complete":{}}})"
        "\n",
        outcome.stored_count, outcome.deleted_count, source_count, equal_count,
        outcome.orphan_count, target_digest, is_equal);
  } else {
    fmt::print(
        "Stored {} and deleted {}. Of the source's {} documents, {} have an equal copy; {}.\n",
        outcome.stored_count, outcome.deleted_count, source_count, equal_count,
        is_equal ? fmt::format("the digest is {:016x} on both sides", target_digest)
                 : fmt::format("{} copies are left over", outcome.orphan_count));
  }
  if (is_equal) return absl::OkStatus();
  return BadArgument(
      "the copy differs from the source. Fix what is listed above and run it again; if the source "
      "is still being written to, use --follow.");
}

}  // namespace ordex

#include <deque>

#include "base/crypto.h"
#include "base/text.h"
#include "cli/api_client.h"
#include "cli/progress_bar.h"
#include "cli/stop_signals.h"
#include "migration/live/index_import.h"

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
  const size_t host = url.find("://") == std::string::npos ? 0 : url.find("://") + 3;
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
  if (slash == std::string::npos || slash != url.rfind('/'))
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

class LiveImport {
 public:
  LiveImport(const ImportFlags& flags, bool json) : flags_(flags), json_(json) {}

  absl::Status Run() {
    RETURN_IF_ERROR(Prepare());
    signals_.Release();  // Until it follows, it can simply be run again.
    RETURN_IF_ERROR(EachIndex("Copying", &IndexImport::CatchUp));
    if (flags_.follow) RETURN_IF_ERROR(Follow());
    RETURN_IF_ERROR(Sweep());
    return Check();
  }

 private:
  void Say(std::string_view text) const {
    progress_.Erase();
    fmt::print(stderr, "{}\n", Printable(text));
  }

  absl::Status Prepare() {
    ASSIGN_OR_RETURN(renames_, FieldRenames::Parse(flags_.renames));
    ASSIGN_OR_RETURN(ordex_, ClientFromEnvironment());
    ASSIGN_OR_RETURN(source_, Connect(flags_));
    const absl::StatusOr<ParsedReply> sources =
        ParsedReply::Of(source_.client->Insist("GET", '/' + PercentEncode(source_.names)));
    RETURN_IF_ERROR(AboutField("--from", sources.status()));
    for (const Json& index : sources->root()) {
      if (IntegerIn(index["settings"]["index"]["number_of_shards"]) == 0)
        return BadArgument("--from does not lead to an index of Elasticsearch or OpenSearch");
    }
    if (sources->root().size == 0)
      return BadArgument("the source has no index {}", Quoted(source_.names));
    const std::string& name = flags_.index.empty() ? source_.names : flags_.index;
    if (name.find_first_of("*,") != std::string::npos)
      return BadArgument("name one index to copy into, with --index");
    const auto say = [this](std::string_view text) { Say(text); };
    ASSIGN_OR_RETURN(target_, TargetIndex::Prepare(*ordex_, name, sources->root(), renames_, say));
    ASSIGN_OR_RETURN(store_,
                     CopyLedger::OpenStore(flags_.state.empty() ? "ordex-import-" + target_.name
                                                                : flags_.state));
    const IndexImport::Parts parts{
        *source_.client, *ordex_, *store_, target_, renames_, say, [this](uint64_t count) {
          seen_ += count;
          progress_.Draw(total_ > 0 ? std::min(1.0, static_cast<double>(seen_) / total_) : -1,
                         seen_, "documents");
        }};
    for (const Json& index : sources->root()) {
      if (index["settings"]["index"]["uuid"].text == target_.uuid)
        return BadArgument("an index cannot be copied into itself");
      imports_.emplace_back(parts, index);
    }
    RETURN_IF_ERROR(Refresh());
    ASSIGN_OR_RETURN(const ParsedReply counted,
                     ParsedReply::Of(source_.client->Insist(
                         "GET", fmt::format("/{}/_count", PercentEncode(source_.names)))));
    total_ = static_cast<double>(IntegerIn(counted["count"]));
    return absl::OkStatus();
  }

  absl::Status Refresh() {
    if (!may_refresh_) return absl::OkStatus();
    const absl::Status status =
        source_.client->Insist("POST", fmt::format("/{}/_refresh", PercentEncode(source_.names)))
            .status();
    may_refresh_ = status.ok() || FaultOf(status) != Fault::kForbidden;
    if (may_refresh_) return status;
    Say("This login may not refresh the source, so a write is copied only once the source can "
        "search it.");
    return absl::OkStatus();
  }

  absl::Status EachIndex(const std::string& phase, absl::Status (IndexImport::*step)()) {
    progress_ = {};
    progress_.SetPhase(phase);
    seen_ = 0;
    for (IndexImport& import : imports_) RETURN_IF_ERROR((import.*step)());
    return absl::OkStatus();
  }

  absl::Status Sweep() {
    RETURN_IF_ERROR(Refresh());
    // All indexes first, so that an order that has gone from one to another is never absent.
    RETURN_IF_ERROR(EachIndex("Catching up", &IndexImport::CatchUp));
    return EachIndex("Comparing ids", &IndexImport::Sweep);
  }

  absl::Status Follow() {
    signals_.Hold();
    Say("Copied. Following its changes; Ctrl-C takes the last ones, checks the copy and stops.");
    for (Clock::time_point due = Clock::now(); !signals_.Wait(1s);) {
      const Clock::time_point start = Clock::now();
      RETURN_IF_ERROR(start < due ? EachIndex("Following", &IndexImport::CatchUp) : Sweep());
      // A sweep reads every id, so it gets a tenth of the time.
      if (start >= due) due = start + std::max<Clock::duration>(10 * (Clock::now() - start), 3s);
    }
    signals_.Release();
    return absl::OkStatus();
  }

  absl::Status Check() {
    progress_ = {};
    progress_.SetPhase("Checking");
    seen_ = 0;
    IndexImport::Verdict all;
    uint64_t stored = 0;
    uint64_t deleted = 0;
    for (IndexImport& import : imports_) {
      ASSIGN_OR_RETURN(const IndexImport::Verdict one, import.Check());
      all = {all.source_count + one.source_count, all.equal_count + one.equal_count,
             all.source_digest + one.source_digest, all.target_digest + one.target_digest};
      stored += import.writer().stored_count();
      deleted += import.writer().deleted_count();
    }
    progress_.Erase();
    const bool is_equal =
        all.source_count == all.equal_count && all.source_digest == all.target_digest;
    if (json_) {
      fmt::print(
          R"({{"stored":{},"deleted":{},"source_count":{},"equal_count":{},"source_digest":"{:016x}","target_digest":"{:016x}","complete":{}}})"
          "\n",
          stored, deleted, all.source_count, all.equal_count, all.source_digest, all.target_digest,
          is_equal);
    } else {
      fmt::print(
          "Stored {} and deleted {} in {}. Of the source's {} documents, {} have an equal copy; "
          "digests {:016x} and {:016x}.\n",
          stored, deleted, Printable(target_.name), all.source_count, all.equal_count,
          all.source_digest, all.target_digest);
    }
    if (is_equal) return absl::OkStatus();
    return BadArgument(
        "the copy differs from the source. Fix what is listed above and run it again; if the "
        "source is still being written to, use --follow.");
  }

  const StopSignals signals_;  // Before the clients' threads.
  const ImportFlags& flags_;
  bool json_;
  ProgressBar progress_;
  uint64_t seen_ = 0;
  double total_ = 0;
  bool may_refresh_ = true;
  FieldRenames renames_;
  std::unique_ptr<JsonClient> ordex_;
  Source source_;
  TargetIndex target_;
  std::unique_ptr<KeyValueStore> store_;
  std::deque<IndexImport> imports_;
};

}  // namespace

absl::Status RunLiveImport(const ImportFlags& flags, bool json) {
  return LiveImport(flags, json).Run();
}

}  // namespace ordex

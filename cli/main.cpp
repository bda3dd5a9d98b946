#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <functional>
#include <span>

#include "base/log.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/examples.h"
#include "cli/settings.h"

namespace ordex {
namespace {

struct ListFlag {
  const char* parameter;
  const char* help;
};

constexpr const char* kList = "One or more, separated by commas";
constexpr const char* kFrom = "At or after this date or RFC 3339 time";
constexpr const char* kTo = "Before this date or time";
constexpr std::array kListFlags = {
    ListFlag{"order_id", kList},
    ListFlag{"status", kList},
    ListFlag{"order_type", kList},
    ListFlag{"channel", kList},
    ListFlag{"invoice_status", kList},
    ListFlag{"after_sale_status", kList},
    ListFlag{"buyer_id", kList},
    ListFlag{"sku_id", kList},
    ListFlag{"tracking_no", kList},
    ListFlag{"tags", kList},
    ListFlag{"phone", kList},
    ListFlag{"receiver_name", kList},
    ListFlag{"created_from", kFrom},
    ListFlag{"created_to", kTo},
    ListFlag{"updated_from", kFrom},
    ListFlag{"updated_to", kTo},
    ListFlag{"paid_from", kFrom},
    ListFlag{"paid_to", kTo},
    ListFlag{"promise_from", kFrom},
    ListFlag{"promise_to", kTo},
    ListFlag{"tz", "The time zone of dates, such as Asia/Shanghai; UTC by default"},
    ListFlag{"amount_min", "At least this, in minor units"},
    ListFlag{"amount_max", "At most this, in minor units"},
    ListFlag{"phone_suffix", "The last digits of the receiver's phone"},
    ListFlag{"missing", "Orders without this field"},
    ListFlag{"where", "An SQL condition"},
    ListFlag{"q", "Words that one item's title contains"},
    ListFlag{"sort", "created_at, updated_at or amount; --sort=-amount for descending"},
    ListFlag{"limit", "Orders on a page; 20 by default, at most 500"},
    ListFlag{"page", "From 1"},
    ListFlag{"cursor", "From the page before"},
    ListFlag{"fields", "The columns to show, separated by commas"},
    ListFlag{"counts", "Also count the orders by this field, such as status"},
};

// The flags of every command, and the command that was chosen.
class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "ordex " ORDEX_VERSION);
    app_.require_subcommand(1);
    AddServers();
    AddOrderCommands();
    CLI::App& admin = *app_.add_subcommand("admin", "Operate a server")->require_subcommand(1);
    AddClusterCommands(admin);
    AddMoveCommands(admin);
    AddUpkeepCommands(admin);
    AddWatchCommands(admin);
    AddBackupCommands(admin);
    AddReportCommands(admin);
    AddMigrationCommands(
        *admin.add_subcommand("migration", "Watch and steer moves")->require_subcommand(1));
    AddDrainCommands(*admin.add_subcommand("node", "Drain nodes")->require_subcommand(1), false);
    AddDrainCommands(*admin.add_subcommand("zone", "Drain zones")->require_subcommand(1), true);
    AddKeyCommands(*admin.add_subcommand("key", "Manage API keys")->require_subcommand(1));
    AddExamples(app_, "ordex", "");
  }

  int Run(int argc, char** argv) {
    // CLI11 would take the next word for the value, even if that is --dry-run.
    for (const std::string_view word : std::span(argv, argc)) {
      if (!word.starts_with("--") || word.find('=') != word.size() - 1) continue;
      fmt::print(stderr, "ordex: {} has no value\n", Printable(word));
      return 1;
    }
    CLI11_PARSE(app_, argc, argv);
    absl::Status status;
    if (!config_.empty()) {
      server_ = {};
      status = ReadSettingsFile(config_, server_);
      CLI11_PARSE(app_, argc, argv);  // Again, so that the flags outrank the file.
    }
    if (status.ok()) status = chosen_();
    if (status.ok()) return std::fflush(stdout) == 0 ? 0 : 1;
    static_cast<void>(std::fflush(stdout));
    if (server_.log_format == "json") {
      SetLogStyle(Severity::kError, true);
      LogLine(Severity::kError, MessageOf(status));
    } else {
      fmt::print(stderr, "ordex: {}\n", Printable(MessageOf(status)));
    }
    return 1;
  }

 private:
  static void AddExamples(CLI::App& command, const std::string& path,
                          const std::string& inherited) {
    const std::string own = ExamplesOf(path);
    command.footer(own.empty() ? inherited : own);
    for (CLI::App* inner :
         command.get_subcommands([](CLI::App* app) { return !app->get_name().empty(); }))
      AddExamples(*inner, path + ' ' + inner->get_name(), own);
  }

  CLI::App& Add(CLI::App& parent, const char* name, const char* help,
                const std::function<absl::Status()>& run) {
    return *parent.add_subcommand(name, help)->callback([this, run] { chosen_ = run; });
  }

  CLI::App& AddClient(CLI::App& parent, const char* name, const char* help,
                      const std::function<absl::Status()>& run) {
    CLI::App& command = Add(parent, name, help, run);
    command.add_flag("--json", json_, "Print JSON");
    return command;
  }

  CLI::App& AddServer(const char* name, const char* help,
                      absl::Status (*run)(const ServerSettings&)) {
    CLI::App& server = Add(app_, name, help, [this, run] { return run(server_); });
    server.add_option("--config", config_, "A TOML file of settings; `ordex config` prints one");
    server.add_option("--data", server_.data, "The folder for this process's files");
    server
        .add_option("--listen", run == RunNode ? server_.node_listen : server_.listen, "HOST:PORT")
        ->capture_default_str();
    server.add_option("--tls-cert", server_.tls_cert, "Listen with TLS, with this PEM certificate");
    server.add_option("--tls-key", server_.tls_key, "Its PEM key");
    if (run == RunServe) return server;
    server.add_option("--etcd", server_.etcd, "URLs, separated by commas")->delimiter(',');
    server.add_option("--zone", server_.zone, "Its zone; a shard's copies go to different ones");
    server.add_option("--node-ca", server_.node_ca,
                      "Call nodes with TLS, trusting these PEM authorities");
    server.add_option("--etcd-ca", server_.etcd_ca,
                      "The PEM authorities to trust for an https etcd");
    server.add_option("--etcd-cert", server_.etcd_cert, "A PEM certificate to show to etcd");
    server.add_option("--etcd-key", server_.etcd_key, "Its PEM key");
    return server;
  }

  void AddServers() {
    AddServer("serve", "Run everything in one process", RunServe);
    AddServer("proxy", "Run a cluster's HTTP front", RunProxy);
    CLI::App& node = AddServer("node", "Run a cluster's search node", RunNode);
    node.add_option("--cluster", server_.cluster, "The cluster whose shards it holds");
    node.add_option("--advertise", server_.advertise,
                    "Where the others reach it, if not at --listen");
    node.add_option_function<uint32_t>(
        "--rebuild-after",
        [this](int64_t seconds) { server_.rebuild_after_millis = 1000 * seconds; },
        "Seconds until a down node's copies are rebuilt elsewhere; 30 by default");
    Add(app_, "config", "Print a config file with every setting and its default", [] {
      fmt::print("{}", DefaultSettingsFile());
      return absl::OkStatus();
    });
  }

  void AddWatchCommands(CLI::App& admin) {
    AddClient(admin, "check", "Probe every shard, verify its files and compare its copies", [this] {
      return RunCheck(is_quick_, json_);
    }).add_flag("--quick", is_quick_, "Only probe");
    AddClient(admin, "slow", "Show the slow reads, by shape and key",
              [this] { return RunSlow(json_); });
    AddClient(admin, "alerts", "Show the alerts that are firing",
              [this] { return RunAlerts(json_); });
  }

  void AddBackupCommands(CLI::App& admin) {
    CLI::App& backup = AddClient(admin, "backup", "Copy the orders and settings to a folder",
                                 [this] { return RunBackup(backup_, json_); });
    backup
        .add_option("folder", backup_.folder, "On this machine; what it has already is not copied")
        ->required();
    backup
        .add_option("--keep", backup_.keep,
                    "Afterwards remove all but this many; all stay by default")
        ->check(CLI::Range(1, 1'000'000));
    backup.add_flag("--list", backup_.list, "Only list the folder's backups")->excludes("--keep");
    backup.add_flag("--verify", backup_.verify, "Only list them, and read every file")
        ->excludes("--keep");
    CLI::App& restore = AddClient(admin, "restore", "Fill an empty server or cluster from a backup",
                                  [this] { return RunRestore(backup_, json_); });
    restore.add_option("folder", backup_.folder, "As given to `backup`");
    restore
        .add_option("--backup", backup_.number,
                    "Its number in `backup --list`; the latest by default")
        ->check(CLI::Range(1, 1'000'000'000));
    restore.add_flag("--abort", backup_.abort, "Undo a restore that was cut off");
  }

  void AddClusterCommands(CLI::App& admin) {
    const auto add = [this](CLI::App& parent, const char* name, const char* help,
                            absl::Status (*run)(const ClusterFlags&, bool)) -> CLI::App& {
      return AddClient(parent, name, help, [this, run] { return run(cluster_, json_); });
    };
    add(admin, "status", "Show clusters, shards and nodes", RunStatus)
        .add_flag("--digests", cluster_.digests, "Also read every copy, to compare them");
    CLI::App& route = add(admin, "route", "Show where a merchant lives, and why", RunRoute);
    route.add_option("merchant", cluster_.name, "The merchant's id")->required();
    route.add_option("--order", cluster_.order, "Also find this order's shard");

    CLI::App& create =
        add(*admin.add_subcommand("cluster", "Manage clusters")->require_subcommand(1), "add",
            "Define a cluster", RunClusterAdd);
    create.add_option("name", cluster_.name, "As its nodes give it in --cluster")->required();
    create.add_option("--tier", cluster_.tier, "hot, dedicated or cold")->required();
    create.add_option("--shards", cluster_.shards, "How many")->required();
    create.add_option("--replicas", cluster_.replicas,
                      "Copies beyond the primary; 1 by default, given two nodes");
    create.add_flag("--detach", cluster_.detach, "Do not wait for its shards");
  }

  CLI::App& AddMove(CLI::App& parent, const char* name, const char* help,
                    absl::Status (*run)(const MoveFlags&, bool)) {
    CLI::App& command = AddClient(parent, name, help, [this, run] { return run(move_, json_); });
    command.add_option("--rate", move_.options["rate"],
                       "At most this many orders a second; 0 is no limit");
    command.add_flag("--dry-run", move_.dry_run, "Only count the orders and their bytes");
    command.add_flag("--detach", move_.detach, "Do not wait until it is done");
    return command;
  }

  void AddMoveCommands(CLI::App& admin) {
    auto& options = move_.options;
    CLI::App& archive = AddMove(admin, "archive", "Move old orders to the cold tier", RunArchive);
    archive.add_option("--before", options["before"],
                       "Those created before this date or RFC 3339 time");
    archive.add_option("--older-than", options["older_than"],
                       "Those older than this, such as 180d");
    archive.add_option("--status", move_.statuses, "Only those with one of these statuses")
        ->delimiter(',');
    archive.add_option("--daily", options["daily"], "Do so every day at HH:MM; `off` ends that");
    archive.add_option("--tz", options["tz"],
                       "The time zone of --before and --daily; UTC by default");
    archive.add_option("--index", options["index"], "`orders` by default");

    CLI::App& move =
        AddMove(*admin.add_subcommand("merchant", "Move merchants")->require_subcommand(1), "move",
                "Isolate, widen or return a merchant", RunMerchantMove);
    move.add_option("merchant", move_.name, "The merchant's id")->required();
    move.add_option("--to", options["to"], "A hot or dedicated cluster")->required();
    move.add_option("--spread", options["spread"],
                    "Over how many shards; by default all of a dedicated cluster");

    AddMove(admin, "rebalance", "Give new clusters their share of the slots", RunRebalance);
    CLI::App& reindex =
        AddMove(admin, "reindex", "Rebuild an index under a new mapping", RunReindex);
    reindex.add_option("index", move_.name, "Its name")->required();
    reindex.add_option("--mapping", move_.mapping_file, "A JSON file with the fields that change")
        ->required();
  }

  void AddMigrationCommands(CLI::App& migration) {
    const auto add = [&](const char* verb, const char* help) -> CLI::App& {
      CLI::App& command = AddClient(
          migration, verb, help, [this, verb] { return RunMigrationCommand(verb, move_, json_); });
      if (std::string_view(verb) != "list")
        command.add_option("id", move_.name, "From `migration list`")->required();
      return command;
    };
    add("list", "Show the migrations, running and past, and the daily archives");
    add("show", "Show one migration");
    add("pause", "Stop it where it is");
    add("resume", "Let it go on");
    add("abort", "End it, and undo what has not switched yet")
        .add_flag("--detach", move_.detach, "Do not wait until it is undone");
  }

  void AddUpkeepCommands(CLI::App& admin) {
    CLI::App& buffer = AddClient(admin, "buffer", "Show or set the update buffer",
                                 [this] { return RunBuffer(upkeep_, json_); });
    buffer.add_option("--window", upkeep_.options["window"],
                      "How long asynchronous events wait, up to 30m");
    buffer.add_option("--max-mb", upkeep_.options["max_mb"],
                      "How many megabytes of them each proxy keeps");
    buffer.add_flag("--flush", upkeep_.flush, "Have every proxy deliver them now");
    CLI::App& erase = AddClient(admin, "erase", "Remove a buyer's personal fields, for good",
                                [this] { return RunErase(upkeep_, json_); });
    erase.add_option("--buyer", upkeep_.buyers, "A buyer_id; give it several times for several")
        ->required();
    erase.add_flag("--force", upkeep_.force, "Do not wait for proxies and replicas that are down");
  }

  void AddReportCommands(CLI::App& admin) {
    CLI::App& sql =
        AddClient(app_, "sql", "Run a SELECT", [this] { return RunSql(report_, json_); });
    sql.add_option("query", report_.text, "Without it, a prompt, or the queries on standard input");
    sql.add_option("--param", report_.parameters, "The value of $1, then of $2")
        ->allow_extra_args(false);
    sql.add_flag("--csv", report_.csv, "Print CSV")->excludes("--json");

    CLI::App& patch = AddClient(admin, "patch", "Change every order that meets a condition",
                                [this] { return RunPatch(report_, json_); });
    patch.add_option("--where", report_.text, "An SQL condition")->required();
    patch.add_option("--set", report_.set, "A JSON merge patch")->required();
    patch.add_flag("--dry-run", report_.dry_run, "Only count them");

    CLI::App& views =
        *admin.add_subcommand("view", "Manage materialized views")->require_subcommand(1);
    const auto add = [&](const char* verb, const char* help) -> CLI::App& {
      return AddClient(views, verb, help,
                       [this, verb] { return RunViewCommand(verb, report_, json_); });
    };
    CLI::App& create = add("create", "Keep counts and sums by some dimensions");
    create
        .add_option(
            "--by", report_.by,
            "Fields separated by commas, or one expression; merchant_id lets merchants use it")
        ->allow_extra_args(false);
    create
        .add_option("--sum", report_.sums, "An integer field or expression; give it again for more")
        ->allow_extra_args(false);
    create.add_option("--grain", report_.options["grain"],
                      "hour, day, week, month, quarter or year of the creation time");
    create.add_option("--tz", report_.options["tz"], "Its time zone; UTC by default");
    create.add_option("--unnest", report_.options["unnest"],
                      "Go by the elements of this array, such as items");
    for (CLI::App* command : {&create, &patch})
      command->add_option("--index", report_.options["index"], "`orders` by default");
    for (CLI::App* command : {&create, &add("drop", "Remove a view")})
      command->add_option("name", report_.text, "The view's")->required();
    add("list", "Show the views and their sizes");
    add("advise", "Show the views that would have saved the most lately");
  }

  void AddDrainCommands(CLI::App& parent, bool is_zone) {
    for (const bool drained : {true, false}) {
      CLI::App& command =
          AddClient(parent, drained ? "drain" : "undrain",
                    drained ? "Take it out of service" : "Return it to service",
                    [=, this] { return RunDrain(cluster_, {is_zone, drained}, json_); });
      command.add_option("name", cluster_.name, "As `admin status` shows it")->required();
      if (drained) command.add_flag("--detach", cluster_.detach, "Do not wait until it is empty");
    }
  }

  static void AddSpelling(CLI::App& command, BodyOptions& spelling) {
    command.add_option("--money", spelling["money"],
                       "major if money is in whole units, as in 12.50; minor by default");
    command.add_option("--money-digits", spelling["money_digits"],
                       "How many digits after the point make minor units; 2 by default");
    command.add_option("--tz", spelling["tz"], "The zone of times that have none; UTC by default");
  }

  static CLI::App& AddTableFlags(CLI::App& command, TableFlags& flags) {
    CLI::App& group = *command.add_option_group("Files");
    AddSpelling(group, flags.spelling);
    group.add_option("--date-format", flags.spelling["date_format"],
                     "dmy, mdy, ymd, excel, or a pattern such as %d/%m/%Y");
    group.add_option("--decimal", flags.spelling["decimal"], "The decimal mark, . or ,");
    group.add_option("--encoding", flags.spelling["encoding"],
                     "Such as gb18030 or windows-1252; UTF-8 by default");
    group.add_flag("--dry-run", flags.dry_run,
                   "Read everything and show the first orders, but store nothing");
    group.add_option("--rejects", flags.rejects,
                     "A file for the bad rows' places and causes, in place of standard error");
    group.add_option("--memory-mb", flags.memory_mb, "How much a join may use")
        ->capture_default_str()
        ->check(CLI::Range(1, 1'000'000));
    group.add_option("--spill", flags.spill,
                     "The folder for a join's temporary file; TMPDIR by default");
    return group;
  }

  void AddPipelineCommands() {
    PipelineFlags& flags = pipeline_;
    CLI::App& load = AddClient(app_, "load", "Join source tables into orders",
                               [this] { return RunLoad(pipeline_, json_); });
    load.add_option("pipeline", flags.pipeline, "A TOML file that describes the tables")
        ->required();
    load.add_option("--from", flags.from, "The folder with their files")->required();
    load.add_option("--state", flags.state, "A folder to keep the rows in, for `consume`");
    load.add_option("--index", flags.index, "In place of the pipeline's; orders by default");
    AddTableFlags(load, flags.tables);

    CLI::App& consume = AddClient(app_, "consume", "Apply events or row changes from Kafka",
                                  [this] { return RunConsume(pipeline_, json_); });
    CLI::Option* pipeline = consume.add_option(
        "pipeline", flags.pipeline,
        "For row changes, the TOML file of `load`; without it, messages are events");
    pipeline->needs(
        consume.add_option("--state", flags.state, "The folder that `load --state` filled")
            ->needs(pipeline));
    consume.add_option("--index", flags.index, "As given to `load`")->needs(pipeline);
    AddSpelling(*consume.add_option_group("As given to `load`"), flags.tables.spelling);
    consume.add_option("--brokers", flags.brokers, "HOST:PORT, separated by commas")->required();
    consume.add_option("--topic", flags.topics, kList)
        ->delimiter(',')
        ->allow_extra_args(false)
        ->required();
    consume.add_option("--group", flags.group, "Where its offsets are committed")
        ->capture_default_str();
    consume.add_option("--kafka-config", flags.kafka_config,
                       "A file of librdkafka's settings, NAME=VALUE, as for TLS and SASL");
    consume.add_option("--start", flags.start,
                       "earliest, latest, an offset or a time; by default where it left off");
    consume.add_flag("--until-end", flags.until_end, "Stop once it has read all that there is");
    consume
        .add_option("--window", flags.window,
                    "How long messages are gathered, and their repeats dropped")
        ->capture_default_str();
    CLI::Option* descriptors =
        consume.add_option("--descriptors", flags.descriptors, "For Protobuf, a descriptor set");
    descriptors->needs(
        consume.add_option("--message", flags.message, "The full name of its message")
            ->needs(descriptors));
    CLI::Option* file =
        consume.add_option("--dead-letters", flags.dead_letters, "The file for bad messages")
            ->capture_default_str();
    consume.add_option("--dead-letter-topic", flags.dead_letter_topic, "A topic in its place")
        ->excludes(file);
  }

  void AddImport() {
    CLI::App& import = AddClient(
        app_, "import", "Store orders from files, or from a running Elasticsearch or OpenSearch",
        [this] { return RunImport(import_, json_); });
    CLI::Option* files =
        import.add_option("files", import_.files,
                          "CSV, JSON Lines or a JSON array, plain or gzipped; - is standard input");
    import.add_option("--index", import_.index,
                      "The index to store them in: orders, or with --from the source's name");
    CLI::Option* from =
        import
            .add_option(
                "--from", import_.from,
                "URL/INDEX; ORDEX_FROM_LOGIN (USER:PASSWORD) or ORDEX_FROM_API_KEY signs in")
            ->excludes(files);
    import.add_flag("--follow", import_.follow, "Keep copying changes and deletes until stopped")
        ->needs(from);
    import
        .add_option("--map", import_.renames, "FIELD=NAME: store the column or field NAME as FIELD")
        ->allow_extra_args(false);
    import
        .add_option("--state", import_.state,
                    "The folder that remembers what was copied: ordex-import-INDEX")
        ->needs(from);
    import.add_option("--from-ca", import_.from_ca, "The authorities to trust, as PEM")
        ->needs(from);
    import.add_option("--from-cert", import_.from_cert, "A client certificate, as PEM")
        ->needs(from);
    import.add_option("--from-key", import_.from_key, "Its key")->needs(from);
    CLI::App& group = AddTableFlags(import, import_.tables);
    group.add_option("--merchant", import_.merchant, "The merchant of all the orders");
    for (CLI::Option* option : group.get_options()) option->excludes(from);
  }

  void AddOrderCommands() {
    AddImport();
    AddPipelineCommands();
    CLI::App& search = AddClient(app_, "search", "List a merchant's orders",
                                 [this] { return RunSearch(search_, json_); });
    search.add_option("merchant", search_.merchant, "The merchant's id")->required();
    for (const ListFlag& flag : kListFlags) {
      std::string name = std::string("--") + flag.parameter;
      std::ranges::replace(name, '_', '-');
      if (name == "--q") name = "-q,--q";
      search.add_option(name, search_.parameters[flag.parameter], flag.help)
          ->allow_extra_args(false);
    }

    CLI::App& sample = Add(app_, "sample", "Print made-up orders as JSON Lines",
                           [this] { return RunSample(sample_); });
    sample.add_option("--orders", sample_.count, "How many")->capture_default_str();
    sample.add_option("--seed", sample_.seed, "Another seed gives other orders")
        ->capture_default_str();
  }

  void AddKeyCommands(CLI::App& key) {
    CLI::App& create =
        AddClient(key, "create", "Make a key", [this] { return RunKeyCreate(key_, json_); });
    create.add_option("--merchant", key_.merchants, "A merchant whose orders it reaches");
    create.add_flag("--all-merchants", key_.all_merchants, "It reaches every merchant");
    create.add_option("--scope", key_.scopes, "read (the default), write, personal or metrics")
        ->delimiter(',');
    create.add_option("--name", key_.name, "A note on whose it is");
    CLI::App& update = AddClient(key, "update", "Change a key's quota",
                                 [this] { return RunKeyUpdate(key_, json_); });
    update.add_option("id", key_.id, "From `key list`")->required();
    for (CLI::App* command : {&create, &update}) {
      command->add_option("--qps", key_.quota["qps"],
                          "Requests a second on each proxy; 0 is no limit");
      command->add_option("--concurrency", key_.quota["concurrency"],
                          "Requests at a time on each proxy; 0 is no limit");
      command->add_option("--timeout", key_.quota["timeout"],
                          "When a read is stopped, such as 5s; 30s by default");
      command->add_option("--priority", key_.quota["priority"],
                          "low, normal or high; low is refused first under overload");
    }
    AddClient(key, "list", "Show the keys, without their secrets",
              [this] { return RunKeyList(json_); });
    AddClient(key, "revoke", "End a key at once", [this] { return RunKeyRevoke(key_, json_); })
        .add_option("id", key_.id, "From `key list`")
        ->required();
  }

  CLI::App app_{
      "ordex: order search for marketplaces.\nClient commands call ORDEX_URL "
      "(http://127.0.0.1:9200 by default) with the key in ORDEX_ADMIN_KEY.",
      "ordex"};
  std::function<absl::Status()> chosen_;
  bool json_ = false;
  bool is_quick_ = false;
  std::string config_;
  ServerSettings server_;
  BackupFlags backup_;
  ClusterFlags cluster_;
  MoveFlags move_;
  UpkeepFlags upkeep_;
  ImportFlags import_;
  PipelineFlags pipeline_;
  SearchFlags search_;
  ReportFlags report_;
  SampleFlags sample_;
  KeyFlags key_;
};

}  // namespace
}  // namespace ordex

// jemalloc reads this. By default it gives each large block back at once, and a load then spends a
// twentieth of its time on page faults.
// NOLINTNEXTLINE(readability-identifier-naming)
const char* malloc_conf =
    "oversize_threshold:0,percpu_arena:percpu,background_thread:true,dirty_decay_ms:30000";

// NOLINTNEXTLINE(bugprone-exception-escape): CLI11 throws only if a flag is declared twice.
int main(int argc, char** argv) { return ordex::CommandLine().Run(argc, argv); }

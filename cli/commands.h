#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/status.h"

// What each command of `ordex` does, once main.cpp has read its flags.
namespace ordex {

struct ServerSettings;

struct BackupFlags {
  std::string folder;
  uint64_t keep = 0;    // 0 is all.
  uint64_t number = 0;  // 0 is the latest.
  bool list = false;
  bool verify = false;
  bool abort = false;
};

struct ClusterFlags {
  std::string name;  // Of the cluster, node, zone or merchant.
  std::string tier;
  int shards = 0;
  std::optional<int> replicas;

  std::string order;
  bool digests = false;
  bool detach = false;
};

// Flags that go into a request's body as they are, by their names there.
using BodyOptions = std::map<std::string, std::optional<std::string>>;

struct UpkeepFlags {
  BodyOptions options;
  bool flush = false;
  std::vector<std::string> buyers;
  bool force = false;
};

struct MoveFlags {
  std::string name;  // Of the merchant, the index or the migration.
  BodyOptions options;
  std::vector<std::string> statuses;
  std::string mapping_file;
  bool dry_run = false;
  bool detach = false;
};

struct DrainAction {
  bool is_zone;
  bool drained;
};

// For reading files of orders or of rows.
struct TableFlags {
  BodyOptions spelling;
  bool dry_run = false;
  std::string rejects;
  uint32_t memory_mb = 512;
  std::string spill;
};

struct PipelineFlags {
  std::string pipeline;
  std::string index;
  std::string from;
  std::string state;
  TableFlags tables;

  std::string brokers;
  std::vector<std::string> topics;
  std::string group = "ordex";
  std::string kafka_config;
  std::string start;
  bool until_end = false;
  std::string window = "1s";
  std::string descriptors;
  std::string message;
  std::string dead_letters = "ordex-dead-letters.jsonl";
  std::string dead_letter_topic;
};

struct ImportFlags {
  TableFlags tables;
  std::string merchant;
  std::vector<std::string> files;
  std::string index;
  std::string from;
  bool follow = false;
  std::vector<std::string> renames;
  std::string state;
  std::string from_ca;
  std::string from_cert;
  std::string from_key;
};

struct SearchFlags {
  std::string merchant;
  std::map<std::string, std::vector<std::string>> parameters;  // By their names in the list API.
};

struct ReportFlags {
  std::string text;  // A query, a condition or a view's name.
  std::vector<std::string> parameters;
  bool csv = false;
  BodyOptions options;
  std::vector<std::string> by;
  std::vector<std::string> sums;
  std::string set;
  bool dry_run = false;
};

struct KeyFlags {
  std::string id;
  std::string name;
  std::vector<std::string> merchants;
  bool all_merchants = false;
  std::vector<std::string> scopes;
  BodyOptions quota;
};

struct SampleFlags {
  uint32_t count = 20'000;
  uint64_t seed = 1;
};

// These run until SIGTERM or SIGINT.
[[nodiscard]] absl::Status RunServe(const ServerSettings& settings);
[[nodiscard]] absl::Status RunNode(const ServerSettings& settings);
[[nodiscard]] absl::Status RunProxy(const ServerSettings& settings);

// With `json` they print the result as JSON in place of a table.
[[nodiscard]] absl::Status RunImport(const ImportFlags& flags, bool json);
[[nodiscard]] absl::Status RunLiveImport(const ImportFlags& flags, bool json);
[[nodiscard]] absl::Status RunLoad(const PipelineFlags& flags, bool json);
[[nodiscard]] absl::Status RunConsume(const PipelineFlags& flags, bool json);
[[nodiscard]] absl::Status RunSearch(const SearchFlags& flags, bool json);
[[nodiscard]] absl::Status RunSql(const ReportFlags& flags, bool json);
// `verb` is create, list, drop or advise.
[[nodiscard]] absl::Status RunViewCommand(std::string_view verb, const ReportFlags& flags,
                                          bool json);
[[nodiscard]] absl::Status RunPatch(const ReportFlags& flags, bool json);
[[nodiscard]] absl::Status RunKeyCreate(const KeyFlags& flags, bool json);
[[nodiscard]] absl::Status RunKeyUpdate(const KeyFlags& flags, bool json);
[[nodiscard]] absl::Status RunKeyList(bool json);
[[nodiscard]] absl::Status RunBuffer(const UpkeepFlags& flags, bool json);
[[nodiscard]] absl::Status RunErase(const UpkeepFlags& flags, bool json);
[[nodiscard]] absl::Status RunKeyRevoke(const KeyFlags& flags, bool json);
[[nodiscard]] absl::Status RunStatus(const ClusterFlags& flags, bool json);
[[nodiscard]] absl::Status RunRoute(const ClusterFlags& flags, bool json);
[[nodiscard]] absl::Status RunArchive(const MoveFlags& flags, bool json);
[[nodiscard]] absl::Status RunMerchantMove(const MoveFlags& flags, bool json);
[[nodiscard]] absl::Status RunRebalance(const MoveFlags& flags, bool json);
[[nodiscard]] absl::Status RunReindex(const MoveFlags& flags, bool json);
// `verb` is list, show, pause, resume or abort.
[[nodiscard]] absl::Status RunMigrationCommand(std::string_view verb, const MoveFlags& flags,
                                               bool json);
[[nodiscard]] absl::Status RunClusterAdd(const ClusterFlags& flags, bool json);
[[nodiscard]] absl::Status RunDrain(const ClusterFlags& flags, DrainAction action, bool json);
[[nodiscard]] absl::Status RunCheck(bool is_quick, bool json);
[[nodiscard]] absl::Status RunSlow(bool json);
[[nodiscard]] absl::Status RunAlerts(bool json);
[[nodiscard]] absl::Status RunBackup(const BackupFlags& flags, bool json);
[[nodiscard]] absl::Status RunRestore(const BackupFlags& flags, bool json);
[[nodiscard]] absl::Status RunSample(const SampleFlags& flags);

// The variable without spaces around it; empty if it is not set.
[[nodiscard]] std::string Environment(const char* name);

}  // namespace ordex

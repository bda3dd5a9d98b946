#include "cli/settings.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <variant>

#include "base/files.h"
#include "base/text.h"
#include "base/timestamp.h"
#include "proxy/monitor/slow_queries.h"

namespace ordex {
namespace {

// Each kind of value reads itself from TOML, and prints itself as TOML.
struct Text {
  std::string& value;
  std::string_view choices;  // Separated by spaces. Empty allows any text.

  [[nodiscard]] std::string Print() const { return fmt::format("\"{}\"", value); }
  [[nodiscard]] absl::Status Read(const toml::node& node) const {
    if (!node.is_string()) return BadArgument("it must be a text in quotes");
    value = node.as_string()->get();
    if (value.starts_with('~')) return BadArgument("only a shell knows ~; write the whole path");
    if (choices.empty() || std::ranges::contains(Split(choices, ' '), value))
      return absl::OkStatus();
    return BadArgument("it must be one of: {}", choices);
  }
};

struct Texts {
  std::vector<std::string>& value;

  [[nodiscard]] std::string Print() const { return fmt::format("[{}]", fmt::join(value, ", ")); }
  [[nodiscard]] absl::Status Read(const toml::node& node) const {
    if (!node.is_array()) return BadArgument("it must be a list of texts, in brackets");
    for (const toml::node& element : *node.as_array())
      RETURN_IF_ERROR(Text{value.emplace_back()}.Read(element));
    return absl::OkStatus();
  }
};

template <typename Integer, int kShift>
struct Whole {
  Integer& value;
  int64_t min;
  int64_t max;

  [[nodiscard]] std::string Print() const { return std::to_string(value >> kShift); }
  [[nodiscard]] absl::Status Read(const toml::node& node) const {
    const std::optional<int64_t> number = node.value_exact<int64_t>();
    if (!number || *number < min || *number > max)
      return BadArgument("it must be a whole number from {} to {}, without quotes", min, max);
    value = static_cast<Integer>(*number) << kShift;
    return absl::OkStatus();
  }
};
using Count = Whole<int64_t, 0>;
using Mebibytes = Whole<uint64_t, 20>;

struct Time {
  int64_t& millis;
  int64_t min;

  [[nodiscard]] std::string Print() const { return fmt::format("\"{}\"", FormatDuration(millis)); }
  [[nodiscard]] absl::Status Read(const toml::node& node) const {
    constexpr int64_t kYear = int64_t{365} * 24 * 3'600'000;
    const std::optional<int64_t> time =
        ParseDuration(node.value_or(std::string_view()), {"ms", "s", "m", "h", "d"});
    if (!time || *time < min || *time > kYear)
      return BadArgument(
          R"(it must be a time in quotes, as a whole number and one unit such as "90s" or "5m", from {}ms to 365d)",
          min);
    millis = *time;
    return absl::OkStatus();
  }
};

struct Setting {
  std::string_view name;
  std::variant<Text, Texts, Count, Mebibytes, Time> value;
  std::string_view help;
};

std::vector<Setting> SettingsOf(ServerSettings& all) {
  NodeOptions& storage = all.storage;
  MonitorOptions& monitor = all.monitor;
  return {
      {"data", Text{all.data}, "The folder for this process's files. It, or --data, is required."},
      {"listen", Text{all.listen}, "HOST:PORT of `serve` or a proxy."},
      {"tls.cert", Text{all.tls_cert}, "Listen with TLS, with this PEM certificate."},
      {"tls.key", Text{all.tls_key}, "Its PEM key."},
      {"log.format", Text{all.log_format, "text json"}, "text or json."},
      {"log.level", Text{all.log_level, "debug info warning error"},
       "debug, info, warning or error. At debug, every request has a line."},
      {"log.slow_query", Time{monitor.slow_query_millis, 0},
       "A read that takes this long is logged, and listed by `ordex admin slow`."},
      {"cluster.etcd", Texts{all.etcd}, "etcd's URLs. A node and a proxy require them."},
      {"cluster.etcd_ca", Text{all.etcd_ca},
       "The PEM authorities to trust for an https etcd; otherwise the system's."},
      {"cluster.etcd_cert", Text{all.etcd_cert}, "A PEM certificate to show to etcd."},
      {"cluster.etcd_key", Text{all.etcd_key}, "Its PEM key."},
      {"cluster.node_ca", Text{all.node_ca},
       "Call nodes with TLS, trusting these PEM authorities."},
      {"cluster.zone", Text{all.zone},
       "This process's zone. A shard's copies go to different ones."},
      {"node.listen", Text{all.node_listen}, "HOST:PORT of a node, which requires it."},
      {"node.advertise", Text{all.advertise}, "Where the others reach it, if not there."},
      {"node.cluster", Text{all.cluster}, "The cluster whose shards it holds. A node requires it."},
      {"node.rebuild_after", Time{all.rebuild_after_millis, 0},
       "How long a node may be down before its copies are rebuilt elsewhere."},
      {"storage.flush_mb", Mebibytes{storage.flush_bytes, 1, 256},
       "The recent writes that each shard keeps in memory, and replays after a crash."},
      {"storage.cache_mb", Mebibytes{storage.cache_bytes, 1, 1'000'000},
       "The cache of reports and counts."},
      {"storage.merge_mb_per_second", Mebibytes{storage.merge_bytes_per_second, 1, 1'000'000},
       "How fast merges may write."},
      {"storage.reserved_disk_mb", Mebibytes{storage.reserved_disk_bytes, 0, 1'000'000'000},
       "A move waits before it leaves less than this free."},
      {"check.probe_every", Time{monitor.probe_every_millis, 0},
       "How often each shard gets a probe order. \"0s\" is never."},
      {"check.verify_every", Time{monitor.verify_every_millis, 0},
       "How often every copy is read, for checksums and to compare them. \"0s\" is never."},
      {"alerts.webhook", Text{monitor.webhook},
       "The URL that is told when an alert starts or ends."},
      {"alerts.every", Time{monitor.alerts_every_millis, 10},
       "How often the rules are tried. An alert fires when its rule holds twice in a row."},
      {"alerts.slow_queries", Count{monitor.slow_query_count, 1, SlowQueries::kMaxRecent},
       "Alert at this many slow reads in five minutes."},
      {"alerts.max_shard_orders", Count{monitor.max_shard_orders, 1, INT64_MAX},
       "Alert, and advise in `ordex admin status`, when a shard has more orders."},
      {"alerts.stuck_move", Time{monitor.stuck_move_millis, 1},
       "Alert when a running move has made no progress for this long."},
      {"alerts.min_free_disk_percent", Count{monitor.min_free_disk_percent, 0, 100},
       "Alert when less of a node's disk is free."},
  };
}

absl::Status Unknown(const std::string& name, std::span<const Setting> settings) {
  const auto last_part = [](std::string_view path) { return path.substr(path.rfind('.') + 1); };
  const auto alike = std::ranges::find(settings, last_part(name),
                                       [&](const Setting& known) { return last_part(known.name); });
  return BadArgument("there is no such setting; {}", alike != settings.end()
                                                         ? fmt::format("there is {}", alike->name)
                                                         : "`ordex config` lists them");
}

absl::Status ReadTable(const toml::table& table, const std::string& prefix,
                       std::span<const Setting> settings) {
  for (const auto& [key, node] : table) {
    const std::string name = prefix + std::string(key.str());
    const auto is_inside = [&name](const Setting& known) {
      return known.name.starts_with(name + '.');
    };
    if (node.is_table() && std::ranges::any_of(settings, is_inside)) {
      RETURN_IF_ERROR(ReadTable(*node.as_table(), name + '.', settings));
      continue;
    }
    const auto setting = std::ranges::find(settings, name, &Setting::name);
    const absl::Status status =
        setting == settings.end()
            ? Unknown(name, settings)
            : std::visit([&node](const auto& value) { return value.Read(node); }, setting->value);
    if (!status.ok())
      return BadArgument("line {}: {}: {}", node.source().begin.line, name, MessageOf(status));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ReadSettingsFile(const std::string& path, ServerSettings& settings) {
  ASSIGN_OR_RETURN(const std::string text, ReadTextFile(path));
  try {
    return AboutField(path, ReadTable(toml::parse(text), "", SettingsOf(settings)));
  } catch (const toml::parse_error& error) {
    return BadArgument("{}: line {}: {}", path, error.source().begin.line, error.description());
  }
}

std::string DefaultSettingsFile() {
  std::string text =
      "# For `ordex serve`, `node` and `proxy`: --config FILE. Each reads what concerns it, and a "
      "flag\n"
      "# outranks its setting. The values shown are the defaults. An unknown key is an error.\n"
      "# The secrets are in the environment: ORDEX_ADMIN_KEY and ORDEX_CLUSTER_SECRET.\n";
  ServerSettings defaults;
  std::string_view section;
  for (const Setting& setting : SettingsOf(defaults)) {
    const std::vector<std::string_view> parts = Split(setting.name, '.');
    if (parts.size() > 1 && std::exchange(section, parts[0]) != parts[0])
      text += fmt::format("\n[{}]\n", section);
    text += fmt::format("\n# {}\n#{} = {}\n", setting.help, parts.back(),
                        std::visit([](const auto& value) { return value.Print(); }, setting.value));
  }
  return text;
}

}  // namespace ordex

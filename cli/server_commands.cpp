#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/log.h"
#include "cli/cluster_processes.h"
#include "cli/commands.h"
#include "cli/settings.h"
#include "cli/standalone.h"
#include "cli/stop_signals.h"

namespace ordex {
namespace {

void AwaitStop(const StopSignals& signals) {
  while (!signals.Wait(std::chrono::hours(1))) {
  }
  Log(Severity::kInfo, "stopping, once the requests in flight are answered");
}

// The usual soft limit of 1,024 is fewer than the connections that a server takes.
void RaiseFileLimit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

absl::Status Prepare(const ServerSettings& settings) {
  constexpr std::array<std::string_view, 4> kLevels = {"debug", "info", "warning", "error"};
  if (settings.data.empty()) return BadArgument("give --data, or data in the config");
  SetLogStyle(
      static_cast<Severity>(std::ranges::find(kLevels, settings.log_level) - kLevels.begin()),
      settings.log_format == "json");
  RaiseFileLimit();
  return absl::OkStatus();
}

absl::StatusOr<TlsContext> ListenTls(const ServerSettings& settings) {
  if (settings.tls_cert.empty() && settings.tls_key.empty()) return nullptr;
  return LoadServerTls({settings.tls_cert, settings.tls_key});
}

absl::StatusOr<ClusterOptions> ReadClusterOptions(const ServerSettings& settings,
                                                  const std::string& listen) {
  ClusterOptions options{.data = settings.data,
                         .secret = Environment("ORDEX_CLUSTER_SECRET"),
                         .zone = settings.zone,
                         .storage = settings.storage,
                         .monitor = settings.monitor};
  if (options.secret.empty())
    return BadArgument(
        "set ORDEX_CLUSTER_SECRET to a long random text, the same for every node and proxy");
  ASSIGN_OR_RETURN(options.listen, ParseAddress(listen));
  ASSIGN_OR_RETURN(options.listen_tls, ListenTls(settings));
  for (const std::string& url : settings.etcd) {
    const absl::StatusOr<ServerUrl> endpoint = ParseServerUrl(url);
    RETURN_IF_ERROR(AboutField("--etcd", endpoint.status()));
    if (!endpoint->is_https && !(settings.etcd_ca + settings.etcd_cert).empty())
      return BadArgument("--etcd-ca and --etcd-cert need https:// in --etcd");
    if (endpoint->is_https && options.etcd_tls == nullptr) {
      ASSIGN_OR_RETURN(options.etcd_tls,
                       LoadClientTls({settings.etcd_cert, settings.etcd_key, settings.etcd_ca}));
    }
    options.etcd.push_back(*endpoint);
  }
  if (options.etcd.empty()) return BadArgument("give --etcd, or cluster.etcd in the config");
  if (!settings.node_ca.empty()) {
    ASSIGN_OR_RETURN(options.node_tls, LoadClientTls({.authorities = settings.node_ca}));
  }
  return options;
}

void Announce(const Address& address, const ServerSettings& settings) {
  Log(Severity::kInfo, "listening on {}://{}", settings.tls_cert.empty() ? "http" : "https",
      address.ToString());
}

}  // namespace

absl::Status RunServe(const ServerSettings& settings) {
  const StopSignals signals;
  RETURN_IF_ERROR(Prepare(settings));
  Standalone::Options options{.data = settings.data,
                              .admin_key = Environment("ORDEX_ADMIN_KEY"),
                              .node = settings.storage,
                              .monitor = settings.monitor};
  ASSIGN_OR_RETURN(options.listen, ParseAddress(settings.listen));
  ASSIGN_OR_RETURN(options.tls, ListenTls(settings));
  ASSIGN_OR_RETURN(const auto server, Standalone::Start(options));
  Announce(server->address(), settings);
  AwaitStop(signals);
  return server->Stop();
}

absl::Status RunProxy(const ServerSettings& settings) {
  const StopSignals signals;
  RETURN_IF_ERROR(Prepare(settings));
  ASSIGN_OR_RETURN(const ClusterOptions options, ReadClusterOptions(settings, settings.listen));
  const std::string admin_key = Environment("ORDEX_ADMIN_KEY");
  if (admin_key.empty())
    return BadArgument("set ORDEX_ADMIN_KEY to a long random text, the same for every proxy");
  ASSIGN_OR_RETURN(const auto proxy, ProxyProcess::Start(options, admin_key));
  Announce(proxy->address(), settings);
  AwaitStop(signals);
  return absl::OkStatus();
}

absl::Status RunNode(const ServerSettings& settings) {
  const StopSignals signals;
  RETURN_IF_ERROR(Prepare(settings));
  if (settings.node_listen.empty())
    return BadArgument("give --listen, or node.listen in the config");
  if (settings.cluster.empty()) return BadArgument("give --cluster, or node.cluster in the config");
  ASSIGN_OR_RETURN(const ClusterOptions options,
                   ReadClusterOptions(settings, settings.node_listen));
  ASSIGN_OR_RETURN(
      const Address name,
      ParseAddress(settings.advertise.empty() ? settings.node_listen : settings.advertise));
  if (name.port == 0 || name.host == "0.0.0.0" || name.host == "::") {
    return BadArgument(
        "the others cannot reach a node at {}; give its real address with --advertise",
        name.ToString());
  }
  if (settings.tls_cert.empty() != settings.node_ca.empty())
    return BadArgument("nodes call each other, so a node takes --tls-cert and --node-ca together");
  ASSIGN_OR_RETURN(
      const auto node,
      NodeProcess::Start(options, {name.ToString(), settings.cluster,
                                   std::chrono::milliseconds(settings.rebuild_after_millis),
                                   [] { kill(getpid(), SIGTERM); }}));
  Log(Severity::kInfo, "listening on {}", options.listen.ToString());
  AwaitStop(signals);
  return node->Stop();
}

}  // namespace ordex

#include <sys/resource.h>
#include <unistd.h>

#include "base/log.h"
#include "cli/cluster_processes.h"
#include "cli/commands.h"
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

absl::StatusOr<TlsContext> ListenTls(const ServerFlags& flags) {
  if (flags.tls_cert.empty() && flags.tls_key.empty()) return nullptr;
  return LoadServerTls({flags.tls_cert, flags.tls_key});
}

absl::StatusOr<ClusterOptions> ReadClusterOptions(const ServerFlags& flags) {
  ClusterOptions options{
      .data = flags.data, .secret = Environment("ORDEX_CLUSTER_SECRET"), .zone = flags.zone};
  if (options.secret.empty())
    return BadArgument(
        "set ORDEX_CLUSTER_SECRET to a long random text, the same for every node and proxy");
  ASSIGN_OR_RETURN(options.listen, ParseAddress(flags.listen));
  ASSIGN_OR_RETURN(options.listen_tls, ListenTls(flags));
  for (const std::string& url : flags.etcd) {
    const absl::StatusOr<ServerUrl> endpoint = ParseServerUrl(url);
    RETURN_IF_ERROR(AboutField("--etcd", endpoint.status()));
    if (!endpoint->is_https && !(flags.etcd_ca + flags.etcd_cert).empty())
      return BadArgument("--etcd-ca and --etcd-cert need https:// in --etcd");
    if (endpoint->is_https && options.etcd_tls == nullptr) {
      ASSIGN_OR_RETURN(options.etcd_tls,
                       LoadClientTls({flags.etcd_cert, flags.etcd_key, flags.etcd_ca}));
    }
    options.etcd.push_back(*endpoint);
  }
  if (options.etcd.empty()) return BadArgument("--etcd needs a URL");
  if (!flags.node_ca.empty()) {
    ASSIGN_OR_RETURN(options.node_tls, LoadClientTls({.authorities = flags.node_ca}));
  }
  return options;
}

void Announce(const Address& address, const ServerFlags& flags) {
  Log(Severity::kInfo, "listening on {}://{}", flags.tls_cert.empty() ? "http" : "https",
      address.ToString());
}

}  // namespace

absl::Status RunServe(const ServerFlags& flags) {
  const StopSignals signals;
  RaiseFileLimit();
  Standalone::Options options{.data = flags.data, .admin_key = Environment("ORDEX_ADMIN_KEY")};
  ASSIGN_OR_RETURN(options.listen, ParseAddress(flags.listen));
  ASSIGN_OR_RETURN(options.tls, ListenTls(flags));
  ASSIGN_OR_RETURN(const auto server, Standalone::Start(options));
  Announce(server->address(), flags);
  AwaitStop(signals);
  return server->Stop();
}

absl::Status RunProxy(const ServerFlags& flags) {
  const StopSignals signals;
  RaiseFileLimit();
  ASSIGN_OR_RETURN(const ClusterOptions options, ReadClusterOptions(flags));
  const std::string admin_key = Environment("ORDEX_ADMIN_KEY");
  if (admin_key.empty())
    return BadArgument("set ORDEX_ADMIN_KEY to a long random text, the same for every proxy");
  ASSIGN_OR_RETURN(const auto proxy, ProxyProcess::Start(options, admin_key));
  Announce(proxy->address(), flags);
  AwaitStop(signals);
  return absl::OkStatus();
}

absl::Status RunNode(const ServerFlags& flags) {
  const StopSignals signals;
  RaiseFileLimit();
  ASSIGN_OR_RETURN(const ClusterOptions options, ReadClusterOptions(flags));
  ASSIGN_OR_RETURN(const Address name,
                   ParseAddress(flags.advertise.empty() ? flags.listen : flags.advertise));
  if (name.port == 0 || name.host == "0.0.0.0" || name.host == "::") {
    return BadArgument(
        "the others cannot reach a node at {}; give its real address with --advertise",
        name.ToString());
  }
  if (flags.tls_cert.empty() != flags.node_ca.empty())
    return BadArgument("nodes call each other, so a node takes --tls-cert and --node-ca together");
  ASSIGN_OR_RETURN(const auto node,
                   NodeProcess::Start(options, {name.ToString(), flags.cluster,
                                                std::chrono::seconds(flags.rebuild_after),
                                                [] { kill(getpid(), SIGTERM); }}));
  Log(Severity::kInfo, "listening on {}", options.listen.ToString());
  AwaitStop(signals);
  return node->Stop();
}

}  // namespace ordex

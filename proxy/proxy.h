#pragma once

#include <string>
#include <string_view>

#include "base/fair_pool.h"
#include "base/http_server.h"
#include "proxy/admission.h"
#include "proxy/event_spool.h"
#include "proxy/monitor/monitor.h"
#include "proxy/route_table.h"
#include "proxy/sql/recent_reports.h"
#include "proxy/update_buffer.h"

namespace ordex {

// The way of every HTTP request: find its route, check its key and its quota, read its body, run
// its handler, and put any failure in the shape of its API.
class Proxy {
 public:
  // What these refer to must outlive the proxy.
  struct Parts {
    MapStore& maps;
    ShardClient& shards;
    KeyValueStore& storage;
    Estimator estimate;
    std::string folder;
    std::string address;
    MonitorOptions monitor;
    bool is_cluster = false;
  };

  Proxy(Parts parts, std::string_view admin_key);
  // Starts delivering the events that an earlier run left, and watching the shards.
  [[nodiscard]] absl::Status Start();

  // Requires: the proxy outlives the server that gets this.
  [[nodiscard]] HttpHandler handler();

 private:
  [[nodiscard]] Services ServicesFor(Tenant tenant);
  Future<HttpResponse> Answer(HttpExchange& exchange);
  Reply Admit(HttpExchange& exchange, const Target& target, Monitor::Request& noted);
  Reply Run(const Call& first, const Route& route, HttpExchange& exchange);

  const Parts parts_;
  const std::string admin_digest_;
  const RouteTable routes_;
  EventLoop timers_{"ordex-timer"};
  FairPool workers_{"ordex-work", CoreCount() + 4};  // Some may be waiting for etcd or a sync.
  Admission admission_;
  UpdateBuffer buffer_{parts_.shards};
  RecentReports recent_;
  const Services services_;
  EventSpool spool_{parts_.storage, parts_.address};
  Monitor monitor_{parts_.monitor, AllRoutes(), parts_.address};
};

}  // namespace ordex

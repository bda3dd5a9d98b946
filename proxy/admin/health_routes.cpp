#include <array>

#include "proxy/admin/admin_routes.h"

namespace ordex {
namespace {

// Says that this process answers, and nothing about the shards: a load balancer that dropped
// every proxy over one bad shard would take the good shards down with it.
Reply Alive(const Call& /*call*/) { co_return JsonResponse(R"({"status":"ok"})"); }

Reply DescribeApi(const Call& /*call*/) {
  static constexpr unsigned char kDocument[] = {
#embed "../openapi.json"
  };
  co_return JsonResponse({std::begin(kDocument), std::end(kDocument)});
}

constexpr std::array kRoutes = {Route{"GET", "/openapi.json", Access::kOpen, DescribeApi, "", 0},
                                Route{"GET", "/healthz", Access::kOpen, Alive, "*", 0}};

}  // namespace

std::span<const Route> HealthRoutes() { return kRoutes; }

}  // namespace ordex

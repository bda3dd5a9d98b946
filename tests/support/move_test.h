#pragma once

#include "tests/support/move_driver.h"
#include "tests/support/test_server.h"

namespace ordex {

// A server whose migrations the test steps, with the orders 1 to 9 of "a", one for each day.
class MoveTest : public ServerTest {
 protected:
  explicit MoveTest(NodeOptions node = {}) : ServerTest(node, false) {
    for (int day = 1; day <= 9; ++day)
      api().Import(Order("a", std::to_string(day), day, R"("status":"done","amount":100)"));
    driver_.emplace(server_.maps(), server_.shards());
  }

  void Restart() {
    driver_.reset();
    server_.Restart();
    driver_.emplace(server_.maps(), server_.shards());
  }

  Migration Run(const MigrationRequest& request) {
    driver_->Start(request);
    return driver_->Finish();
  }

  Answer Patch(std::string_view id, std::string body) {
    return api().Call("PATCH", fmt::format("/v1/merchants/a/orders/{}", id), std::move(body));
  }
  std::string Listed(std::string_view query = "") {
    return api()
        .Get(fmt::format("/v1/merchants/a/orders?sort=created_at&{}", query))
        .At("orders.order_id");
  }
  // Of each cluster, by name: cold-1 comes before hot-1.
  std::string OrdersByCluster() { return api().Get("/v1/admin/status").At("clusters.orders"); }

  std::optional<MoveDriver> driver_;
};

}  // namespace ordex

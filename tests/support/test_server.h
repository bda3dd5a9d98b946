#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <memory>

#include "cli/standalone.h"
#include "tests/support/api.h"
#include "tests/support/temp_folder.h"

namespace ordex {

// One line of JSON for an order created on that day of January 2026. `more` is further members.
inline std::string Order(std::string_view merchant, std::string_view id, int day = 1,
                         std::string_view more = "") {
  return fmt::format(
      R"({{"merchant_id":"{}","order_id":"{}","created_at":"2026-01-{:02}T12:00:00Z"{}{}}})"
      "\n",
      merchant, id, day, more.empty() ? "" : ",", more);
}

// `ordex serve` inside the test's process, on a free port.
class TestServer {
 public:
  explicit TestServer(NodeOptions node = {}, uint32_t hot_shards = 4, bool runs_migrations = true,
                      MonitorOptions monitor = {})
      : options_{folder_ / "data", {"127.0.0.1", 0}, kTestAdminKey,     hot_shards, node,
                 nullptr,          runs_migrations,  std::move(monitor)} {
    Restart();
  }

  // Stops without a flush, so that the log has to be replayed.
  void Stop() {
    api_.reset();
    server_.reset();
  }

  void Restart() {
    Stop();
    absl::StatusOr<std::unique_ptr<Standalone>> started = Standalone::Start(options_);
    Require(started.ok(), MessageOf(started.status()));
    server_ = *std::move(started);
    api_ = std::make_unique<Api>(server_->address());
  }

  [[nodiscard]] const Standalone::Options& options() const { return options_; }
  [[nodiscard]] const Address& address() const { return server_->address(); }
  [[nodiscard]] MapStore& maps() const { return server_->maps(); }
  [[nodiscard]] ShardClient& shards() const { return server_->shards(); }
  [[nodiscard]] Api& api() const { return *api_; }

 private:
  TempFolder folder_;
  Standalone::Options options_;
  std::unique_ptr<Standalone> server_;
  std::unique_ptr<Api> api_;
};

class ServerTest : public testing::Test {
 protected:
  explicit ServerTest(NodeOptions node = {}, bool runs_migrations = true)
      : server_(node, 4, runs_migrations) {}

  Api& api() { return server_.api(); }

  TestServer server_;
};

// Matches an Answer that failed with that status and says `words` somewhere.
MATCHER_P2(IsRefused, status, words, "") {
  *result_listener << "which is " << arg.status() << " " << arg.body();
  return arg.status() == status && arg.body().contains(words);
}

}  // namespace ordex

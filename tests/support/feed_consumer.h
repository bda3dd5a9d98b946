#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <iterator>
#include <map>

#include "base/text.h"
#include "tests/support/api.h"

namespace ordex {

// An ERP's copy of some orders: it exports once, and then follows the feed.
class FeedConsumer {
 public:
  using Orders = std::map<std::pair<std::string, std::string>, std::string>;

  // `base` is /v1, or /v1/merchants/M.
  explicit FeedConsumer(std::string base) : base_(std::move(base)) {}

  void Export(Api& api) {
    const Answer answer = api.Get(base_ + "/export");
    ASSERT_EQ(answer.status(), 200) << answer.body();
    token_ = answer.Header("Ordex-Changes-After");
    orders_.clear();
    JsonDocument json;
    for (const std::string_view line : Split(answer.body(), '\n')) {
      if (line.empty()) continue;
      const Json& order = **json.ParseObject(line);
      EXPECT_TRUE(orders_
                      .try_emplace({std::string(order["merchant_id"].text),
                                    std::string(order["order_id"].text)},
                                   line)
                      .second)
          << line;
    }
  }

  // Returns whether there is more.
  bool Poll(Api& api, size_t limit, bool may_be_down = false) {
    const Answer page = api.Get(fmt::format("{}/changes?limit={}&after={}", base_, limit, token_));
    if (may_be_down && (page.status() <= 0 || page.status() == 503)) return true;
    EXPECT_EQ(page.status(), 200) << page.body();
    EXPECT_LE(page["changes"].size, limit);
    for (const Json& change : page["changes"]) {
      const std::pair key(std::string(change["merchant_id"].text),
                          std::string(change["order_id"].text));
      orders_[key] = change["order"].raw;
      if (change["deleted"].text == "true") orders_.erase(key);
    }
    token_ = page.At("next");
    return page.At("more") == "true";
  }

  // Requires: nothing is being written.
  void ExpectToCatchUp(Api& api) {
    while (Poll(api, 100)) {
    }
    FeedConsumer fresh(base_);
    fresh.Export(api);
    EXPECT_EQ(std::to_string(orders_.size()), api.Get(base_ + "/orders").At("total"));
    Orders differing;
    std::ranges::set_symmetric_difference(orders_, fresh.orders_,
                                          std::inserter(differing, differing.end()));
    EXPECT_EQ(differing, Orders()) << base_;
  }

 private:
  std::string base_;
  std::string token_;
  Orders orders_;
};

}  // namespace ordex

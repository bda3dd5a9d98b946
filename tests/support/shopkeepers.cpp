#include "tests/support/shopkeepers.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>

#include "tests/support/feed_consumer.h"
#include "tests/support/process.h"
#include "tests/support/random.h"

namespace ordex {
namespace {

constexpr int kKeepers = 3;
constexpr int kIds = 250;
constexpr int kNotes = 60;

struct Known {
  bool is_live = false;
  int64_t version = 0;
  std::string status;
  int64_t amount = 0;
};

int DayOf(int id) { return 1 + (id % 28); }

}  // namespace

class Shopkeepers::Keeper {
 public:
  Keeper(const Address& server, int number, uint64_t seed)
      : admin_(server), random_(seed + number), number_(number) {
    for (int i = 0; i < 6; ++i)
      merchants_.push_back(number == 0 && i < 3 ? "whale" : fmt::format("m{}-{}", number, i));
    api_ = std::make_unique<Api>(
        server, admin_.CreateKey(fmt::format(R"({{"merchants":["{}"],"scopes":["read","write"]}})",
                                             fmt::join(merchants_, "\",\""))));
    std::string lines;
    for (int i = 0; i < 2 * kIds; ++i) lines += Put(RandomKey()) + '\n';
    admin_.Import(lines);
    for (int i = 0; i < kNotes; ++i) WriteNote();
    EXPECT_TRUE(Eventually([&] { return api_->Get("/v1/orders").status() == 200; }));
    if (number != 1) feed_.Export(*api_);
  }

  void Act() {
    const int64_t choice = random_.Below(11);
    if (choice < 5) Write(RandomKey());
    if (choice == 5 || choice == 6) CheckOrder(RandomKey());
    if (choice == 7)
      CheckList(random_.OneIn(2) ? "" : random_.Pick(merchants_),
                random_.OneIn(2) ? 1 : 1 + static_cast<int>(random_.Below(28)));
    if (choice == 8) WriteNote();
    if (choice == 9) CheckNotes();
    if (choice == 10) feed_.Poll(*api_, 1 + random_.Below(20));
    ++action_count;
  }

  void CheckAll() {
    CheckList("", 1);
    CheckNotes();
    feed_.ExpectToCatchUp(*api_);
    for (const auto& [key, known] : orders_) CheckOrder(key);
  }

  std::atomic<int> action_count = 0;

 private:
  using Key = std::pair<std::string, int>;

  Key RandomKey() { return {random_.Pick(merchants_), 1000 + random_.Below(kIds)}; }
  static std::string PathOf(const Key& key) {
    return fmt::format("/v1/merchants/{}/orders/{}", key.first, key.second);
  }

  std::string Put(const Key& key) {
    Known& known = orders_[key];
    known = {true, known.version + 1, random_.Pick({"paid", "done", "done"}), ++amount_};
    return fmt::format(
        R"({{"merchant_id":"{}","order_id":"{}","created_at":"2026-01-{:02}","status":"{}","amount":{}}})",
        key.first, key.second, DayOf(key.second), known.status, known.amount);
  }

  void Write(const Key& key) {
    Known& known = orders_[key];
    const bool was_live = known.is_live;
    if (!was_live || random_.OneIn(4)) {
      const Answer answer = api_->Put(PathOf(key), Put(key));
      EXPECT_EQ(answer.status(), was_live ? 200 : 201) << PathOf(key) << answer.body();
    } else if (random_.OneIn(3)) {
      const Answer answer = api_->Call("DELETE", PathOf(key));
      EXPECT_EQ(answer.status() / 100, 2) << PathOf(key) << answer.body();
      known = {.version = known.version + 1};
    } else {
      const Answer answer = api_->Call("PATCH", PathOf(key),
                                       fmt::format(R"({{"amount":{}}})", known.amount = ++amount_),
                                       {{"If-Match", fmt::format("\"{}\"", known.version++)}});
      EXPECT_EQ(answer.At("status"), known.status) << PathOf(key) << answer.body();
    }
  }

  void CheckOrder(const Key& key) {
    const Known& known = orders_[key];
    const Answer answer = api_->Get(PathOf(key));
    ASSERT_EQ(answer.status(), known.is_live ? 200 : 404) << PathOf(key) << answer.body();
    if (!known.is_live) return;
    EXPECT_EQ(answer.At("amount"), std::to_string(known.amount)) << PathOf(key);
    EXPECT_EQ(answer.Header("ETag"), fmt::format("\"{}\"", known.version)) << PathOf(key);
  }

  // No two orders have the same amount, so the amounts name both the orders and their states.
  void CheckList(const std::string& merchant, int from_day) {
    std::vector<std::tuple<int, int, std::string, int64_t>> sorted;
    for (const auto& [key, known] : orders_) {
      if (known.is_live && (merchant.empty() || key.first == merchant) &&
          DayOf(key.second) >= from_day)
        sorted.emplace_back(DayOf(key.second), key.second, key.first, known.amount);
    }
    std::ranges::sort(sorted, std::greater());
    std::vector<std::string> expected;
    expected.reserve(sorted.size());
    for (const auto& order : sorted) expected.push_back(std::to_string(std::get<3>(order)));

    const std::string target =
        fmt::format("/v1{}/orders?limit=150&fields=amount&created_from=2026-01-{:02}",
                    merchant.empty() ? "" : "/merchants/" + merchant, from_day);
    std::vector<std::string> listed;
    std::string cursor;
    do {
      const Answer page = api_->Get(target + (cursor.empty() ? "" : "&cursor=" + cursor));
      ASSERT_EQ(page.At("total"), std::to_string(expected.size()))
          << target << page.body().substr(0, 300);
      for (const std::string& amount : page.All("orders.amount")) listed.push_back(amount);
      cursor = page["next_cursor"].is_null() ? "" : page.At("next_cursor");
    } while (!cursor.empty());
    EXPECT_EQ(listed, expected) << target;
  }

  void WriteNote() {
    const std::string path = fmt::format("/notes/_doc/{}-{}", number_, random_.Below(kNotes));
    const bool is_delete = notes_.contains(path) && random_.OneIn(3);
    const Answer answer = is_delete ? admin_.Call("DELETE", path)
                                    : admin_.Put(path, fmt::format(R"({{"keeper":{}}})", number_));
    EXPECT_EQ(answer.status(), notes_.contains(path) ? 200 : 201) << path << answer.body();
    notes_.insert(path);
    if (is_delete) notes_.erase(path);
  }

  void CheckNotes() {
    const Answer count = admin_.Post(
        "/notes/_count", fmt::format(R"({{"query":{{"term":{{"keeper":{}}}}}}})", number_));
    EXPECT_EQ(count.At("count"), std::to_string(notes_.size())) << count.body();
  }

  Api admin_;
  std::unique_ptr<Api> api_;
  FeedConsumer feed_{"/v1"};
  Random random_;
  int number_;
  std::vector<std::string> merchants_;
  std::map<Key, Known> orders_;
  std::set<std::string> notes_;
  int64_t amount_ = 0;
};

Shopkeepers::Shopkeepers(const Address& server, uint64_t seed) {
  for (int i = 0; i < kKeepers; ++i) keepers_.push_back(std::make_unique<Keeper>(server, i, seed));
  for (const auto& keeper : keepers_) {
    threads_.emplace_back([&keeper](const std::stop_token& stop) {
      while (!stop.stop_requested() && !testing::Test::HasFailure()) {
        keeper->Act();
        std::this_thread::sleep_for(std::chrono::microseconds(500));
      }
    });
  }
}

Shopkeepers::~Shopkeepers() {
  threads_.clear();
  for (const auto& keeper : keepers_) {
    if (!testing::Test::HasFailure()) keeper->CheckAll();
    fmt::print("a client did {} things\n", keeper->action_count.load());
  }
}

void Shopkeepers::AwaitProgress() const {
  for (const auto& keeper : keepers_) {
    const int wanted = keeper->action_count + 5;
    EXPECT_TRUE(
        Eventually([&] { return keeper->action_count >= wanted || testing::Test::HasFailure(); }));
  }
}

}  // namespace ordex

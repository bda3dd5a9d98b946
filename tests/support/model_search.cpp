#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <optional>

#include "tests/support/model.h"
#include "tests/support/model_aggregations.h"
#include "tests/support/model_queries.h"

namespace ordex::model {
namespace {

struct Key {
  std::string path;
  bool descending = false;
  bool by_largest = false;
  bool missing_first = false;

  [[nodiscard]] std::optional<Scalar> ValueIn(const Order& order) const {
    const std::vector<Scalar>& values = ValuesOf(order, path);
    if (values.empty()) return std::nullopt;
    return by_largest ? std::ranges::max(values) : std::ranges::min(values);
  }
};

// A random query and a total sort, and the orders that they give.
struct Plan {
  std::string target = "/orders/_search";
  std::string members;
  std::vector<const Order*> orders;
};

void Sort(const std::vector<Key>& keys, std::vector<const Order*>& orders) {
  for (auto key = keys.rbegin(); key != keys.rend(); ++key) {
    std::vector<std::pair<std::optional<Scalar>, const Order*>> keyed;
    keyed.reserve(orders.size());
    for (const Order* order : orders) keyed.emplace_back(key->ValueIn(*order), order);
    std::ranges::stable_sort(keyed, [&key](const auto& a, const auto& b) {
      if (a.first.has_value() != b.first.has_value())
        return a.first.has_value() != key->missing_first;
      return key->descending ? b.first < a.first : a.first < b.first;
    });
    for (size_t i = 0; i < keyed.size(); ++i) orders[i] = keyed[i].second;
  }
}

Plan RandomPlan(const Model& model) {
  using enum Type;
  Random& random = model.random();
  Plan plan;
  const Condition condition = RandomCondition(model);
  std::string query = condition.json;
  const std::string merchant = random.OneIn(3) ? "" : model.RandomMerchant();
  if (!merchant.empty() && random.OneIn(2)) {
    plan.target += "?routing=" + merchant;
  } else if (!merchant.empty()) {
    query = fmt::format(R"({{"bool":{{"filter":[{{"term":{{"merchant_id":"{}"}}}},{}]}}}})",
                        merchant, query);
  }
  for (const auto& [key, order] : model.orders()) {
    if ((merchant.empty() || key.first == merchant) && condition.holds(order))
      plan.orders.push_back(&order);
  }

  std::vector<Key> keys;
  for (int64_t left = random.Below(3); left > 0; --left) {
    keys.push_back({random.OneIn(3)
                        ? "created_at"
                        : PickField(random, {kKeyword, kInteger, kDouble, kDate, kBoolean}).path,
                    random.OneIn(2), random.OneIn(2), random.OneIn(4)});
  }
  keys.push_back({"order_id", random.OneIn(2)});
  keys.push_back({"merchant_id", random.OneIn(2)});
  Sort(keys, plan.orders);
  std::vector<std::string> sort;
  sort.reserve(keys.size());
  for (const Key& key : keys) {
    sort.push_back(fmt::format(R"({{"{}":{{"order":"{}","mode":"{}","missing":"{}"}}}})", key.path,
                               key.descending ? "desc" : "asc", key.by_largest ? "max" : "min",
                               key.missing_first ? "_first" : "_last"));
  }
  plan.members = fmt::format(R"("query":{},"sort":[{}])", query, fmt::join(sort, ","));
  return plan;
}

void ExpectPage(const Answer& answer, const Plan& plan, size_t from, size_t size) {
  ASSERT_EQ(answer.status(), 200) << answer.body();
  ASSERT_EQ(answer.At("hits.total.value"), std::to_string(plan.orders.size()));
  ASSERT_EQ(answer["hits"]["hits"].size,
            std::min(size, plan.orders.size() - std::min(from, plan.orders.size())));
  for (const Json& hit : answer["hits"]["hits"])
    ASSERT_EQ(Describe(hit["_source"]), Describe(*plan.orders[from++]));
}

}  // namespace

void CheckRandomSearch(const Model& model, const std::vector<Api*>& servers) {
  const Plan plan = RandomPlan(model);
  const Summary summary = RandomSummary(model);
  const size_t from = model.random().Pick({0, 0, 3, 70});
  const size_t size = model.random().Pick({0, 1, 5, 20, 200});
  const std::string body = fmt::format(R"({{{},"from":{},"size":{},"aggs":{{"top":{}}}}})",
                                       plan.members, from, size, summary.json);
  SCOPED_TRACE(plan.target + " " + body);
  for (Api* server : servers) {
    const Answer answer = server->Post(plan.target, body);
    ASSERT_NO_FATAL_FAILURE(ExpectPage(answer, plan, from, size));
    summary.check(plan.orders, answer["aggregations"]["top"]);
  }
}

void CheckRandomWalk(const Model& model, Api& server) {
  const Plan plan = RandomPlan(model);
  const size_t size =
      std::min<size_t>(1 + model.random().Below(5) + (plan.orders.size() / 12), 3000);
  std::string after;
  for (size_t from = 0;; from += size) {
    const std::string body = fmt::format(R"({{{},"size":{}{}}})", plan.members, size, after);
    SCOPED_TRACE(plan.target + " " + body);
    const Answer answer = server.Post(plan.target, body);
    ASSERT_NO_FATAL_FAILURE(ExpectPage(answer, plan, from, size));
    if (answer["hits"]["hits"].size == 0) return;
    after = fmt::format(R"(,"search_after":{})",
                        (*answer["hits"]["hits"].OneOrMany().back())["sort"].raw);
  }
}

}  // namespace ordex::model

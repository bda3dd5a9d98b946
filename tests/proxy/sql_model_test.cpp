#include <absl/strings/str_replace.h>

#include <thread>

#include "base/json_writer.h"
#include "base/text.h"
#include "tests/support/move_driver.h"
#include "tests/support/postgres.h"
#include "tests/support/sql_queries.h"
#include "tests/support/test_server.h"

namespace ordex {
namespace {

using namespace std::chrono_literals;

// The same orders in ordex, which flushes and merges all the time, and in PostgreSQL.
class SqlModelTest : public ServerTest {
 protected:
  SqlModelTest() : ServerTest({.flush_bytes = 8 << 10}, false) {
    Must(R"(CREATE TYPE item AS (sku_id text, title text, price bigint, quantity int);
      CREATE TABLE orders (merchant_id text, order_id text, buyer_id text, status text, channel text, amount bigint, rating int,
                           created_at timestamptz, paid_at timestamptz, items item[]);
      CREATE TABLE refunds (merchant_id text, order_id text, of_order text, status text, amount bigint, created_at timestamptz);
      CREATE TABLE products (sku text, brand text))");
    for (int i = 0; i < 8; ++i) {
      const std::string product = fmt::format(R"({{"sku":"s{}","brand":"b{}"}})", i % 6, i % 3);
      api().Put(fmt::format("/products/_doc/{}", i), product);
      Insert("products", product);
    }
    for (int i = 0; i < 300; ++i) Write();
    for (
        const char* view :
        {R"("a","by":["merchant_id","status"],"grain":"day","tz":"America/New_York","sum":"amount")",
         R"("b","by":"status","grain":"month","sum":"amount")",
         R"("c","by":"status","sum":"amount")",
         R"("d","unnest":"items","by":"items.sku_id","sum":"items.price * items.quantity")"})
      EXPECT_EQ(api().Post("/v1/admin/views", fmt::format(R"({{"name":{}}})", view)).status(), 201)
          << view;
  }

  void Must(const std::string& sql) {
    const absl::Status status = postgres_.Run(sql).status();
    ASSERT_TRUE(status.ok()) << status << sql;
  }
  void Insert(std::string_view table, const std::string& json) {
    Must(fmt::format("INSERT INTO {0} SELECT * FROM jsonb_populate_record(NULL::{0}, '{1}')", table,
                     json));
  }

  std::string Maybe(std::string_view name, const std::string& json) {
    return random_.OneIn(6) ? "" : fmt::format(R"(,"{}":{})", name, json);
  }
  std::string Word(std::initializer_list<const char*> words) {
    return fmt::format("\"{}\"", random_.Pick(words));
  }

  std::string Fields() {
    std::string items;
    for (int64_t left = random_.Below(4); left > 0; --left)
      items +=
          fmt::format(R"({}{{"quantity":{}{}{}{}}})", items.empty() ? "" : ",", random_.Below(4),
                      Maybe("sku_id", fmt::format("\"s{}\"", random_.Below(8))),
                      Maybe("price", std::to_string(random_.Below(50))),
                      Maybe("title", Word({"Tea pot", "茶"})));
    return Maybe("status", Word({"paid", "done", "new", "Café", ""})) +
           Maybe("channel", Word({"app", "web"})) +
           Maybe("buyer_id", fmt::format("\"u{}\"", random_.Below(40))) +
           Maybe("amount", std::to_string(random_.Below(5000) - 300)) +
           Maybe("rating", std::to_string(random_.Below(6))) +
           Maybe("paid_at", '"' + RandomInstant(random_) + '"') + Maybe("items", '[' + items + ']');
  }

  void Write() {
    const bool is_refund = random_.OneIn(4);
    const std::string table = is_refund ? "refunds" : "orders";
    const std::string merchant = fmt::format("m{}", random_.Below(4));
    const std::string id = std::to_string(random_.Below(60));
    const std::string where =
        fmt::format("WHERE merchant_id = '{}' AND order_id = '{}'", merchant, id);
    const std::string path = fmt::format("/v1/merchants/{}/orders/{}", merchant, id);
    if (!is_refund && random_.OneIn(6)) {
      api().Call("DELETE", path);
      return Must("DELETE FROM orders " + where);
    }
    if (!is_refund && random_.OneIn(4)) {
      api().Call("PATCH", path, R"({"status":"done","amount":null})");
      return Must("UPDATE orders SET status = 'done', amount = NULL " + where);
    }
    // An archived order's time cannot change freely, so each keeps its own.
    const std::string& time = times_.try_emplace(path, RandomInstant(random_)).first->second;
    const std::string order = fmt::format(
        R"({{"merchant_id":"{}","order_id":"{}","created_at":"{}"{}{}}})", merchant, id, time,
        Fields(), is_refund ? fmt::format(R"(,"of_order":"{}")", random_.Below(60)) : "");
    ASSERT_EQ(api().Post("/v1/import?index=" + table, order).At("accepted"), "1");
    Must(fmt::format("DELETE FROM {} {}", table, where));
    Insert(table, order);
  }

  static bool IsSame(const Json& ours, std::string_view type,
                     const std::optional<std::string>& theirs) {
    if (ours.is_null() || !theirs) return ours.is_null() && !theirs;
    // A quotient has 12 places here, and 16 digits there.
    if (type == "numeric" || type == "float8")
      return std::abs(std::stold(std::string(ours.text)) - std::stold(*theirs)) <
             1e-9L + std::abs(1e-15L * std::stold(*theirs));
    if (type == "boolean") return ours.text.substr(0, 1) == *theirs;
    return (type.starts_with("timestamp")
                ? absl::StrReplaceAll(ToAbsl(ours.text), {{"T", " "}, {"Z", "+00"}})
                : std::string(ours.text)) == *theirs;
  }

  void Check(const std::string& sql) {
    const absl::StatusOr<Postgres::Rows> expected = postgres_.Run(sql);
    ASSERT_TRUE(expected.ok()) << expected.status() << sql;
    for (const char* way : {R"("cache":false,"views":false)", R"("cache":false)", R"("cache":true)",
                            R"("cache":true)"}) {
      std::string body;
      JsonWriter(body).BeginObject().Key("query").String(sql).Raw(way).EndObject();
      const Answer answer = api().Post("/v1/sql", body);
      ASSERT_EQ(answer.status(), 200) << answer.body() << sql;
      ++counts_[answer.At("served_by")];
      ASSERT_EQ(answer["rows"].size, expected->size()) << body << answer.body();
      auto row = expected->begin();
      for (const Json& cells : answer["rows"]) {
        auto cell = row++->begin();
        auto type = answer["types"].begin();
        for (const Json& value : cells) {
          ASSERT_TRUE(IsSame(value, (*type).text, *cell))
              << body << "\n"
              << cells.raw << " has " << value.raw << " for " << cell->value_or("NULL");
          ++cell, ++type;
        }
      }
    }
  }

  void WriteAndCheck() {
    for (int64_t left = random_.Below(8); left > 0; --left) Write();
    // Those that were asked before meet what the cache has kept.
    if (!asked_.empty()) Check(random_.Pick(asked_));
    for (const bool is_plain : {true, false, false})
      Check(asked_.emplace_back(RandomSql(random_, is_plain)));
  }

  Random random_{1};
  Postgres postgres_;
  std::map<std::string, std::string> times_;
  std::vector<std::string> asked_;
  std::map<std::string, int> counts_;
};

TEST_F(SqlModelTest, CacheViewAndScanGiveWhatPostgresGivesDuringWritesMergesAndMoves) {
  // These change no answer, but race with every query.
  const std::jthread other([this](const std::stop_token& stop) {
    Api writer(server_.address());
    for (int step = 0; !stop.stop_requested(); ++step, std::this_thread::sleep_for(5ms))
      writer.Call("PATCH", fmt::format("/v1/merchants/m3/orders/{}", step % 60),
                  fmt::format(R"({{"carrier":"c{}"}})", step));
  });
  const auto rounds = [this] {
    for (int i = 0; i < 60 && !HasFailure(); ++i) WriteAndCheck();
  };
  rounds();
  api().Post("/v1/admin/clusters", R"({"name":"big","tier":"dedicated","shards":2})");
  MoveDriver driver(server_.maps(), server_.shards());
  for (const MigrationRequest& request :
       {MigrationRequest{
            .kind = MoveKind::kMerchant, .subject = "m1", .cluster = "big", .spread = 1},
        MigrationRequest{.kind = MoveKind::kMerchant, .subject = "m0", .cluster = "big"},
        MigrationRequest{.subject = "orders", .before = 1'774'000'000'000},
        MigrationRequest{.kind = MoveKind::kReindex, .subject = "orders", .definition = "{}"}}) {
    for (driver.Start(request); !driver.is_over() && !HasFailure(); driver.Step()) {
      if (const auto map = server_.maps().Current();
          !map->move || map->move->phase != Phase::kFenced)
        WriteAndCheck();
    }
    rounds();
  }
  for (const char* way : {"cache", "view", "scan"}) EXPECT_GT(counts_[way], 200) << way;
}

TEST_F(SqlModelTest, AViewGivesTheDslAndTheListWhatAScanGives) {
  const auto histogram = [this] {
    return fmt::format(
        R"("date_histogram":{{"field":"created_at","calendar_interval":"{}","time_zone":"America/New_York"}})",
        random_.Pick({"day", "week", "month"}));
  };
  std::vector<std::pair<std::string, std::string>> requests = {
      {"/v1/merchants/m1/orders?counts=status&status=paid", ""},
      {"/v1/orders?counts=status&limit=0", ""}};
  for (int i = 0; i < 40; ++i) {
    const char* query = random_.Pick(
        {R"("match_all":{})", R"("terms":{"merchant_id":["m0","m2"]})",
         R"("bool":{"must_not":{"term":{"status":"paid"}}})",
         R"("range":{"created_at":{"gte":"2026-03-08","lte":"2026-11-01","time_zone":"America/New_York"}})",
         R"("bool":{"should":[{"term":{"status":"new"}},{"exists":{"field":"created_at"}}]})"});
    const std::string terms = R"("terms":{"field":"status","size":3})";
    const bool is_time_first = random_.OneIn(2);
    requests.emplace_back(
        "/orders/_search?request_cache=false&filter_path=hits,aggregations",
        fmt::format(
            R"({{"size":{},"query":{{{}}},"sort":"created_at","aggs":{{"all":{{"sum":{{"field":"amount"}}}},"x":{{{},"aggs":{{"y":{{{},"aggs":{{"z":{{"avg":{{"field":"amount"}}}}}}}}}}}}}}}})",
            random_.Below(2), query, is_time_first ? histogram() : terms,
            is_time_first ? terms : histogram()));
  }
  for (int i = 0; i < 100; ++i) Write();
  std::vector<std::string> answers;
  for (const auto& [target, body] : requests) {
    const Answer answer = api().Call("GET", target, body);
    EXPECT_EQ(answer.Header("Ordex-Served-By"), "view") << target << body << answer.body();
    answers.push_back(answer.body());
  }
  for (const char* name : {"a", "b", "c"})
    api().Call("DELETE", std::string("/v1/admin/views/") + name);
  for (size_t i = 0; i < requests.size(); ++i) {
    const Answer answer = api().Call("GET", requests[i].first, requests[i].second);
    EXPECT_EQ(answer.Header("Ordex-Served-By"), "");
    EXPECT_EQ(answer.body(), answers[i]) << requests[i].second;
  }
}

}  // namespace
}  // namespace ordex

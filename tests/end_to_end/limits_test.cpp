#include <zlib.h>

#include <absl/strings/str_replace.h>

#include "tests/support/process.h"
#include "tests/support/test_server.h"

namespace ordex {
namespace {

constexpr int64_t kMebibyte = 1 << 20;

// `count` of `piece`, each with its number in place of #.
std::string Repeat(int64_t count, std::string_view piece, std::string_view between = ",") {
  std::string text;
  for (int64_t i = 0; i < count; ++i)
    text.append(i == 0 ? "" : between)
        .append(absl::StrReplaceAll(std::string(piece), {{"#", std::to_string(i)}}));
  return text;
}

std::string Nest(int64_t depth, std::string_view open, std::string_view inside,
                 std::string_view close) {
  return Repeat(depth, open, "").append(inside).append(Repeat(depth, close, ""));
}

// `text` with spaces before its end, to that size.
std::string Padded(std::string text, int64_t size) {
  return text.insert(text.size() - 1, size - text.size(), ' ');
}

std::string Deflated(std::string_view text) {
  uLongf size = compressBound(text.size());
  std::string packed(size, '\0');
  Require(compress2(reinterpret_cast<Bytef*>(packed.data()), &size,
                    reinterpret_cast<const Bytef*>(text.data()), text.size(), 1) == Z_OK,
          "zlib packs it");
  return packed.substr(0, size);
}

// A real `serve` that dies if it asks for more memory than its cap.
class LimitsTest : public testing::Test {
 protected:
  void SetUp() override { api_.Import(Order("a", "1", 1, R"("amount":1,"status":"paid")")); }
  void TearDown() override {
    EXPECT_EQ(api_.Get("/v1/merchants/a/orders/1").At("status"), "paid") << server_.output();
  }

  // At the limit it works. Just above, and `far` times above, the refusal names the limit.
  void Try(std::string_view what, int64_t limit, const std::function<Answer(int64_t)>& send,
           int64_t far = 100) {
    SCOPED_TRACE(what);
    const Answer allowed = send(limit);
    EXPECT_EQ(allowed.status() / 100, 2) << allowed.body().substr(0, 300);
    for (const int64_t size : {limit + 1, limit * far}) {
      const Answer refused = send(size);
      EXPECT_THAT(refused.status(), testing::AnyOf(400, 413))
          << size << refused.body().substr(0, 300);
      if (size == limit + 1) {
        EXPECT_THAT(absl::StrReplaceAll(refused.body().substr(0, 900), {{",", ""}}),
                    testing::HasSubstr(std::to_string(limit)));
      }
    }
  }

  Answer Store(const std::string& members) {
    return api_.Put("/v1/merchants/a/orders/2", Order("a", "2", 1, members));
  }
  Answer Search(const std::string& members) {
    return api_.Post("/orders/_search", "{" + members + "}");
  }

  // Runs `check` while `count` clients have each sent one of `starts`, and then neither write nor
  // read.
  void WhileConnected(size_t count, const std::vector<std::string>& starts,
                      const std::function<void()>& check) {
    EventLoop loop("test");
    const auto connect = [&]() -> Future<absl::Status> {
      co_await ResumeOn(loop);
      std::vector<std::unique_ptr<Socket>> sockets;
      for (size_t i = 0; i < count; ++i) {
        CO_ASSIGN_OR_RETURN(auto socket, co_await Socket::Connect(loop, address_, nullptr,
                                                                  std::chrono::minutes(1)));
        CO_RETURN_IF_ERROR(co_await socket->Write(starts[i % starts.size()]));
        sockets.push_back(std::move(socket));
      }
      check();
      co_return absl::OkStatus();
    };
    EXPECT_EQ(MessageOf(connect().Get()), "");
  }

  std::string Fresh(std::string_view name) { return fmt::format("/{}{}", name, ++name_count_); }

  TempFolder folder_;
#if defined(__SANITIZE_ADDRESS__) || \
    defined(__SANITIZE_THREAD__)  // A sanitizer reserves terabytes.
  const std::string cap_ = "--data=unlimited";
#else
  const std::string cap_ = fmt::format("--data={}", 2048 * kMebibyte);
#endif
  Process server_{{"prlimit", cap_, ORDEX_BINARY, "serve", "--data", folder_ / "data", "--listen",
                   "127.0.0.1:0"},
                  {std::string("ORDEX_ADMIN_KEY=") + kTestAdminKey,
                   // Otherwise the cap would count addresses that jemalloc has freed.
                   "MALLOC_CONF=retain:false,dirty_decay_ms:0"}};
  const Address address_ = server_.AwaitAddress();
  Api api_{address_};
  int name_count_ = 0;
};

TEST_F(LimitsTest, OfBodies) {
  Try(
      "an order", 8 * kMebibyte,
      [&](int64_t n) {
        return api_.Put("/v1/merchants/a/orders/2", Padded(R"({"created_at":"2026-01-01"})", n));
      },
      10);
  const std::string line = Order("a", "2");
  const auto lines = [&line](int64_t size) { return line + std::string(size - line.size(), '\n'); };
  Try(
      "an import", 100 * kMebibyte, [&](int64_t n) { return api_.Post("/v1/import", lines(n)); },
      2);
  Try(
      "a packed import", 100 * kMebibyte,
      [&](int64_t n) {
        return api_.Call("POST", "/v1/import", Deflated(lines(n)),
                         {{"Content-Encoding", "deflate"}});
      },
      8);
  Try(
      "actions", 500'000,
      [&](int64_t n) {
        return api_.Post("/orders/_bulk?routing=b&filter_path=errors",
                         Repeat(n, R"({"delete":{"_id":"#"}})", "\n") + '\n');
      },
      6);
  Try(
      "values", 1'000'000,
      [&](int64_t n) { return Store(R"("tags":[)" + Repeat(n - 5, "1") + "]"); }, 4);
  EXPECT_EQ(api_.Get("/v1/orders?status=" + std::string(30'000, 'x') +
                     "&channel=" + std::string(30'000, 'x'))
                .status(),
            200);
  EXPECT_THAT(api_.Get("/v1/orders?status=" + std::string(5'000'000, 'x')),
              IsRefused(413, "65536"));
}

TEST_F(LimitsTest, OfDocumentsAndMappings) {
  Try("an id", 512, [&](int64_t n) {
    return api_.Put("/v1/merchants/a/orders/" + std::string(n, 'x'),
                    R"({"created_at":"2026-01-01"})");
  });
  Try("a merchant", 512, [&](int64_t n) {
    return api_.Put("/v1/merchants/" + std::string(n, 'x') + "/orders/1",
                    R"({"created_at":"2026-01-01"})");
  });
  Try("a routing value", 512,
      [&](int64_t n) { return api_.Put("/notes/_doc/1?routing=" + std::string(n, 'x'), "{}"); });
  Try("a keyword", 32'766,
      [&](int64_t n) { return Store(R"("status":")" + std::string(n, 'x') + '"'); });
  Try(
      "levels", 100, [&](int64_t n) { return Store(R"("tags":)" + Nest(n - 1, "[", "", "]")); },
      10'000);
  Try("a field's depth", 20, [&](int64_t n) {
    return api_.Put(Fresh("deep") + "/_doc/1", Nest(n, R"({"a":)", "1", "}"));
  });
  Try("fields", 5000, [&](int64_t n) {
    return api_.Put(Fresh("wide") + "/_doc/1", "{" + Repeat(n, R"("f#":1)") + "}");
  });
  Try(
      "changes of aliases", 1000,
      [&](int64_t n) {
        return api_.Post(
            "/_aliases",
            R"({"actions":[)" + Repeat(n, R"({"add":{"index":"orders","alias":"a#"}})") + "]}");
      },
      20);
}

TEST_F(LimitsTest, OfSearches) {
  Try("clauses", 1024, [&](int64_t n) {
    return Search(R"("query":{"bool":{"should":[)" + Repeat(n, R"({"term":{"status":"#"}})") +
                  "]}}");
  });
  Try("their depth", 30, [&](int64_t n) {
    return Search(R"("query":)" + Nest(n - 1, R"({"bool":{"must":)", R"({"match_all":{}})", "}}"));
  });
  Try(
      "values", 65'536,
      [&](int64_t n) {
        return Search(R"("query":{"terms":{"status":[)" + Repeat(n, R"("#")") + "]}}");
      },
      10);
  Try("a pattern", 1000, [&](int64_t n) {
    return Search(R"("query":{"wildcard":{"status":")" + Repeat(n, "*a", "").substr(0, n) +
                  R"("}})");
  });
  Try("q", 1000, [&](int64_t n) { return api_.Get("/v1/orders?q=" + std::string(n, 'x')); }, 50);
  Try("the window", 10'000,
      [&](int64_t n) { return Search(fmt::format(R"("from":{},"size":1)", n - 1)); });
  Try("sort keys", 16,
      [&](int64_t n) { return Search(R"("sort":[)" + Repeat(n, R"("amount")") + "]"); });
  Try("aggregations", 200, [&](int64_t n) {
    return Search(R"("aggs":{)" + Repeat(n, R"("a#":{"terms":{"field":"status"}})") + "}");
  });
  Try(
      "buckets", 65'535,
      [&](int64_t n) {
        return Search(fmt::format(
            R"("aggs":{{"a":{{"histogram":{{"field":"amount","interval":1,"extended_bounds":{{"min":1,"max":{}}}}}}}}})",
            n));
      },
      100'000);
  Try("a page", 500, [&](int64_t n) { return api_.Get(fmt::format("/v1/orders?limit={}", n)); });
  Try("a page of the feed", 10'000,
      [&](int64_t n) { return api_.Get(fmt::format("/v1/changes?limit={}", n)); });
}

TEST_F(LimitsTest, OfSql) {
  const auto sql = [this](const std::string& query, std::string_view parameter = "") {
    return api_.Post("/v1/sql", fmt::format(R"({{"query":"{}","params":[{}]}})", query, parameter));
  };
  Try("its text", 16'384, [&](int64_t n) { return sql(fmt::format("{:<{}}", "SELECT 1", n)); }, 50);
  Try("columns", 1000, [&](int64_t n) { return sql("SELECT " + Repeat(n, "1")); }, 8);
  Try(
      "depth", 64,
      [&](int64_t n) { return sql("SELECT " + Repeat(n, "amount", "+") + " FROM orders"); }, 30);
  Try("joins", 4, [&](int64_t n) {
    return sql("SELECT 1 FROM orders" + Repeat(n, " JOIN orders o# USING (order_id)", ""));
  });
  const std::string long_text = '"' + std::string(1'000'000, 'x') + '"';
  EXPECT_THAT(sql("SELECT " + Repeat(1000, "$1::text") + " FROM orders", long_text),
              IsRefused(413, "4 MiB"));
}

TEST_F(LimitsTest, OfBatches) {
  Try("gets", 1000, [&](int64_t n) {
    return api_.Post("/v1/batch/get",
                     R"({"orders":[)" + Repeat(n, R"({"merchant_id":"a","order_id":"#"})") + "]}");
  });
  Try("lists", 100, [&](int64_t n) {
    return api_.Post("/v1/batch/search",
                     R"({"searches":[)" + Repeat(n, R"({"merchant_id":"a"})") + "]}");
  });
  Try(
      "_mget", 10'000,
      [&](int64_t n) {
        return api_.Post("/orders/_mget", R"({"ids":[)" + Repeat(n, R"("#")") + "]}");
      },
      50);
  Try("_msearch", 1000,
      [&](int64_t n) { return api_.Post("/orders/_msearch", Repeat(n, "{}\n{}\n", "")); });
  Try("buyers to erase", 1024, [&](int64_t n) {
    return api_.Post("/v1/admin/erase", R"({"buyer":[)" + Repeat(n, R"("#")") + "]}");
  });
}

TEST_F(LimitsTest, OneLargeOrderAskedForManyTimesIsRefusedAndNotHeld) {
  ASSERT_EQ(Store(R"("items":{"title":")" + std::string(7 * kMebibyte, '-') + "\"}").status(), 201);
  const std::string list = R"({"merchant_id":"a"})";
  const std::string key = R"({"merchant_id":"a","order_id":"2"})";
  for (const auto& [target, body] : std::map<std::string, std::string>{
           {"/v1/batch/get", R"({"orders":[)" + Repeat(1000, key) + "]}"},
           {"/v1/batch/search", R"({"searches":[)" + Repeat(100, list) + "]}"},
           {"/orders/_mget", R"({"ids":[)" + Repeat(10'000, R"("2")") + "]}"},
           {"/orders/_msearch", Repeat(1000, "{}\n{}\n", "")},
           {"/orders/_search", R"({"aggs":{)" + Repeat(200, R"("a#":{"top_hits":{}})") + "}}"},
           {"/orders/_bulk?routing=a&_source",
            Repeat(1000, "{\"update\":{\"_id\":\"2\"}}\n{\"doc\":{}}\n", "")},
           {"/v1/sql",
            R"({"query":"SELECT )" + Repeat(100, "items.title") + R"( FROM orders"})"}}) {
    const Answer answer = api_.Post(target, body);
    ASSERT_GT(answer.status(), 0) << target << server_.output();
    EXPECT_LT(answer.body().size(), 300 * kMebibyte) << target;
    EXPECT_TRUE(answer.body().contains("268435456") || answer.body().contains("256 MiB"))
        << target << answer.body().substr(0, 300);
  }
}

TEST_F(LimitsTest, ManyLargeBodiesAtOnceAreShedWhileSmallOnesGoOn) {
  const std::string start = fmt::format(
      "POST /v1/import HTTP/1.1\r\nAuthorization: Bearer {}\r\nContent-Length: {}\r\n\r\n{}",
      kTestAdminKey, 100 * kMebibyte, std::string(20 * kMebibyte, '\n'));
  const std::string large = Order("a", "2") + std::string(90 * kMebibyte, '\n');
  WhileConnected(40, {start}, [&] {
    EXPECT_TRUE(Eventually([&] { return api_.Post("/v1/import", large).status() == 429; }));
    EXPECT_EQ(Store(R"("amount":2)").status() / 100, 2);
  });
  EXPECT_TRUE(Eventually([&] { return api_.Post("/v1/import", large).status() == 200; }));
}

TEST_F(LimitsTest, IdleSlowAndDeafClientsAndAbandonedScrollsHoldUpNobody) {
  api_.Import(Repeat(
      3000, Order("b", "#", 1, R"("items":{"title":")" + std::string(5000, '-') + "\"}"), ""));
  const std::string head = fmt::format(" HTTP/1.1\r\nAuthorization: Bearer {}\r\n", kTestAdminKey);
  const std::vector<std::string> starts = {
      "", "GET /v1/ord", "GET /v1/export" + head + "\r\n",
      fmt::format("POST /v1/import{}Content-Length: {}\r\n\r\n{{", head, 100 * kMebibyte)};
  WhileConnected(800, starts, [this] {
    for (int i = 0; i < 200; ++i)
      EXPECT_EQ(api_.Get("/orders/_search?scroll=1h&size=1").status(), 200);
    EXPECT_EQ(Store(R"("amount":2)").status(), 201);
    EXPECT_EQ(api_.Get("/v1/merchants/b/orders?limit=1").At("total"), "3000");
  });
}

}  // namespace
}  // namespace ordex

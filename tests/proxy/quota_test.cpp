#include <latch>

#include "base/fair_pool.h"
#include "tests/support/process.h"
#include "tests/support/test_server.h"

namespace ordex {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

class QuotaTest : public ServerTest {
 protected:
  // A client that sends a request, and then reads only as much as the test says.
  std::unique_ptr<Socket> Send(const std::string& key, const std::string& target) {
    return OnLoop([&]() -> Future<std::unique_ptr<Socket>> {
      auto connect = Socket::Connect(loop_, server_.address(), nullptr, 1min);
      std::unique_ptr<Socket> socket = *co_await connect;
      const std::string request = fmt::format(
          "GET {} HTTP/1.1\r\nAuthorization: Bearer {}\r\nConnection: close\r\n\r\n", target, key);
      (co_await socket->Write(request)).IgnoreError();
      co_return socket;
    });
  }

  // Up to `most` bytes. The socket is closed afterwards if `closes`.
  std::string Receive(std::unique_ptr<Socket>& socket, size_t most, bool closes) {
    return OnLoop([&]() -> Future<std::string> {
      std::string bytes;
      std::vector<char> buffer(1 << 16);
      while (bytes.size() < most) {
        const absl::StatusOr<size_t> size = co_await socket->Read(buffer);
        if (!size.ok()) break;
        bytes.append(buffer.data(), *size);
      }
      if (closes) socket.reset();
      co_return bytes;
    });
  }

  void ImportMoreThanASocketHolds() {
    std::string orders;
    for (int id = 0; id < 3000; ++id)
      orders += Order("a", std::to_string(id), 1, fmt::format(R"("tags":"{:x<10000}")", id));
    api().Import(orders);
  }

 private:
  template <typename Work>
  auto OnLoop(Work work) -> decltype(work().Get()) {
    const auto run = [&]() -> decltype(work()) {
      co_await ResumeOn(loop_);
      co_return co_await work();
    };
    return run().Get();
  }

  EventLoop loop_{"test-raw"};
};

TEST_F(QuotaTest, ARateLimitRefusesWithRetryAfterAndChangesWithoutARestart) {
  const Answer key = api().Post("/v1/admin/keys", R"({"merchants":["a"],"qps":1})");
  Api client(server_.address(), key.At("key"));
  EXPECT_EQ(client.Get("/v1/orders").status(), 200);
  EXPECT_TRUE(Eventually([&] { return client.Get("/v1/orders").Header("Retry-After") == "1"; }));
  EXPECT_TRUE(Eventually([&] { return client.Get("/v1/orders").status() == 200; }));
  EXPECT_EQ(api().Call("PATCH", "/v1/admin/keys/" + key.At("id"), R"({"qps":0})").At("timeout"),
            "30s");
  for (int i = 0; i < 20; ++i) EXPECT_EQ(client.Get("/v1/orders").status(), 200);
  EXPECT_THAT(*ReadFile(server_.options().data + "/audit.log"),
              AllOf(HasSubstr(R"("client":"127.0.0.1","method":"PATCH","target":"/v1/admin/keys/)"),
                    Not(HasSubstr(key.At("key")))));
}

TEST_F(QuotaTest, AnExportHoldsItsPlaceUntilItsClientGoes) {
  ImportMoreThanASocketHolds();
  const std::string key = api().CreateKey(R"({"merchants":["a"],"concurrency":1})");
  Api client(server_.address(), key);
  std::unique_ptr<Socket> socket = Send(key, "/v1/export");
  Receive(socket, 1, false);
  EXPECT_THAT(client.Get("/v1/orders"), IsRefused(429, "1 requests running"));
  Receive(socket, 0, true);
  EXPECT_TRUE(Eventually([&] { return client.Get("/v1/orders").status() == 200; }));
}

TEST_F(QuotaTest, AnExportIsOfOneSnapshotAndEndsBrokenIfItsKeyIsRevoked) {
  ImportMoreThanASocketHolds();
  const Answer key = api().Post("/v1/admin/keys", R"({"merchants":["a"]})");
  std::unique_ptr<Socket> whole = Send(key.At("key"), "/v1/export");
  std::unique_ptr<Socket> cut = Send(key.At("key"), "/v1/export");
  std::string bytes = Receive(whole, 1, false);
  Receive(cut, 1, false);
  api().Import(Order("a", "new"));
  api().Migrate("/v1/admin/archive", R"({"older_than":"1d","rate":0})");
  bytes += Receive(whole, SIZE_MAX, true);
  EXPECT_EQ(std::ranges::count(bytes, '{'), 3000);
  EXPECT_TRUE(bytes.ends_with("\r\n0\r\n\r\n"));
  api().Call("DELETE", "/v1/admin/keys/" + key.At("id"));
  EXPECT_FALSE(Receive(cut, SIZE_MAX, true).ends_with("\r\n0\r\n\r\n"));
}

TEST_F(QuotaTest, AReadThatOutlastsItsKeysTimeOutIsStopped) {
  std::string orders;
  for (int id = 0; id < 200'000; ++id)
    orders += Order("a", std::to_string(id), 1, fmt::format(R"("tags":"{}")", id));
  api().Import(orders);
  std::string slow = R"({"query":{"bool":{"should":[{"term":{"tags":"1"}})";
  for (int i = 0; i < 1000; ++i) slow += fmt::format(R"(,{{"wildcard":{{"tags":"*{}?1*x"}}}})", i);
  Api client(server_.address(), api().CreateKey(R"({"merchants":["a"],"timeout":"1ms"})"));
  EXPECT_THAT(client.Post("/orders/_search", slow + "]}}}"),
              IsRefused(504, "longer than its key allows"));
}

TEST(FairPoolTest, TenantsTakeTurnsAndALowPriorityIsRefusedFirst) {
  const Tenant flooder{1, Priority::kNormal};
  const Tenant other{2, Priority::kNormal};
  std::string order;
  std::latch started(1);
  std::latch go_on(1);
  {
    FairPool pool("test", 1);
    EXPECT_TRUE(pool.Admit({3, Priority::kLow}).ok());
    pool.QueueOf(flooder).Post([&] {
      started.count_down();
      go_on.wait();
    });
    started.wait();
    for (int i = 0; i < 300; ++i) pool.QueueOf(flooder).Post([&] { order += 'f'; });
    for (int i = 0; i < 2; ++i) pool.QueueOf(other).Post([&] { order += 'o'; });
    EXPECT_EQ(FaultOf(pool.Admit({3, Priority::kLow})), Fault::kOverloaded);
    EXPECT_EQ(FaultOf(pool.Admit(flooder)), Fault::kOverloaded);
    EXPECT_TRUE(pool.Admit(other).ok());
    EXPECT_TRUE(pool.Admit({flooder.id, Priority::kHigh}).ok());
    go_on.count_down();
  }
  EXPECT_EQ(order.substr(0, 6), "fofoff");
}

}  // namespace
}  // namespace ordex

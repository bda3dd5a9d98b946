#include "tests/support/process.h"

#include <sys/stat.h>

#include <atomic>
#include <csignal>
#include <thread>

#include "base/text.h"
#include "tests/support/command_test.h"
#include "tests/support/random.h"

namespace ordex {
namespace {

using testing::HasSubstr;

// The real binary, as a user runs it.
class ProcessTest : public testing::Test {
 protected:
  void Serve() {
    server_ = std::make_unique<Process>(
        ServeCommand(), std::vector{std::string("ORDEX_ADMIN_KEY=") + kTestAdminKey});
    address_ = server_->AwaitAddress();
  }

  [[nodiscard]] std::vector<std::string> ServeCommand() const {
    return {ORDEX_BINARY, "serve", "--data", folder_ / "data", "--listen", "127.0.0.1:0"};
  }

  // The output of a client command, which must end with `exit_code`.
  std::string Run(std::vector<std::string> arguments, int exit_code = 0) {
    return RunCommand(address_, std::move(arguments), exit_code);
  }

  TempFolder folder_;
  std::unique_ptr<Process> server_;
  Address address_;
};

// One writer's orders, each with the last step that was acknowledged for it. Step 0 mod 5 deletes.
class Ledger {
 public:
  explicit Ledger(int writer) : merchant_(fmt::format("m{}", writer)) {}

  void WriteUntilTheServerDies(const Address& address, std::atomic<int>& acknowledged) {
    Api api(address);
    while (true) {
      ++step_;
      const std::string body = fmt::format(
          R"({{"created_at":"2026-01-01","amount":{},"note":"{:x<40000}"}})", step_, "");
      const int status =
          api.Call(step_ % 5 == 0 ? "DELETE" : "PUT", PathOf(step_), step_ % 5 == 0 ? "" : body)
              .status();
      if (status <= 0) return;
      ASSERT_TRUE(status == 200 || status == 201 || (status == 404 && step_ % 5 == 0)) << status;
      amounts_[PathOf(step_)] = AmountAfter(step_);
      ++acknowledged;
    }
  }

  void Check(Api& api) {
    // The write in flight may or may not have happened.
    if (api.Get(PathOf(step_)).At("amount") == AmountAfter(step_))
      amounts_[PathOf(step_)] = AmountAfter(step_);
    size_t live = 0;
    for (const auto& [path, amount] : amounts_) {
      EXPECT_EQ(api.Get(path).At("amount"), amount) << path;
      live += amount.empty() ? 0 : 1;
    }
    EXPECT_EQ(api.Get(fmt::format("/v1/merchants/{}/orders?limit=0", merchant_)).At("total"),
              std::to_string(live));
  }

 private:
  [[nodiscard]] std::string PathOf(int step) const {
    return fmt::format("/v1/merchants/{}/orders/{}", merchant_, step % 151);
  }
  static std::string AmountAfter(int step) { return step % 5 == 0 ? "" : std::to_string(step); }

  std::string merchant_;
  int step_ = 0;
  std::map<std::string, std::string> amounts_;
};

// The orders are large, so that the kills also land in flushes and merges.
TEST_F(ProcessTest, EveryAcknowledgedWriteSurvivesAKillDuringWrites) {
  Random random(1);
  std::vector<Ledger> ledgers = {Ledger(0), Ledger(1), Ledger(2), Ledger(3)};
  Serve();
  for (int kill = 0; kill < 8 && !HasFailure(); ++kill) {
    std::atomic<int> acknowledged = 0;
    std::vector<std::jthread> writers;
    writers.reserve(ledgers.size());
    for (Ledger& ledger : ledgers)
      writers.emplace_back([&] { ledger.WriteUntilTheServerDies(address_, acknowledged); });
    const int64_t wanted = 50 + random.Below(1500);
    EXPECT_TRUE(Eventually([&] { return acknowledged >= wanted; }));
    server_->Signal(SIGKILL);
    EXPECT_EQ(server_->Wait(), 128 + SIGKILL);
    writers.clear();
    Serve();
    Api api(address_);
    for (Ledger& ledger : ledgers) ledger.Check(api);
  }
}

TEST_F(ProcessTest, SigtermFinishesARequestThatIsStillArriving) {
  Serve();
  const std::string body = R"({"created_at":"2026-01-01"})";
  EventLoop loop("test");
  const auto talk = [&]() -> Future<absl::StatusOr<std::string>> {
    co_await ResumeOn(loop);
    CO_ASSIGN_OR_RETURN(const auto socket,
                        co_await Socket::Connect(loop, address_, nullptr, std::chrono::minutes(1)));
    const std::string head = fmt::format(
        "PUT /v1/merchants/a/orders/1 HTTP/1.1\r\nAuthorization: Bearer {}\r\n"
        "Expect: 100-continue\r\nContent-Length: {}\r\n\r\n",
        kTestAdminKey, body.size());
    std::string reply(1000, ' ');
    CO_RETURN_IF_ERROR(co_await socket->Write(head));
    CO_RETURN_IF_ERROR((co_await socket->Read(reply)).status());
    server_->Signal(SIGTERM);
    EXPECT_TRUE(Eventually([&] { return Api(address_).Get("/healthz").status() < 0; }));
    CO_RETURN_IF_ERROR(co_await socket->Write(body));
    CO_RETURN_IF_ERROR((co_await socket->Read(reply)).status());
    co_return reply;
  };
  EXPECT_THAT(talk().Get().value_or("no reply"), HasSubstr("201 Created"));
  EXPECT_EQ(server_->Wait(), 0);
  Serve();
  EXPECT_EQ(Api(address_).Get("/v1/merchants/a/orders/1").status(), 200);
}

TEST_F(ProcessTest, ASecondServerOnTheSameFolderIsRefused) {
  Serve();
  Process second(ServeCommand());
  EXPECT_EQ(second.Wait(), 1);
  EXPECT_THAT(second.output(), HasSubstr("in use by another ordex process"));
  EXPECT_EQ(Api(address_).Get("/healthz").status(), 200);
}

TEST_F(ProcessTest, WithoutAnAdminKeyItMakesOneThatOnlyTheOwnerCanRead) {
  const Process server(ServeCommand(), {"ORDEX_ADMIN_KEY="});
  const Address address = server.AwaitAddress();
  const std::string key(Trim(*ReadFile(folder_ / "data/admin.key")));
  struct stat facts{};
  ASSERT_EQ(stat((folder_ / "data/admin.key").c_str(), &facts), 0);
  EXPECT_EQ(facts.st_mode & 0777, 0600);
  EXPECT_THAT(server.output(), Not(HasSubstr(key)));
  EXPECT_EQ(Api(address, key).Get("/v1/admin/keys").status(), 200);
}

TEST_F(ProcessTest, ImportStoresTheGoodLinesNamesTheBadOnesAndFails) {
  Serve();
  const std::string file = folder_.Write(
      "orders.jsonl",
      R"({"merchant_id":"a","order_id":"1","created_at":"2026-01-01","items":[{"title":"茶壶\u001b[2J"}]}

{"merchant_id":"a","order_id":"2","created_at":"2026-01-02","amount":12.5}
{"merchant_id":"a","order_id":
{"merchant_id":"a","order_id":"4"}
{"merchant_id":"a","order_id":"5","created_at":"2026-01-05","status":"paid"}
)");
  const std::string output = Run({"import", file}, 1);
  EXPECT_THAT(output, HasSubstr("line 3: amount: \"12.5\" has a fraction"));
  EXPECT_THAT(output, HasSubstr("line 4: not valid JSON"));
  EXPECT_THAT(output, HasSubstr("line 5: created_at: every order needs"));
  EXPECT_THAT(output, HasSubstr("Stored 2 orders"));
  EXPECT_THAT(Run({"search", "a"}), AllOf(HasSubstr("2 of 2 orders"), HasSubstr(R"(茶壶\x1b[2J)")));
  EXPECT_THAT(Run({"search", "a", "--status", "paid", "--fields", "order_id", "--json"}),
              HasSubstr(R"({"orders":[{"order_id":"5"}],"total":1,)"));
  EXPECT_THAT(Run({"search", "a", "--limit", "5000"}, 1), HasSubstr("the most allowed is 500"));
  EXPECT_THAT(Run({"import", folder_ / "nowhere"}, 1), HasSubstr("No such file"));
}

TEST_F(ProcessTest, TheSampleOrdersImportWhole) {
  Serve();
  const std::string file = folder_.Write("sample.jsonl", Run({"sample", "--orders", "25000"}));
  EXPECT_THAT(Run({"import", file, "--json"}), HasSubstr(R"({"stored":25000,"rejected":0,)"));
  EXPECT_EQ(Api(address_).Get("/orders/_count").At("count"), "25000");
}

TEST_F(ProcessTest, AKeyWorksFromItsCreationUntilItIsRevokedAndIsStoredNowhere) {
  Serve();
  EXPECT_THAT(Run({"admin", "key", "create"}, 1), HasSubstr("--all-merchants"));
  const Answer made(
      HttpResponse{{{}, Run({"admin", "key", "create", "--merchant", "a", "--json"})}});
  Api client(address_, made.At("key"));
  EXPECT_EQ(client.Get("/v1/merchants/a/orders").status(), 200);
  EXPECT_THAT(Run({"admin", "key", "list"}),
              AllOf(HasSubstr(made.At("id")), Not(HasSubstr(made.At("key")))));
  EXPECT_EQ(Process({"grep", "-rq", made.At("id"), folder_ / "data"}).Wait(), 0);
  EXPECT_EQ(Process({"grep", "-rq", made.At("key"), folder_ / "data"}).Wait(), 1);
  Run({"admin", "key", "revoke", made.At("id")});
  EXPECT_EQ(client.Get("/v1/merchants/a/orders").status(), 401);
}

}  // namespace
}  // namespace ordex

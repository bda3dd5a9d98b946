#include <csignal>
#include <thread>

#include "migration/kafka/kafka_topics.h"
#include "tests/support/command_test.h"
#include "tests/support/mock_kafka.h"
#include "tests/support/shop_tables.h"

namespace ordex {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

std::string Event(std::string_view id, int version, std::string_view set) {
  return fmt::format(R"({{"merchant_id":"m","order_id":"{}","source":"s","version":{},)"
                     "\n"
                     R"("set":{{"created_at":"2026-03-01",{}}}}})",
                     id, version, set);
}

class ConsumeTest : public CommandTest {
 protected:
  ConsumeTest() {
    kafka_.CreateTopic("one", 1);
    kafka_.CreateTopic("many", 3);
  }

  std::vector<std::string> Command(std::vector<std::string> more) {
    kafka_.Flush();
    if (std::ranges::count(more, "--dead-letter-topic") == 0)
      more.insert(more.end(), {"--dead-letters", folder_ / "dead"});
    more.insert(more.begin(), {"consume", "--brokers", kafka_.brokers(), "--topic", "one,many"});
    return more;
  }
  std::string Consume(std::vector<std::string> more = {}, int exit_code = 0) {
    more.emplace_back("--until-end");
    return Run(Command(more), exit_code);
  }
  std::string dead_letters() { return ReadFile(folder_ / "dead").value_or(""); }

  // Loads one order of the merchant m, and gives the arguments for following its table.
  std::vector<std::string> LoadOneOrder() {
    const std::string pipeline =
        folder_.Write("p.toml",
                      "[tables.one]\nfile='o.csv'\nkey='id'\n"
                      "fields={order_id='id',created_at={default='2026-03-01'},merchant_id={"
                      "default='m'},status='status',rating='rating'}");
    Run({"load", pipeline, "--from",
         folder_.Write("o.csv", "id,status,rating\n1,new,1").substr(0, (folder_ / "").size()),
         "--state", folder_ / "state"});
    return {pipeline, "--state", folder_ / "state"};
  }

  MockKafka kafka_;
};

TEST_F(ConsumeTest, EventsAreAppliedOnceAndBadOnesKeptWithTheirCause) {
  for (const std::string& message :
       {Event("1", 2, R"("status":"paid")"), Event("1", 1, R"("status":"new")"),
        Event("1", 2, R"("status":"paid")"), Event("2", 1, R"("amount":"x")"), std::string("\xFF{"),
        std::string()})
    kafka_.Send("one", message);
  EXPECT_THAT(Consume({"--window", "1m"}),
              HasSubstr("Read 6 messages, which made 2 writes and 2 dead letters"));
  EXPECT_EQ(api().Get("/v1/orders").At("orders.status"), "paid");
  EXPECT_THAT(dead_letters(), AllOf(HasSubstr(R"("offset":3,"cause":"amount: )"),
                                    HasSubstr(R"("message_base64":"/3s=")")));

  kafka_.Send("many", Event("3", 1, R"("status":"new")"));
  EXPECT_THAT(Consume(), HasSubstr("Read 1 messages"));
  EXPECT_THAT(Consume({"--group", "other", "--start", "latest"}), HasSubstr("Read 0 messages"));
  EXPECT_THAT(Run({"consume", "--brokers", kafka_.brokers(), "--topic", "one", "--until-end",
                   "--start", "5"}),
              HasSubstr("Read 1 messages"));
  EXPECT_THAT(Consume({"--start", "99"}, 1), HasSubstr("does not have the offset 99"));
  EXPECT_THAT(Consume({"--start", "soon"}, 1), HasSubstr("--start is earliest"));
}

TEST_F(ConsumeTest, NoOffsetIsCommittedBeforeTheNodesHave) {
  const auto consumer = StartCommand(server_.address(), Command({"--window", "50ms"}));
  kafka_.Send("one", Event("1", 1, R"("status":"a")"));
  ASSERT_TRUE(Eventually([this] { return api().Get("/v1/orders").At("total") == "1"; }));
  server_.Stop();
  kafka_.Send("one", Event("2", 1, R"("status":"b")"));
  ASSERT_TRUE(Eventually([&] { return consumer->output().contains("trying again"); }));
  consumer->Signal(SIGKILL);
  consumer->Wait();
  server_.Restart();
  Consume();
  EXPECT_EQ(api().Get("/v1/orders").At("total"), "2");
}

TEST_F(ConsumeTest, ProtobufKeepsIntegersAsNumbersAndBadMessagesCanGoToATopic) {
  const std::string proto = folder_.Write(
      "e.proto", R"(syntax = "proto3"; package shop; import "google/protobuf/timestamp.proto";
    message Fields { google.protobuf.Timestamp created_at = 1; int64 amount = 2; string status = 3; repeated string tags = 4; }
    message Event { string merchant_id = 1; string order_id = 2; string source = 3; int64 version = 4; Fields set = 5; bool delete = 6; })");
  ASSERT_EQ(Process({"protoc", "--include_imports", "--descriptor_set_out", folder_ / "e.pb", "-I",
                     folder_ / "", proto})
                .Wait(),
            0);
  const auto encode = [](char id) {
    return fmt::format(
        "\x0A\x01m\x12\x01{}\x1A\x01s\x2A\x0E\x0A\x06\x08\x80\xA8\xD6\xB9\x07\x10\x7A\x22\x02hi",
        id);
  };
  kafka_.Send("one", encode('1'));
  kafka_.Send("one", std::string("\0\0\0\0\x07\x02\x02", 7) + encode('2'));
  kafka_.Send("one", "\x0A\x7F");
  kafka_.CreateTopic("dead", 1);
  Consume({"--descriptors", folder_ / "e.pb", "--message", "shop.Event", "--dead-letter-topic",
           "dead"});
  EXPECT_THAT(
      OrdersIn(),
      ElementsAre(
          R"({"amount":122,"created_at":"2033-05-18T03:33:20Z","merchant_id":"m","order_id":"1","tags":["hi"]})",
          HasSubstr(R"("order_id":"2")")));

  const auto reader = KafkaReader::Open(
      {{{"bootstrap.servers", kafka_.brokers()}, {"group.id", "test"}}, {"dead"}});
  std::optional<KafkaMessage> letter;
  ASSERT_TRUE(Eventually([&] { return (letter = *(*reader)->Poll(100ms)).has_value(); }));
  EXPECT_THAT(letter.value_or(KafkaMessage()).value,
              HasSubstr("it is not a shop.Event in Protobuf"));
  EXPECT_THAT(Consume({"--descriptors", folder_ / "e.pb", "--message", "Event"}, 1),
              HasSubstr("give the name with its package"));
}

TEST_F(ConsumeTest, ALoadAndThenItsChangesEqualALoadOfTheFinalTablesHoweverOftenItIsKilled) {
  Random random(1);
  ShopTables tables(random, 150);
  const std::string pipeline = tables.Export(folder_);
  Run({"load", pipeline, "--from", folder_ / "", "--state", folder_ / "state"}, 1);
  const std::vector<std::string> arguments = {pipeline,
                                              "--state",
                                              folder_ / "state",
                                              "--window",
                                              "10ms",
                                              "--kafka-config",
                                              folder_.Write("kafka", "fetch.wait.max.ms = 5")};
  const auto change = [&] {
    const auto [key, message] = tables.Change();
    kafka_.Send("many", message, key);
    if (random.OneIn(10)) kafka_.Send("many", message, key);
  };
  const auto latest = [this] { return api().Post("/v1/import/start").At("start"); };
  for (int life = 0; life < 25; ++life) {
    const std::string before = latest();
    const auto consumer = StartCommand(server_.address(), Command(arguments));
    ASSERT_TRUE(Eventually([&] { return change(), latest() != before; })) << consumer->output();
    for (int64_t left = random.Below(150); left > 0; --left, std::this_thread::sleep_for(300us))
      change();
    consumer->Signal(SIGKILL);
    consumer->Wait();
  }
  Consume(arguments);
  EXPECT_EQ(OrdersIn(), tables.Orders());
  Run({"load", tables.Export(folder_), "--from", folder_ / "", "--index", "final"}, 1);
  EXPECT_EQ(OrdersIn(), OrdersIn("final"));
  EXPECT_EQ(dead_letters(), "");
}

TEST_F(ConsumeTest, ARowsChangeLeavesAloneWhatOthersWroteAndWhatTheyDeleted) {
  const std::vector<std::string> arguments = LoadOneOrder();
  const std::string path = "/v1/merchants/m/orders/1";
  api().Call("PATCH", path, R"({"rating":5,"carrier":"fixed"})");
  kafka_.Send("one", R"({"op":"u","after":{"id":1,"status":"paid","rating":1}})");
  Consume(arguments);
  EXPECT_THAT(
      OrdersIn(),
      ElementsAre(HasSubstr(
          R"("fixed","created_at":"2026-03-01T00:00:00Z","merchant_id":"m","order_id":"1","rating":5,"status":"paid")")));
  api().Call("DELETE", path);
  kafka_.Send("one", R"({"op":"u","after":{"id":1,"status":"done","rating":1}})");
  Consume(arguments);
  EXPECT_EQ(api().Get(path).status(), 404);
}

TEST_F(ConsumeTest, WhatTheServerRefusedIsMadeUpForByTheRowsNextChange) {
  const std::vector<std::string> arguments = LoadOneOrder();
  for (const char* rating : {"9999999999", "2"}) {
    for (const int id : {1, 2})
      kafka_.Send("one",
                  fmt::format(R"({{"op":"u","after":{{"id":{},"status":"paid","rating":{}}}}})", id,
                              rating));
    Consume(arguments);
  }
  EXPECT_EQ(api().Get("/v1/orders?status=paid").At("orders.rating"), "2,2");
  kafka_.Send("one", R"({"op":"t"})");
  kafka_.Send("one", R"({"op":"u","after":{"id":1,"status":"paid","stars":1}})");
  kafka_.Send("many", R"({"op":"c","after":{"id":3}})");
  Consume(arguments);
  EXPECT_THAT(dead_letters(), AllOf(HasSubstr("rating: "), HasSubstr("a truncation"),
                                    HasSubstr(R"(the row has no column \"rating\")"),
                                    HasSubstr(R"(the pipeline has no table \"many\")")));
}

TEST_F(ConsumeTest, AnOrderThatItDeletedComesBackWithTheNextLoadThatHasIt) {
  const std::vector<std::string> arguments = LoadOneOrder();
  kafka_.Send("one", R"({"op":"d","before":{"id":1}})");
  Consume(arguments);
  EXPECT_EQ(api().Get("/v1/orders").At("total"), "0");
  LoadOneOrder();
  EXPECT_EQ(api().Get("/v1/orders").At("total"), "1");
}

TEST_F(ConsumeTest, RefusesRowsThatNoLoadOfThisPipelineHasKept) {
  const std::string pipeline = LoadOneOrder()[0];
  EXPECT_THAT(Consume({pipeline, "--state", folder_ / "none"}, 1),
              HasSubstr("fill it with `ordex load --state`"));
  EXPECT_THAT(Consume({pipeline, "--state", folder_ / "state", "--tz", "+01:00"}, 1),
              HasSubstr("was filled under another"));
}

}  // namespace
}  // namespace ordex

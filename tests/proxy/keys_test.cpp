
#include "tests/support/test_server.h"

namespace ordex {
namespace {

using testing::HasSubstr;

class KeysTest : public ServerTest {
 protected:
  KeysTest() {
    api().Import(
        Order("a", "1", 1,
              R"("status":"mine","receiver":{"name":"secret","phone":"1234","city":"X"})") +
        Order("a", "2", 2, R"("receiver.phone":"secret","receiver":[{"address":"secret"}])") +
        Order("b", "1", 1, R"("status":"secret")") + Order("b", "9", 1, R"("status":"secret")"));
  }

  Api ClientOfA(std::string_view scopes) {
    return Api(server_.address(),
               api().CreateKey(fmt::format(R"({{"merchants":["a"],"scopes":[{}]}})", scopes)));
  }
};

TEST_F(KeysTest, TheKeyMayComeAsBasicOrInElasticsApiKeyForm) {
  Api client(server_.address(), "");
  const std::string encoded = "aWQ6YWRtaW4ta2V5LW9mLXRoZS10ZXN0cw==";  // id:admin-key-of-the-tests
  for (const std::string& header :
       {"Basic " + encoded, "ApiKey " + encoded, std::string("apikey ") + kTestAdminKey}) {
    EXPECT_EQ(client.Call("GET", "/", "", {{"Authorization", header}}).status(), 200) << header;
  }
}

TEST_F(KeysTest, NoReadShowsAnotherMerchantsOrdersOrPersonalFields) {
  Api client = ClientOfA("");
  for (const char* target :
       {"/v1/orders?counts=status", "/v1/merchants/a/orders?fields=receiver,receiver.name,*",
        "/v1/merchants/a/orders/1", "/v1/merchants/a/orders/2", "/orders/_search", "/orders/_doc/1",
        "/orders/_doc/2?_source=receiver.*"}) {
    const Answer answer = client.Get(target);
    EXPECT_EQ(answer.status(), 200) << target;
    EXPECT_THAT(answer.body(), Not(HasSubstr("secret"))) << target;
  }
  EXPECT_EQ(client.Get("/v1/merchants/a/orders/1").At("receiver"), R"({"city":"X"})");
  EXPECT_EQ(client.Get("/orders/_doc/9").status(), 404);
  EXPECT_EQ(client.Get("/orders/_count").At("count"), "2");
  const Answer sly =
      client.Post("/orders/_search",
                  R"({"query":{"bool":{"should":[{"term":{"merchant_id":"b"}},{"match_all":{}}]}},
                                                        "aggs":{"m":{"terms":{"field":"merchant_id"}}}})");
  EXPECT_EQ(sly.At("aggregations.m.buckets.key"), "a");
  EXPECT_EQ(client.Post("/orders/_count", R"({"query":{"term":{"merchant_id":"b"}}})").At("count"),
            "0");
  for (const char* target : {"/v1/merchants/b/orders", "/v1/merchants/b/orders/9",
                             "/orders/_search?routing=a,b", "/orders/_doc/9?routing=b"}) {
    EXPECT_THAT(client.Get(target), IsRefused(403, "not for the merchant")) << target;
  }
}

TEST_F(KeysTest, PersonalFieldsCannotBeSearchedSortedOrGroupedWithoutTheScope) {
  Api client = ClientOfA("");
  for (const char* filter :
       {"phone=1234", "phone_suffix=34", "receiver_name=x", "missing=receiver.address"}) {
    EXPECT_THAT(client.Get(std::string("/v1/merchants/a/orders?") + filter),
                IsRefused(403, "personal"));
  }
  for (const char* body :
       {R"({"query":{"prefix":{"receiver.name":"s"}}})", R"({"sort":"receiver.phone"})",
        R"({"aggs":{"x":{"terms":{"field":"receiver.name"}}}})"}) {
    EXPECT_THAT(client.Post("/orders/_search", body), IsRefused(403, "personal"));
  }
  EXPECT_EQ(client.Post("/orders/_search", R"({"query":{"exists":{"field":"receiver"}}})")
                .At("hits.hits._id"),
            "1");
  EXPECT_EQ(ClientOfA(R"("personal")")
                .Get("/v1/merchants/a/orders?phone=1234")
                .At("orders.receiver.name"),
            "secret");
}

TEST_F(KeysTest, PersonalFieldsSurviveTheWritesOfAKeyThatCannotSeeThem) {
  Api client = ClientOfA(R"("read","write")");
  const std::string path = "/v1/merchants/a/orders/1";
  EXPECT_THAT(client.Put(path, client.Get(path).body()).body(), Not(HasSubstr("secret")));
  EXPECT_EQ(client.Call("PATCH", path, R"({"receiver":null})").status(), 200);
  EXPECT_EQ(client.Put("/orders/_doc/1", Order("a", "1")).status(), 200);
  EXPECT_EQ(api().Get("/v1/merchants/a/orders?phone=1234").At("orders.receiver"),
            R"({"name":"secret","phone":"1234"})");
  EXPECT_EQ(client.Call("PATCH", path, R"({"receiver":{"name":""}})").status(), 200);
  EXPECT_EQ(api().Get(path).At("receiver.name"), "secret");
  // A "noop" would confirm the guess.
  EXPECT_EQ(
      client.Post("/orders/_update/1", R"({"doc":{"receiver":{"phone":"1234"}}})").At("result"),
      "updated");
}

TEST_F(KeysTest, HiddenFieldsInsideAListAreNeverGivenToAnotherElement) {
  Api client = ClientOfA(R"("read","write")");
  const std::string path = "/v1/merchants/a/orders/3";
  api().Import(
      Order("a", "3", 1, R"("receiver":[{"name":"A","city":"x"},{"name":"B","city":"y"}])"));
  EXPECT_EQ(client.Put(path, client.Get(path).body()).status(), 200);
  EXPECT_THAT(client.Call("PATCH", path, R"({"receiver":[{"city":"y"}]})"),
              IsRefused(403, "receiver"));
  EXPECT_EQ(api().Get(path).At("receiver.name"), "A,B");
}

TEST_F(KeysTest, PersonalFieldsMayBeNamedInOneString) {
  api().Put("/sales", R"({"settings":{"personal_fields":"email, tel"},"mappings":{"properties":
      {"merchant_id":{"type":"keyword"},"created_at":{"type":"date"}}}})");
  api().Put("/sales/_doc/1", R"({"merchant_id":"a","email":"e","tel":"t"})");
  Api client = ClientOfA("");
  EXPECT_EQ(client.Get("/sales/_doc/1").At("_source"), R"({"merchant_id":"a"})");
  EXPECT_THAT(client.Get("/sales/_mapping").body(), Not(HasSubstr("email")));
}

TEST_F(KeysTest, NoWriteReachesAnotherMerchant) {
  Api client = ClientOfA(R"("write")");
  const Answer bulk = client.Post("/orders/_bulk", R"({"index":{"_id":"9"}})"
                                                   "\n" +
                                                       Order("b", "9") +
                                                       R"({"index":{"_id":"9","routing":"a"}})"
                                                       "\n" +
                                                       Order("b", "9") +
                                                       R"({"index":{"_id":"9","routing":"b"}})"
                                                       "\n" +
                                                       Order("a", "9") +
                                                       R"({"delete":{"_id":"9"}})"
                                                       "\n");
  EXPECT_EQ(bulk.At("items.index.status"), "403,400,403");
  EXPECT_EQ(bulk.At("items.delete.status"), "404");
  EXPECT_EQ(client.Post("/v1/import", Order("b", "9")).At("rejected.status"), "403");
  EXPECT_EQ(client.Call("DELETE", "/v1/merchants/b/orders/9").status(), 403);
  EXPECT_EQ(api().Get("/v1/merchants/b/orders/9").At("status"), "secret");
  EXPECT_EQ(client.Call("PATCH", "/v1/merchants/a/orders/1", "{}").body(),
            R"({"merchant_id":"a","order_id":"1"})");
}

TEST_F(KeysTest, OnlyTheAdminExtendsAMappingOrReachesAPlainIndex) {
  Api client = ClientOfA(R"("read","write")");
  EXPECT_EQ(client.Call("PATCH", "/v1/merchants/a/orders/1", R"({"extra":"words"})").At("extra"),
            "words");
  EXPECT_THAT(api().Get("/orders/_mapping").body(), Not(HasSubstr("extra")));
  // Once the field is a number, the order that has words in it can still be changed.
  api().Import(Order("b", "3", 1, R"("extra":5)"));
  EXPECT_EQ(client.Call("PATCH", "/v1/merchants/a/orders/1", R"({"status":"paid"})").At("extra"),
            "words");

  EXPECT_EQ(client.Put("/notes/_doc/1", "{}").status(), 403);
  EXPECT_EQ(api().Put("/notes/_doc/1", "{}").status(), 201);
  EXPECT_EQ(client.Get("/notes/_doc/1").status(), 403);
}

}  // namespace
}  // namespace ordex

#include "tests/fuzz/targets.h"

#include <absl/strings/ascii.h>

#include "base/crypto.h"
#include "base/date_format.h"
#include "base/hash.h"
#include "base/json_writer.h"
#include "base/text.h"
#include "cluster/rpc/wire_search.h"
#include "tests/support/test_server.h"

namespace ordex {
namespace {

// Is in another merchant's orders, and in the personal fields of the key's own.
constexpr std::string_view kSecret = "zelophehad";

class Shop {
 public:
  Shop() {
    Api& admin = server_.api();
    admin.Import(Order("b", "1", 1, fmt::format(R"("status":"{}")", kSecret)));
    admin.Put("/orders/_mapping",
              R"({"properties":{"parts":{"type":"nested"},"weight":{"type":"double"}}})");
    for (int id = 1; id <= 80; ++id) {
      admin.Import(Order(
          "a", std::to_string(id), 1 + (id % 28),
          fmt::format(
              R"("status":"{0}","amount":{1},"weight":{2}.5,"tags":["x","t{2}"],"gift":{3},"receiver":{{"name":"{4}","city":"c{2}"}},)"
              R"("items":[{{"title":"green tea 绿茶 {2}","price":{2},"quantity":2,"sku_id":"s{2}"}}],"parts":[{{"n":{2}}},{{"n":1}}])",
              id % 3 == 0 ? "paid" : "done", id == 80 ? INT64_MAX : (100 * id) - 300, id % 7,
              id % 2 == 0, kSecret)));
      if (id == 70) admin.Post("/_flush");
    }
    clerk_.emplace(
        server_.address(),
        admin.CreateKey(R"({"merchants":["a"],"scopes":["read","write"],"timeout":"2s"})"));
  }

  std::string Send(const std::string& target, std::string_view body = "") {
    const Answer answer = clerk_->Call(body.empty() ? "GET" : "POST", target, std::string(body));
    const bool leaks =
        answer.body().contains(kSecret) &&
        !absl::AsciiStrToLower(target + std::string(body)).contains(kSecret.substr(0, 5));
    if (answer.status() > 0 && answer.status() != 500 && !leaks) return "";
    return fmt::format("{} {}", answer.status(), answer.body());
  }

  // What a real token of the feed starts with, so that made-up ones get past their checks.
  std::string TokenScope() {
    const std::string token = *DecodeBase64Url(clerk_->Get("/v1/changes?limit=1").At("next"));
    return token.substr(0, token.find('.', 2) + 1);
  }

 private:
  TestServer server_{{}, 2};
  std::optional<Api> clerk_;
};

std::string FuzzTokens(Shop& shop, std::string_view input) {
  static const std::string scope = shop.TokenScope();
  const std::string token = EncodeBase64Url(input);
  const std::string feed = fmt::format("{}{}.", scope, input);
  return shop.Send("/v1/orders?cursor=" + token) + shop.Send("/_search/scroll?scroll_id=" + token) +
         shop.Send("/v1/changes?after=" +
                   EncodeBase64Url(feed + std::to_string(StableHash(feed) >> 24)));
}

// A format, a zone and a date, with tabs between.
std::string FuzzDates(std::string_view input) {
  std::vector<std::string_view> parts = Split(input, '\t');
  parts.resize(3);
  const DateFormat format = DateFormat::Compile(parts[0]).value_or(DateFormat());
  const absl::TimeZone zone = ParseTimeZone(parts[1]).value_or(absl::UTCTimeZone());
  for (const bool round_up : {false, true}) {
    const absl::StatusOr<int64_t> millis = format.Evaluate(parts[2], zone, round_up, 0);
    if (millis.ok() && format.Print(*millis, zone).size() > 1000 * input.size())
      return "it prints far more than it read";
  }
  const std::optional<Timestamp> time = ParseTimestamp(parts[2]);
  if (!time || !FormatTimestamp(time->millis).starts_with('2')) return "";
  return ParseTimestamp(FormatTimestamp(time->millis)).value_or(Timestamp()).millis == time->millis
             ? ""
             : "it is printed as another time";
}

// What has been decoded once must survive another trip unchanged.
std::string FuzzRpc(const std::string& input) {
  if (const auto write = ParseWire<wire::WriteRequest>(input); write.ok())
    static_cast<void>(FromWire(*write));
  const auto message = ParseWire<wire::SearchRequest>(input);
  if (!message.ok() || message->has_report()) return "";  // A report's plan is taken on trust.
  const absl::StatusOr<SearchRequest> request = FromWire(*message);
  if (!request.ok()) return "";
  std::array<wire::SearchRequest, 2> trips;
  ToWire(*request, trips[0]);
  const absl::StatusOr<SearchRequest> again = FromWire(trips[0]);
  if (again.ok()) ToWire(*again, trips[1]);
  return trips[0].SerializeAsString() == trips[1].SerializeAsString() ? ""
                                                                      : "it changes on the wire";
}

}  // namespace

std::string Fuzz(std::string_view target, std::string_view input) {
  if (target == "dates") return FuzzDates(input);
  if (target == "rpc") return FuzzRpc(std::string(input));
  static Shop shop;
  if (target == "tokens") return FuzzTokens(shop, input);
  if (target == "dsl") return shop.Send("/orders/_search", input);
  if (target == "query_string") return shop.Send("/orders/_search?q=" + PercentEncode(input));
  if (target == "list") {
    std::string query;
    for (const char c : input)
      query += absl::ascii_isgraph(c) ? std::string(1, c) : PercentEncode({&c, 1});
    return shop.Send("/v1/orders?" + query);
  }
  if (target == "sql") {
    std::string body;
    JsonWriter(body).BeginObject().Key("query").String(input).EndObject();
    return shop.Send("/v1/sql", body);
  }
  Require(target == "writes", "the target is one of kFuzzTargets");
  return shop.Send("/v1/events", input) + shop.Send("/v1/import?mode=patch", input) +
         shop.Send("/orders/_update/1?_source", input) +
         shop.Send("/v1/orders?limit=2&sort=-updated_at");
}

}  // namespace ordex

#include <cmath>
#include <set>

#include "base/text.h"
#include "tests/peer/peer_test.h"

namespace ordex {
namespace {

// Times, the layout of shards and the types of tokens are each server's own.
bool IsCompared(const Json& member) {
  static const std::set<std::string_view> kOwn = {"took",       "_shards",       "terminated_early",
                                                  "_seq_no",    "_primary_term", "type",
                                                  "_scroll_id", "pit_id"};
  return !kOwn.contains(member.key) && !(member.key == "meta" && member.size == 0);
}

// Empty if there is none. Numbers with fractions need only be close, as sums differ with their
// order.
std::string DifferenceOf(const Json& theirs, const Json& ours, const std::string& path) {
  const auto describe = [&] {
    return fmt::format("{}: the peer has {:.200} and ordex {:.200}", path, theirs.raw, ours.raw);
  };
  if (theirs.type != ours.type || (theirs.is_array() && theirs.size != ours.size))
    return describe();
  if (theirs.type == JsonType::kNumber &&
      theirs.text.find_first_of(".E") != std::string_view::npos) {
    const double number = ParseNumber<double>(theirs.text).value_or(NAN);
    return std::abs(number - ParseNumber<double>(ours.text).value_or(NAN)) <=
                   1e-4 * std::max(std::abs(number), 1e-3)
               ? ""
               : describe();
  }
  if (theirs.text != ours.text) return describe();
  for (const Json& member : ours) {
    if (ours.is_object() && IsCompared(member) && theirs.Find(member.key) == nullptr)
      return fmt::format("{}: only ordex has {}", path, member.key);
  }
  auto next = ours.begin();
  for (const Json& inside : theirs) {
    if (!IsCompared(inside)) continue;
    if (theirs.is_object() && ours.Find(inside.key) == nullptr)
      return fmt::format("{}: only the peer has {}", path, inside.key);
    std::string difference = DifferenceOf(inside, theirs.is_object() ? ours[inside.key] : *next,
                                          fmt::format("{}.{}", path, inside.key));
    if (!difference.empty()) return difference;
    if (theirs.is_array()) ++next;
  }
  return "";
}

std::string DifferenceOf(const Answer& theirs, const Answer& ours) {
  if (theirs.status() != ours.status())
    return fmt::format("the peer says {:.300} and ordex {:.300}", theirs.body(), ours.body());
  return theirs["error"].is_null() ? DifferenceOf(theirs.root(), ours.root(), "") : "";
}

class PeerDifferentialTest : public PeerTest {
 protected:
  void Fill() {
    constexpr int kDocuments = 300;
    std::string bulk;
    for (int i = 0; i < kDocuments; ++i)
      bulk += Document("plain", i) + Document(i % 2 == 0 ? "half-1" : "half-2", i);
    for (Api* server : {&peer(), &api()}) {
      Create(*server, "plain", 1);
      Create(*server, "half-1", 1, R"(,"aliases":{"halves":{}})");
      Create(*server, "half-2", 2, R"(,"aliases":{"halves":{}})");
      Create(*server, "shop", 3, "",
             R"(,"merchant_id":{"type":"keyword"},"created_at":{"type":"date"})");
      Load(*server, bulk);
    }
  }
};

TEST_F(PeerDifferentialTest, TenThousandRequestsGetTheSameAnswers) {
  constexpr int kRequests = 10'000;
  ASSERT_NO_FATAL_FAILURE(Fill());
  int differing = 0;
  int refused = 0;
  for (int i = 0; i < kRequests; ++i) {
    const std::string request = grammar_.Expand("<request> ");
    const std::vector<std::string_view> words = Split(request, ' ');
    const auto send = [&](Api& server) {
      return server.Call(std::string(words[0]), std::string(words[1]),
                         std::string(Trim(request.substr(words[0].size() + words[1].size() + 2))));
    };
    const Answer theirs = send(peer());
    refused += theirs.status() == 400 ? 1 : 0;
    const std::string difference = DifferenceOf(theirs, send(api()));
    if (!difference.empty() && ++differing <= 200) ADD_FAILURE() << difference << "\n" << request;
  }
  fmt::print("{} of {} differ; the peer refused {}\n", differing, kRequests, refused);
  EXPECT_EQ(differing, 0);
  EXPECT_LT(refused, kRequests / 100);
}

TEST_F(PeerDifferentialTest, ScrollsAndPointsInTimeGiveTheSamePagesWhileDocumentsChange) {
  ASSERT_NO_FATAL_FAILURE(Fill());
  for (int round = 0; round < 30; ++round) {
    const std::string members =
        grammar_.Expand(R"("query":<shallow>,"size":<20..60>,"sort":[<sort>])");
    const std::string change =
        Document(round % 2 == 0 ? "half-1" : "half-2", 2 * round + round % 2) +
        Document("half-1", 1000 + round);
    std::vector<Answer> pages;
    for (Api* server : {&peer(), &api()}) {
      const std::string pit =
          server->Post("/halves/_search/point_in_time?keep_alive=1m").At("pit_id");
      const std::string scroll =
          pages.emplace_back(server->Post("/halves/_search?scroll=1m", '{' + members + '}'))
              .At("_scroll_id");
      Load(*server, change);
      // After the first page the peer may count only what is left.
      for (int page = 0; page < 3; ++page)
        pages.push_back(server->Post("/_search/scroll?filter_path=-hits.total",
                                     fmt::format(R"({{"scroll":"1m","scroll_id":"{}"}})", scroll)));
      pages.push_back(
          server->Post("/_search", fmt::format(R"({{{},"pit":{{"id":"{}"}}}})", members, pit)));
      pages.push_back(server->Call("DELETE", "/_search/point_in_time?filter_path=pits.successful",
                                   fmt::format(R"({{"pit_id":["{}"]}})", pit)));
      server->Call("DELETE", "/_search/scroll/" + scroll);
    }
    for (size_t i = 0; i < pages.size() / 2; ++i) {
      ASSERT_EQ(pages[i].status(), 200) << pages[i].body();
      EXPECT_EQ(DifferenceOf(pages[i], pages[i + (pages.size() / 2)]), "") << i << members;
    }
  }
}

}  // namespace
}  // namespace ordex

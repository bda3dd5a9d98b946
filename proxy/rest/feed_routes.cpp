#include <array>
#include <deque>

#include "base/gather.h"
#include "base/json_read.h"
#include "cluster/routing.h"
#include "proxy/rest/feed_token.h"
#include "proxy/rest/rest_routes.h"

namespace ordex {
namespace {

constexpr int64_t kDefaultLimit = 100;
constexpr int64_t kMaxLimit = 10'000;
constexpr size_t kMaxReplyBytes = size_t{16} << 20;
constexpr size_t kShardsAtOnce = 32;

// Shares the limit out among the shards, in rounds, until it is used up or none has more. Returns
// whether some may have. One plan covers all rounds, so no order is seen on two shards.
Future<absl::StatusOr<bool>> Collect(const Call& call, const IndexView& index,
                                     const Merchants& merchants, size_t limit, FeedToken& token,
                                     std::vector<StoredOrder>& changes) {
  const std::vector<ShardId> shards =
      ShardsToSearch(call.map, merchants, index.entry().archived_before.has_value());
  std::erase_if(token.positions, [&](const auto& entry) {
    return !std::ranges::binary_search(shards, entry.first);
  });
  std::deque<ShardId> pending(shards.begin(), shards.end());
  std::ranges::rotate(pending,
                      pending.begin() + static_cast<ptrdiff_t>(token.turn % shards.size()));
  for (size_t bytes = 0; !pending.empty() && changes.size() < limit && bytes < kMaxReplyBytes;) {
    const size_t left = limit - changes.size();
    std::vector<ChangesRequest> requests(std::min({pending.size(), left, kShardsAtOnce}));
    std::vector<Future<absl::StatusOr<ChangesPage>>> calls;
    for (size_t i = 0; i < requests.size(); ++i) {
      requests[i] = {merchants, token.positions[pending[i]],
                     static_cast<uint32_t>(left / requests.size())};
      calls.push_back(call.services.shards.ReadChanges(index.TargetOn(pending[i]), requests[i]));
    }
    auto gathered = Gather(std::move(calls));
    CO_ASSIGN_OR_RETURN(std::vector<ChangesPage> pages, co_await gathered);
    for (ChangesPage& page : pages) {
      token.positions[pending.front()] = page.next;
      if (page.has_more) pending.push_back(pending.front());
      pending.pop_front();
      for (StoredOrder& change : page.changes)
        bytes += changes.emplace_back(std::move(change)).source.size();
    }
  }
  if (!pending.empty()) token.turn = (token.turn + 1) % shards.size();
  co_return !pending.empty();
}

Reply ListChanges(const Call& call) {
  CO_ASSIGN_OR_RETURN(const Merchants merchants, MerchantsOf(call));
  CO_ASSIGN_OR_RETURN(const IndexView index, IndexView::OpenOrders(call.map, call.caller));
  int64_t limit = kDefaultLimit;
  if (const std::string* text = call.target.Find("limit")) {
    CO_ASSIGN_OR_RETURN(limit, ParseInteger("limit", *text, 1, kMaxLimit));
  }
  absl::StatusOr<FeedToken> token = FeedToken();
  if (!call.Parameter("after").empty())
    token = DecodeToken(call.Parameter("after"), index, merchants);
  CO_RETURN_IF_ERROR(AboutField("after", token.status()));
  std::vector<StoredOrder> changes;
  bool has_more = false;
  if (index.exists()) {
    CO_ASSIGN_OR_RETURN(has_more, co_await Collect(call, index, merchants, limit, *token, changes));
  }
  if (std::cmp_greater(changes.size(), kDefaultLimit)) co_await ResumeOn(call.services.workers);

  const JsonFilter filter = index.SourceFilter();
  std::string body;
  JsonWriter out(body);
  out.BeginObject().Key("changes").BeginArray();
  for (const StoredOrder& change : changes) {
    const bool is_deleted = change.presence != Presence::kOrder;
    out.BeginObject().Key("merchant_id").String(change.merchant).Key("order_id").String(change.id);
    out.Key("deleted").Boolean(is_deleted).Key("order");
    WriteSource(is_deleted ? "null" : std::string_view(change.source),
                is_deleted ? JsonFilter() : filter, out);
    out.EndObject();
  }
  out.EndArray()
      .Key("next")
      .String(EncodeToken(*token, index, merchants))
      .Key("more")
      .Boolean(has_more)
      .EndObject();
  co_return JsonResponse(std::move(body));
}

constexpr std::array kRoutes = {
    Route{"GET", "/v1/merchants/{}/changes", Access::kRead, ListChanges, "after limit"},
    Route{"GET", "/v1/changes", Access::kRead, ListChanges, "after limit"},
};

}  // namespace

std::span<const Route> FeedRoutes() { return kRoutes; }

}  // namespace ordex

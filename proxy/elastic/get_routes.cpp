#include <array>

#include "base/json_read.h"
#include "proxy/elastic/elastic_routes.h"
#include "proxy/elastic/many_entries.h"
#include "proxy/elastic/source_option.h"
#include "proxy/errors.h"
#include "proxy/order_lookup.h"

namespace ordex {
namespace {

constexpr size_t kMaxDocuments = 10'000;
constexpr size_t kDocumentsAtATime = 64;

struct Wanted {
  std::string_view index;
  std::string_view id;
  std::string_view routing;
  const Json& source_option;
};

struct Found {
  std::optional<StoredOrder> order;
  std::optional<JsonFilter> source;
};

Future<absl::StatusOr<Found>> Find(const Call& call, Wanted wanted) {
  CO_ASSIGN_OR_RETURN(const IndexView index, IndexView::Open(call.map, wanted.index, call.caller));
  Found found;
  CO_ASSIGN_OR_RETURN(found.source, ReadSourceOption(index, wanted.source_option, call.target));
  auto lookup = GetOrder(call.services, index, std::string(wanted.routing), std::string(wanted.id));
  CO_ASSIGN_OR_RETURN(found.order, co_await lookup);
  co_return found;
}

void WriteDocument(const Wanted& wanted, const absl::StatusOr<Found>& found, JsonWriter& out) {
  out.BeginObject().Key("_index").String(wanted.index).Key("_id").String(wanted.id);
  if (!found.ok()) {
    WriteElasticCause(found.status(), out.Key("error").BeginObject());
    out.EndObject().EndObject();
    return;
  }
  const auto& [order, source] = *found;
  if (order) {
    out.Key("_version").Integer(order->stamp.version).Key("_seq_no").Integer(order->stamp.seq);
    out.Key("_primary_term").Integer(order->stamp.term);
    if (!order->merchant.empty()) out.Key("_routing").String(order->merchant);
  }
  out.Key("found").Boolean(order.has_value());
  if (order && source) WriteSource(order->source, *source, out.Key("_source"));
  out.EndObject();
}

Reply GetOne(const Call& call) {
  const Json no_option;
  const Wanted wanted{call.path[0], call.path[1], call.Parameter("routing"), no_option};
  const absl::StatusOr<Found> found = co_await Find(call, wanted);
  CO_RETURN_IF_ERROR(found.status());
  std::string body;
  JsonWriter out(body);
  if (call.target.segments[1] == "_doc") {
    WriteDocument(wanted, found, out);
  } else if (!found->source) {
    co_return BadArgument("[_source] cannot be false here");
  } else if (!found->order) {
    co_return Error(Fault::kNoDocument, "there is no document {}", Quoted(wanted.id));
  } else {
    WriteSource(found->order->source, *found->source, out);
  }
  co_return JsonResponse(std::move(body), found->order ? 200 : 404);
}

absl::StatusOr<Wanted> ReadEntry(const Call& call, const Json& entry, bool is_id) {
  if (!is_id)
    RETURN_IF_ERROR(ExpectMembers(entry, "docs", {"_index", "_id", "routing", "_source"}));
  ASSIGN_OR_RETURN(const std::string_view index,
                   ReadText(entry["_index"], call.path.empty() ? "" : call.path[0]));
  ASSIGN_OR_RETURN(const std::string_view id, ReadText(is_id ? entry : entry["_id"]));
  ASSIGN_OR_RETURN(const std::string_view routing,
                   ReadText(entry["routing"], call.Parameter("routing")));
  if (index.empty() || id.empty())
    return BadArgument("the {} is missing in {}", index.empty() ? "index" : "id",
                       Quoted(entry.raw));
  return Wanted{index, id, routing, entry["_source"]};
}

absl::StatusOr<std::vector<Wanted>> ReadEntries(const Call& call, const Json& body) {
  RETURN_IF_ERROR(ExpectMembers(body, "_mget", {"docs", "ids"}));
  std::vector<Wanted> all;
  for (const Json& list : body) {
    if (!list.is_array() || all.size() + list.size > kMaxDocuments)
      return BadArgument("[{}] must be a list of at most {} documents", list.key, kMaxDocuments);
    for (const Json& entry : list) {
      ASSIGN_OR_RETURN(const Wanted wanted, ReadEntry(call, entry, list.key == "ids"));
      all.push_back(wanted);
    }
  }
  if (all.empty()) return BadArgument("there are no documents to get");
  return all;
}

Future<absl::Status> WriteSome(const Call& call, std::span<const Wanted> some, JsonWriter& out) {
  std::vector<Future<absl::StatusOr<Found>>> lookups;
  lookups.reserve(some.size());
  for (const Wanted& wanted : some) lookups.push_back(Find(call, wanted));
  absl::Status ending;
  for (size_t i = 0; i < some.size(); ++i) {
    Future<absl::StatusOr<Found>>& lookup = lookups[i];
    const absl::StatusOr<Found> found = co_await lookup;
    if (EndsWholeRequest(found.status())) ending = found.status();
    WriteDocument(some[i], found, out);
  }
  co_return ending;
}

Reply GetMany(const Call& call) {
  JsonDocument json;
  CO_ASSIGN_OR_RETURN(const Json* request, call.ParseBody(json));
  CO_ASSIGN_OR_RETURN(const std::vector<Wanted> all, ReadEntries(call, *request));
  for (size_t i = 0; i < all.size(); ++i) {
    if (i == 0 || all[i].index != all[i - 1].index)
      CO_RETURN_IF_ERROR(co_await LookForNamedIndex(call, all[i].index));
  }
  std::string body;
  JsonWriter out(body);
  out.BeginObject().Key("docs").BeginArray();
  for (size_t first = 0; first < all.size(); first += kDocumentsAtATime) {
    if (first > 0) co_await ResumeOn(call.services.workers);
    auto write = WriteSome(
        call, std::span(all).subspan(first, std::min(kDocumentsAtATime, all.size() - first)), out);
    CO_RETURN_IF_ERROR(co_await write);
    CO_RETURN_IF_ERROR(CheckReplySize(body));
  }
  out.EndArray().EndObject();
  co_return JsonResponse(std::move(body));
}

// Every write is searchable at once, so refresh and realtime ask for what always holds.
constexpr std::string_view kParameters =
    "routing refresh realtime preference _source _source_includes _source_excludes";
constexpr std::array kRoutes = {
    Route{"GET", "/{}/_doc/{}", Access::kRead, GetOne, kParameters},
    Route{"GET", "/{}/_source/{}", Access::kRead, GetOne, kParameters},
    Route{"GET POST", "/_mget", Access::kRead, GetMany, kParameters},
    Route{"GET POST", "/{}/_mget", Access::kRead, GetMany, kParameters},
};

}  // namespace

std::span<const Route> GetRoutes() { return kRoutes; }

}  // namespace ordex

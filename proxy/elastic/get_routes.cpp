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
constexpr size_t kDocumentsAtATime = 256;

struct Wanted {
  std::string_view index;
  std::string_view id;
  std::string_view routing;
  const Json& source_option;
};

struct Found {
  std::string_view index;  // Not the alias.
  std::shared_ptr<StoredOrder> order;
  std::optional<JsonFilter> source;
};

// Of one index. Those whose shards are known take one call to each of them.
Future<absl::StatusOr<std::vector<absl::StatusOr<Found>>>> Find(const Call& call,
                                                                std::span<const Wanted> wanted) {
  const absl::StatusOr<IndexView> index = IndexView::Open(call.map, wanted[0].index, call.caller);
  std::vector<absl::StatusOr<Found>> found(wanted.size());
  if (!index.ok()) {
    std::ranges::fill(found, index.status());
    co_return found;
  }
  const bool has_merchants = index->schema().is_order_index();
  std::vector<GetRequest::Key> keys;
  std::vector<std::string> ids;
  for (size_t i = 0; i < wanted.size(); ++i) {
    absl::StatusOr<std::optional<JsonFilter>> source =
        ReadSourceOption(*index, wanted[i].source_option, call.target);
    const absl::Status reach = has_merchants && !wanted[i].routing.empty()
                                   ? call.caller.CheckMerchant(wanted[i].routing)
                                   : absl::OkStatus();
    if (!source.ok() || !reach.ok()) {
      found[i] = reach.ok() ? source.status() : reach;
      continue;
    }
    found[i] = Found{index->name(), nullptr, *std::move(source)};
    if (has_merchants && wanted[i].routing.empty()) {
      ids.emplace_back(wanted[i].id);
    } else {
      keys.push_back({std::string(wanted[i].routing), std::string(wanted[i].id)});
    }
  }
  CO_ASSIGN_OR_RETURN(const std::vector<Lookup> by_key,
                      co_await GetOrders(call.services, *index, keys));
  CO_ASSIGN_OR_RETURN(const std::vector<Lookup> by_id,
                      co_await GetOrdersByIds(call.services, *index, ids));
  auto next_by_key = by_key.begin();
  auto next_by_id = by_id.begin();
  for (size_t i = 0; i < wanted.size(); ++i) {
    if (!found[i].ok()) continue;
    const Lookup& lookup =
        has_merchants && wanted[i].routing.empty() ? *next_by_id++ : *next_by_key++;
    if (lookup.ok()) {
      found[i]->order = *lookup;
    } else {
      found[i] = lookup.status();
    }
  }
  co_return found;
}

void WriteDocument(const Wanted& wanted, const absl::StatusOr<Found>& found, JsonWriter& out) {
  out.BeginObject()
      .Key("_index")
      .String(found.ok() ? found->index : wanted.index)
      .Key("_id")
      .String(wanted.id);
  if (!found.ok()) {
    WriteElasticCause(found.status(), out.Key("error").BeginObject());
    out.EndObject().EndObject();
    return;
  }
  const auto& [index, order, source] = *found;
  if (order) {
    out.Key("_version").Integer(order->stamp.version).Key("_seq_no").Integer(order->stamp.seq);
    out.Key("_primary_term").Integer(order->stamp.term);
    if (!order->merchant.empty()) out.Key("_routing").String(order->merchant);
  }
  out.Key("found").Boolean(order != nullptr);
  if (order && source) WriteSource(order->source, *source, out.Key("_source"));
  out.EndObject();
}

Reply GetOne(const Call& call) {
  const Json no_option;
  const Wanted wanted{call.path[0], call.path[1], call.Parameter("routing"), no_option};
  CO_ASSIGN_OR_RETURN(const std::vector<absl::StatusOr<Found>> all,
                      co_await Find(call, std::span(&wanted, 1)));
  const absl::StatusOr<Found>& found = all[0];
  CO_RETURN_IF_ERROR(found.status());
  if (const std::string_view version = call.Parameter("version");
      !version.empty() && found->order &&
      ParseNumber<int64_t>(version) != found->order->stamp.version)
    co_return Error(Fault::kConflict, "[{}]: its version is {}, not {}", wanted.id,
                    found->order->stamp.version, Quoted(version));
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
  for (std::span<const Wanted> left = all; !left.empty();) {
    if (left.size() < all.size()) co_await ResumeOn(call.services.workers);
    size_t count = 1;
    while (count < std::min(kDocumentsAtATime, left.size()) && left[count].index == left[0].index)
      ++count;
    CO_ASSIGN_OR_RETURN(const std::vector<absl::StatusOr<Found>> found,
                        co_await Find(call, left.first(count)));
    for (size_t i = 0; i < count; ++i) {
      WriteDocument(left[i], found[i], out);
      CO_RETURN_IF_ERROR(CheckReplySize(out));
    }
    left = left.subspan(count);
  }
  out.EndArray().EndObject();
  co_return JsonResponse(std::move(body));
}

// Every write is searchable at once, so refresh and realtime ask for what always holds.
constexpr std::string_view kOneParameters =
    "version version_type routing refresh realtime preference _source _source_includes "
    "_source_excludes";
constexpr std::string_view kParameters = kOneParameters.substr(kOneParameters.find("routing"));
constexpr std::array kRoutes = {
    Route{"GET", "/{}/_doc/{}", Access::kRead, GetOne, kOneParameters},
    Route{"GET", "/{}/_source/{}", Access::kRead, GetOne, kOneParameters},
    Route{"GET POST", "/_mget", Access::kRead, GetMany, kParameters},
    Route{"GET POST", "/{}/_mget", Access::kRead, GetMany, kParameters},
};

}  // namespace

std::span<const Route> GetRoutes() { return kRoutes; }

}  // namespace ordex

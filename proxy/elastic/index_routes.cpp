#include <algorithm>
#include <array>

#include "cluster/map_edits.h"
#include "cluster/routing.h"
#include "index/schema/definition.h"
#include "proxy/elastic/elastic_routes.h"
#include "proxy/index_view.h"

namespace ordex {
namespace {

// What the official clients of both families check before they will talk.
Reply Describe(const Call& /*call*/) {
  co_return JsonResponse(
      R"({"name":"ordex","cluster_name":"ordex","version":{"number":"7.10.2","build_flavor":"default",)"
      R"("lucene_version":"8.7.0","minimum_wire_compatibility_version":"6.8.0",)"
      R"("minimum_index_compatibility_version":"6.0.0-beta1"},"tagline":"You Know, for Search"})");
}

Reply Create(const Call& call) {
  JsonDocument json;
  CO_ASSIGN_OR_RETURN(const Json* definition, call.ParseBody(json));
  CO_ASSIGN_OR_RETURN(const Mapping mapping, ParseIndexDefinition(call.path[0], *definition));
  auto update = UpdateMap(call.services,
                          [&](ClusterMap& map) { return CreateIndex(call.path[0], mapping, map); });
  CO_RETURN_IF_ERROR(co_await update);
  std::string body;
  JsonWriter(body)
      .BeginObject()
      .Raw(R"("acknowledged":true,"shards_acknowledged":true)")
      .Key("index")
      .String(call.path[0])
      .EndObject();
  co_return JsonResponse(std::move(body));
}

Reply Delete(const Call& call) {
  CO_RETURN_IF_ERROR(ExpectOneIndex(call.path[0]));
  auto update =
      UpdateMap(call.services, [&](ClusterMap& map) { return DeleteIndex(call.path[0], map); });
  const absl::Status status = co_await update;
  const bool may_be_missing = call.Parameter("ignore_unavailable") == "true";
  if (!status.ok() && !(may_be_missing && FaultOf(status) == Fault::kNoIndex)) co_return status;
  co_return JsonResponse(R"({"acknowledged":true})");
}

void WriteMembersOf(std::string_view object, JsonWriter& out) {
  if (!object.empty()) out.Raw(object.substr(1, object.size() - 2));
}

void WriteProperties(const IndexView& index, std::string_view member,
                     std::vector<const Field*> fields, JsonWriter& out) {
  // A guessed field may have come from another merchant's order.
  std::erase_if(fields, [&index](const Field* field) {
    return field->type == FieldType::kFolded || (field->is_dynamic && index.caller().merchants());
  });
  if (fields.empty()) return;
  std::ranges::sort(fields, {}, &Field::path);
  out.Key(member).BeginObject();
  for (const Field* field : fields) {
    const FieldSpec& spec = *index.schema().mapping().Find(field->path);
    out.Key(std::string_view(field->path).substr(field->path.rfind('.') + 1)).BeginObject();
    if (field->members.empty() && field->type_name == NameOf(field->type))
      out.Key("type").String(field->type_name);
    WriteMembersOf(spec.options, out);
    WriteProperties(index, "fields", field->multi_fields, out);
    WriteProperties(index, "properties", field->MemberList(), out);
    out.EndObject();
  }
  out.EndObject();
}

Reply GetMapping(const Call& call) {
  CO_RETURN_IF_ERROR(ExpectOneIndex(call.path[0]));
  CO_ASSIGN_OR_RETURN(const IndexView index, IndexView::Open(call.map, call.path[0], call.caller));
  std::string body;
  JsonWriter out(body);
  out.BeginObject().Key(call.path[0]).BeginObject().Key("mappings").BeginObject();
  WriteMembersOf(index.schema().mapping().options, out);
  WriteProperties(index, "properties", index.schema().root().MemberList(), out);
  out.EndObject().EndObject().EndObject();
  co_return JsonResponse(std::move(body));
}

// Of the index in the path, or of any index if there is none: a flush takes in the whole shard.
absl::StatusOr<std::vector<ShardId>> ShardsOf(const Call& call) {
  if (!call.path.empty()) {
    RETURN_IF_ERROR(ExpectOneIndex(call.path[0]));
    RETURN_IF_ERROR(IndexView::Open(call.map, call.path[0], call.caller).status());
  }
  return ShardsToSearch(call.map, std::nullopt, true);
}

HttpResponse ShardsResponse(size_t count) {
  return JsonResponse(
      fmt::format(R"({{"_shards":{{"total":{0},"successful":{0},"failed":0}}}})", count));
}

// Every acknowledged write is searchable already.
Reply Refresh(const Call& call) {
  CO_ASSIGN_OR_RETURN(const std::vector<ShardId> shards, ShardsOf(call));
  co_return ShardsResponse(shards.size());
}

Reply Flush(const Call& call) {
  CO_ASSIGN_OR_RETURN(const std::vector<ShardId> shards, ShardsOf(call));
  for (const ShardId shard : shards) {
    auto flush = call.services.shards.Flush({.shard = shard, .map_version = call.map.version});
    CO_RETURN_IF_ERROR(co_await flush);
  }
  co_return ShardsResponse(shards.size());
}

constexpr std::array kRoutes = {
    Route{"GET", "/", Access::kAnyKey, Describe, ""},
    Route{"PUT", "/{}", Access::kAdmin, Create, ""},
    Route{"DELETE", "/{}", Access::kAdmin, Delete, "ignore_unavailable"},
    Route{"GET", "/{}", Access::kAnyKey, GetMapping, ""},
    Route{"GET", "/{}/_mapping", Access::kAnyKey, GetMapping, ""},
    Route{"POST GET", "/_refresh", Access::kAnyKey, Refresh, ""},
    Route{"POST GET", "/_all/_refresh", Access::kAnyKey, Refresh, ""},
    Route{"POST GET", "/{}/_refresh", Access::kAnyKey, Refresh, ""},
    Route{"POST GET", "/_flush", Access::kAdmin, Flush, ""},
    Route{"POST GET", "/{}/_flush", Access::kAdmin, Flush, ""},
};

}  // namespace

std::span<const Route> IndexRoutes() { return kRoutes; }

}  // namespace ordex

#include <algorithm>
#include <array>

#include "base/crypto.h"
#include "base/json_read.h"
#include "base/json_writer.h"
#include "base/text.h"
#include "base/timestamp.h"
#include "proxy/admin/admin_routes.h"

namespace ordex {
namespace {

constexpr std::array kScopes = {Scope::kRead, Scope::kWrite, Scope::kPersonal, Scope::kMetrics};
constexpr std::array<std::string_view, 3> kPriorities = {"low", "normal", "high"};
constexpr size_t kMaxMerchantsOfKey = 10'000;

absl::StatusOr<uint32_t> ReadScopes(const Json& json) {
  ASSIGN_OR_RETURN(const std::vector<std::string> names, ReadTexts(json));
  uint32_t scopes = 0;
  for (const std::string& name : names) {
    const auto* scope = std::ranges::find(kScopes, name, [](Scope known) { return NameOf(known); });
    if (scope == kScopes.end())
      return AboutField("scopes",
                        BadArgument("{} is not read, write, personal or metrics", Quoted(name)));
    scopes |= static_cast<uint32_t>(*scope);
  }
  // `personal` alone would allow nothing.
  const bool has_action = (scopes & ~static_cast<uint32_t>(Scope::kPersonal)) != 0;
  return has_action ? scopes : scopes | static_cast<uint32_t>(Scope::kRead);
}

// Leaves alone what `json` does not mention.
absl::Status ReadQuota(const Json& json, Quota& quota) {
  constexpr int64_t kHour = 3'600'000;
  ASSIGN_OR_RETURN(quota.qps, ReadInteger(json["qps"], quota.qps, 0, INT32_MAX));
  ASSIGN_OR_RETURN(quota.concurrency,
                   ReadInteger(json["concurrency"], quota.concurrency, 0, INT32_MAX));
  ASSIGN_OR_RETURN(quota.timeout_millis,
                   ReadDuration(json["timeout"], quota.timeout_millis, kHour));
  if (json["priority"].is_null()) return absl::OkStatus();
  const auto* priority = std::ranges::find(kPriorities, json["priority"].text);
  if (priority == kPriorities.end())
    return AboutField("priority", BadArgument("it must be low, normal or high"));
  quota.priority = static_cast<Priority>(priority - kPriorities.begin());
  return absl::OkStatus();
}

absl::Status NoSuchKey() { return Error(Fault::kNotFound, "no key has that id"); }

absl::StatusOr<ApiKey> ReadKey(const Json& json) {
  RETURN_IF_ERROR(ExpectMembers(json, "key",
                                {"name", "merchants", "all_merchants", "scopes", "qps",
                                 "concurrency", "timeout", "priority"}));
  ApiKey key{.id = RandomHex(6), .created_at = NowMillis()};
  ASSIGN_OR_RETURN(key.name, ReadText(json["name"]));
  RETURN_IF_ERROR(ReadQuota(json, key.quota));
  ASSIGN_OR_RETURN(key.scopes, ReadScopes(json["scopes"]));
  ASSIGN_OR_RETURN(const bool for_all, ReadBoolean(json["all_merchants"], false));
  ASSIGN_OR_RETURN(std::vector<std::string> merchants, ReadTexts(json["merchants"]));
  if (for_all != merchants.empty())
    return BadArgument("a key needs either merchants or all_merchants");
  if (!for_all && key.Has(Scope::kMetrics))
    return AboutField(
        "scopes", BadArgument("metrics are of all merchants, so their key needs all_merchants"));
  const auto is_unfit = [](const std::string& text) {
    return text.empty() || text.size() > kMaxIdBytes;
  };
  if (merchants.size() > kMaxMerchantsOfKey || std::ranges::any_of(merchants, is_unfit)) {
    return AboutField("merchants", BadArgument("a key takes up to {}, of 1 to {} bytes each",
                                               kMaxMerchantsOfKey, kMaxIdBytes));
  }
  if (key.name.size() > kMaxIdBytes)
    return AboutField("name", BadArgument("the most allowed is {} bytes", kMaxIdBytes));
  std::ranges::sort(merchants);
  merchants.erase(std::unique(merchants.begin(), merchants.end()), merchants.end());
  if (!for_all) key.merchants = std::move(merchants);
  return key;
}

void WriteKeyMembers(const ApiKey& key, JsonWriter& out) {
  out.Key("id")
      .String(key.id)
      .Key("name")
      .String(key.name)
      .Key("all_merchants")
      .Boolean(!key.merchants);
  out.Key("merchants")
      .StringArray(key.merchants.value_or(std::vector<std::string>()))
      .Key("scopes")
      .BeginArray();
  for (const Scope scope : kScopes) {
    if (key.Has(scope)) out.String(NameOf(scope));
  }
  out.EndArray().Key("created_at").String(FormatTimestamp(key.created_at));
  out.Key("qps").Integer(key.quota.qps).Key("concurrency").Integer(key.quota.concurrency);
  out.Key("timeout").String(FormatDuration(key.quota.timeout_millis));
  out.Key("priority").String(kPriorities[static_cast<size_t>(key.quota.priority)]);
}

Reply CreateKey(const Call& call) {
  JsonDocument json;
  CO_ASSIGN_OR_RETURN(const Json* request, call.ParseBody(json));
  CO_ASSIGN_OR_RETURN(const ApiKey key, ReadKey(*request));
  const std::string secret = "ordex_" + RandomHex(24);
  auto update = UpdateMap(call.services, [&](ClusterMap& map) {
    map.keys[Sha256(secret)] = key;
    return absl::OkStatus();
  });
  CO_RETURN_IF_ERROR(co_await update);
  std::string body;
  JsonWriter out(body);
  WriteKeyMembers(key, out.BeginObject());
  out.Key("key").String(secret).EndObject();
  co_return JsonResponse(std::move(body), 201);
}

Reply ListKeys(const Call& call) {
  std::vector<const ApiKey*> keys;
  for (const auto& [digest, key] : call.map.keys) keys.push_back(&key);
  std::ranges::stable_sort(keys, {}, &ApiKey::created_at);
  std::string body;
  JsonWriter out(body);
  out.BeginObject().Key("keys").BeginArray();
  for (const ApiKey* key : keys) {
    WriteKeyMembers(*key, out.BeginObject());
    out.EndObject();
  }
  out.EndArray().EndObject();
  co_return JsonResponse(std::move(body));
}

Reply ChangeQuota(const Call& call) {
  JsonDocument json;
  CO_ASSIGN_OR_RETURN(const Json* request, call.ParseBody(json));
  CO_RETURN_IF_ERROR(
      ExpectMembers(*request, "quota", {"qps", "concurrency", "timeout", "priority"}));
  ApiKey changed;
  auto update = UpdateMap(call.services, [&](ClusterMap& map) {
    const auto key = std::ranges::find(map.keys, call.path[0],
                                       [](const auto& entry) { return entry.second.id; });
    if (key == map.keys.end()) return NoSuchKey();
    RETURN_IF_ERROR(ReadQuota(*request, key->second.quota));
    changed = key->second;
    return absl::OkStatus();
  });
  CO_RETURN_IF_ERROR(co_await update);
  std::string body;
  JsonWriter out(body);
  WriteKeyMembers(changed, out.BeginObject());
  out.EndObject();
  co_return JsonResponse(std::move(body));
}

Reply RevokeKey(const Call& call) {
  const std::string_view id = call.path[0];
  auto update = UpdateMap(call.services, [id](ClusterMap& map) {
    const size_t count =
        std::erase_if(map.keys, [id](const auto& entry) { return entry.second.id == id; });
    map.epoch = map.version;  // A proxy that is cut off from etcd then learns of it from a node.
    return count > 0 ? absl::OkStatus() : NoSuchKey();
  });
  CO_RETURN_IF_ERROR(co_await update);
  std::string body;
  JsonWriter(body).BeginObject().Key("revoked").String(id).EndObject();
  co_return JsonResponse(std::move(body));
}

Reply ShowOwnKey(const Call& call) {
  const Caller& caller = call.caller;
  std::string body;
  JsonWriter out(body);
  out.BeginObject().Key("admin").Boolean(caller.is_admin()).Key("id");
  caller.is_admin() ? out.Null() : out.String(caller.key()->id);
  out.Key("name").String(caller.is_admin() ? "admin" : caller.key()->name).Key("merchants");
  caller.merchants() ? out.StringArray(*caller.merchants()) : out.Null();
  out.Key("scopes").BeginArray();
  for (const Scope scope : kScopes) {
    if (caller.Has(scope)) out.String(NameOf(scope));
  }
  out.EndArray().EndObject();
  co_return JsonResponse(std::move(body));
}

constexpr std::array kRoutes = {
    Route{"GET", "/v1/key", Access::kAnyKey, ShowOwnKey, ""},
    Route{"POST", "/v1/admin/keys", Access::kAdmin, CreateKey, ""},
    Route{"GET", "/v1/admin/keys", Access::kAdmin, ListKeys, ""},
    Route{"PATCH", "/v1/admin/keys/{}", Access::kAdmin, ChangeQuota, ""},
    Route{"DELETE", "/v1/admin/keys/{}", Access::kAdmin, RevokeKey, ""},
};

}  // namespace

std::span<const Route> KeyRoutes() { return kRoutes; }

}  // namespace ordex

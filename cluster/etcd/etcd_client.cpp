#include "cluster/etcd/etcd_client.h"

#include "base/crypto.h"
#include "base/http_client.h"
#include "base/json.h"
#include "base/text.h"

namespace ordex {
namespace {

constexpr std::chrono::seconds kCallTimeout(2);

// The gateway writes 64-bit numbers as strings, and leaves out zeros and false.
int64_t NumberIn(const Json& json) { return ParseNumber<int64_t>(json.text).value_or(0); }

}  // namespace

absl::StatusOr<HttpResponse> EtcdClient::Post(size_t endpoint, std::string_view path,
                                              std::string body, std::chrono::milliseconds patience,
                                              BodyTest is_enough) {
  // Calls are few, so each has a connection of its own and none waits for another.
  const ServerUrl& url = endpoints_[endpoint % endpoints_.size()];
  HttpClient client(loop_, url.address, url.is_https ? tls_ : nullptr);
  return client.Send({{{}, std::move(body)}, "POST", std::string(path)}, patience, is_enough).Get();
}

absl::StatusOr<std::string> EtcdClient::Call(std::string_view path, const std::string& body,
                                             bool is_repeatable) {
  absl::Status failure;
  for (size_t tried = 0; tried < endpoints_.size(); ++tried) {
    size_t endpoint = preferred_;
    absl::StatusOr<HttpResponse> response = Post(endpoint, path, body, kCallTimeout);
    if (response.ok() && response->status == 200) return std::move(response->body);
    preferred_.compare_exchange_strong(endpoint, endpoint + 1);
    // An error from etcd itself may be a timeout, after which a change can still be committed.
    failure = response.ok() ? Error(Fault::kUnknownOutcome, "HTTP {}, {}", response->status,
                                    Quoted(response->body))
                            : response.status();
    if (!is_repeatable && FaultOf(failure) == Fault::kUnknownOutcome) {
      return Error(Fault::kUnknownOutcome, "etcd may or may not have stored the change: {}",
                   MessageOf(failure));
    }
  }
  return Error(Fault::kUnavailable, "etcd is unavailable: {}", MessageOf(failure));
}

absl::StatusOr<EtcdClient::Entry> EtcdClient::Get(std::string_view key) {
  ASSIGN_OR_RETURN(const std::string body,
                   Call("/v3/kv/range", fmt::format(R"({{"key":"{}"}})", EncodeBase64(key)), true));
  JsonDocument json;
  ASSIGN_OR_RETURN(const Json* reply, json.ParseObject(body));
  Entry entry{.store_revision = NumberIn((*reply)["header"]["revision"])};
  if (entry.store_revision == 0)
    return Error(Fault::kUnavailable, "that address does not answer as etcd does");
  for (const Json& found : (*reply)["kvs"]) {
    entry.value = DecodeBase64(found["value"].text).value_or("");
    entry.mod_revision = NumberIn(found["mod_revision"]);
  }
  return entry;
}

absl::StatusOr<bool> EtcdClient::Replace(std::string_view key, int64_t mod_revision,
                                         std::string_view value, int64_t lease) {
  const std::string request = fmt::format(
      R"({{"compare":[{{"key":"{0}","target":"MOD","result":"EQUAL","mod_revision":"{1}"}}],)"
      R"("success":[{{"request_put":{{"key":"{0}","value":"{2}","lease":"{3}"}}}}]}})",
      EncodeBase64(key), mod_revision, EncodeBase64(value), lease);
  ASSIGN_OR_RETURN(const std::string body, Call("/v3/kv/txn", request, false));
  JsonDocument json;
  ASSIGN_OR_RETURN(const Json* reply, json.ParseObject(body));
  return (*reply)["succeeded"].text == "true";
}

void EtcdClient::AwaitChange(std::string_view key, int64_t revision,
                             std::chrono::milliseconds patience) {
  // A compacted revision cancels the watch, with HTTP 200. The caller reads afresh in any case.
  const auto has_news = [](std::string_view body) {
    return body.find(R"("events")") != std::string_view::npos ||
           body.find(R"("canceled")") != std::string_view::npos;
  };
  Post(preferred_, "/v3/watch",
       fmt::format(R"({{"create_request":{{"key":"{}","start_revision":"{}"}}}})",
                   EncodeBase64(key), revision + 1),
       patience, has_news)
      .IgnoreError();
}

absl::StatusOr<int64_t> EtcdClient::GrantLease(std::chrono::seconds lifetime) {
  ASSIGN_OR_RETURN(
      const std::string body,
      Call("/v3/lease/grant", fmt::format(R"({{"TTL":"{}"}})", lifetime.count()), true));
  JsonDocument json;
  ASSIGN_OR_RETURN(const Json* reply, json.ParseObject(body));
  const int64_t lease = NumberIn((*reply)["ID"]);
  if (lease == 0) return Error(Fault::kUnavailable, "etcd granted no lease");
  return lease;
}

absl::StatusOr<bool> EtcdClient::RenewLease(int64_t lease) {
  ASSIGN_OR_RETURN(const std::string body,
                   Call("/v3/lease/keepalive", fmt::format(R"({{"ID":"{}"}})", lease), true));
  JsonDocument json;
  ASSIGN_OR_RETURN(const Json* reply, json.ParseObject(body));
  return NumberIn((*reply)["result"]["TTL"]) > 0;
}

}  // namespace ordex

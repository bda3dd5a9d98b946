#pragma once

#include <atomic>
#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "base/http_message.h"
#include "base/network.h"

namespace ordex {

// The few calls that ordex makes to etcd's v3 JSON gateway. They block, and are thread-safe. After
// a failure the next call goes to the next endpoint.
class EtcdClient {
 public:
  struct Entry {
    std::string value;
    int64_t mod_revision = 0;    // 0 if the key does not exist.
    int64_t store_revision = 0;  // Of the whole store, when it was read.
  };

  // `tls` is for the endpoints that are https.
  EtcdClient(std::vector<ServerUrl> endpoints, TlsContext tls)
      : endpoints_(std::move(endpoints)), tls_(std::move(tls)) {}

  // A linearizable read.
  [[nodiscard]] absl::StatusOr<Entry> Get(std::string_view key);

  // Stores the value only if the key is still at `mod_revision`, and says whether it did. With a
  // lease, the key goes when that does. Fails with kUnknownOutcome if it may have been stored.
  [[nodiscard]] absl::StatusOr<bool> Replace(std::string_view key, int64_t mod_revision,
                                             std::string_view value, int64_t lease = 0);

  // Returns when the key changes after `revision`, after `patience`, or on any failure.
  void AwaitChange(std::string_view key, int64_t revision, std::chrono::milliseconds patience);

  [[nodiscard]] absl::StatusOr<int64_t> GrantLease(std::chrono::seconds lifetime);
  // False if the lease has expired.
  [[nodiscard]] absl::StatusOr<bool> RenewLease(int64_t lease);

 private:
  absl::StatusOr<HttpResponse> Post(size_t endpoint, std::string_view path, std::string body,
                                    std::chrono::milliseconds patience,
                                    BodyTest is_enough = nullptr);
  absl::StatusOr<std::string> Call(std::string_view path, const std::string& body,
                                   bool is_repeatable);

  const std::vector<ServerUrl> endpoints_;
  const TlsContext tls_;
  std::atomic<size_t> preferred_ = 0;
  EventLoop loop_{"ordex-etcd"};
};

}  // namespace ordex

#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/cluster_map.h"
#include "cluster/write_request.h"

namespace ordex {

// Whoever sent a request, and what their key allows. Valid as long as the map that it came from.
class Caller {
 public:
  // Reads an Authorization header. `admin_digest` is the SHA-256 of the admin key.
  [[nodiscard]] static absl::StatusOr<Caller> Authenticate(std::string_view header,
                                                           const ClusterMap& map,
                                                           std::string_view admin_digest);
  // With no rights at all, for the routes that need no key.
  [[nodiscard]] static Caller Anonymous();

  // For what the proxy does by itself.
  [[nodiscard]] static Caller Admin() { return Caller(nullptr); }

  // Null for the admin.
  [[nodiscard]] const ApiKey* key() const { return key_; }
  [[nodiscard]] bool is_admin() const { return key_ == nullptr; }
  [[nodiscard]] bool Has(Scope scope) const { return is_admin() || key_->Has(scope); }
  // Sorted. Nothing means all.
  [[nodiscard]] const std::optional<std::vector<std::string>>& merchants() const;
  [[nodiscard]] bool Reaches(std::string_view merchant) const;

  // These fail with kForbidden.
  [[nodiscard]] absl::Status CheckScope(Scope scope) const;
  [[nodiscard]] absl::Status CheckMerchant(std::string_view merchant) const;
  // A plain index has no merchants to tell apart, so it takes a key for all of them.
  [[nodiscard]] absl::Status CheckIndex(const Schema& schema) const;

  [[nodiscard]] WritePolicy write_policy() const {
    return {.may_extend_mapping = is_admin(), .may_remove_personal = Has(Scope::kPersonal)};
  }

  // What the shards need to know of the request at hand.
  Tenant tenant;
  std::shared_ptr<const std::atomic<bool>> abandoned;

 private:
  explicit Caller(const ApiKey* key) : key_(key) {}

  const ApiKey* key_;  // Null for the admin.
};

[[nodiscard]] std::string_view NameOf(Scope scope);

}  // namespace ordex

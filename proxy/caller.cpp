#include "proxy/caller.h"

#include <algorithm>

#include "base/crypto.h"
#include "index/schema/schema.h"

namespace ordex {
namespace {

// What follows the colon in base64("user:key").
std::optional<std::string> PasswordIn(std::string_view encoded) {
  const std::optional<std::string> pair = DecodeBase64(encoded);
  const size_t colon = pair ? pair->find(':') : std::string::npos;
  if (!pair || colon == std::string::npos) return std::nullopt;
  return pair->substr(colon + 1);
}

}  // namespace

absl::StatusOr<Caller> Caller::Authenticate(std::string_view header, const ClusterMap& map,
                                            std::string_view admin_digest) {
  const size_t space = header.find(' ');
  if (space == std::string_view::npos) {
    return Error(Fault::kUnauthenticated,
                 "this request needs a key; send the header Authorization: Bearer KEY");
  }
  // Only digests are compared, so the time that it takes says nothing about a key.
  const auto look_up = [&](std::string_view key) -> std::optional<Caller> {
    const std::string digest = Sha256(key);
    if (digest == admin_digest) return Caller(nullptr);
    const auto found = map.keys.find(digest);
    return found == map.keys.end() ? std::nullopt : std::optional(Caller(&found->second));
  };
  const std::string_view scheme = header.substr(0, space);
  const std::string_view credentials = Trim(header.substr(space));
  const bool is_api_key = EqualsIgnoringCase(scheme, "ApiKey");
  std::optional<Caller> caller;
  if (is_api_key || EqualsIgnoringCase(scheme, "Bearer")) caller = look_up(credentials);
  if (!caller && (is_api_key || EqualsIgnoringCase(scheme, "Basic"))) {
    if (const std::optional<std::string> password = PasswordIn(credentials))
      caller = look_up(*password);
  }
  if (caller) return *caller;
  return Error(Fault::kUnauthenticated, "the key is not known, or has been revoked");
}

Caller Caller::Anonymous() {
  static const ApiKey kNoRights{.merchants = std::vector<std::string>()};
  return Caller(&kNoRights);
}

const std::optional<std::vector<std::string>>& Caller::merchants() const {
  static const std::optional<std::vector<std::string>> kAll;
  return is_admin() ? kAll : key_->merchants;
}

bool Caller::Reaches(std::string_view merchant) const {
  const auto& allowed = merchants();
  return !allowed || std::binary_search(allowed->begin(), allowed->end(), merchant);
}

absl::Status Caller::CheckScope(Scope scope) const {
  if (Has(scope)) return absl::OkStatus();
  return Error(Fault::kForbidden, "this key lacks the scope {}", Quoted(NameOf(scope)));
}

absl::Status Caller::CheckMerchant(std::string_view merchant) const {
  if (Reaches(merchant)) return absl::OkStatus();
  return Error(Fault::kForbidden, "this key is not for the merchant {}", Quoted(merchant));
}

absl::Status Caller::CheckIndex(const Schema& schema) const {
  if (schema.is_order_index() || !merchants()) return absl::OkStatus();
  return Error(Fault::kForbidden,
               "this index has no merchant field, so it needs a key for all merchants");
}

std::string_view NameOf(Scope scope) {
  if (scope == Scope::kRead) return "read";
  if (scope == Scope::kMetrics) return "metrics";
  return scope == Scope::kWrite ? "write" : "personal";
}

}  // namespace ordex

#include "base/crypto.h"

#include <absl/strings/escaping.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include "base/status.h"
#include "base/text.h"

namespace ordex {
namespace {

unsigned char* Bytes(std::string& text) { return reinterpret_cast<unsigned char*>(text.data()); }

}  // namespace

std::string Sha256(std::string_view bytes) {
  // Fetched once: looking the algorithm up costs more than hashing a key.
  static const EVP_MD* const kAlgorithm = EVP_MD_fetch(nullptr, "SHA256", nullptr);
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  Require(EVP_Digest(bytes.data(), bytes.size(), Bytes(digest), nullptr, kAlgorithm, nullptr) == 1,
          "OpenSSL has SHA-256");
  return digest;
}

std::string HmacSha256(std::string_view key, std::string_view message) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  Require(HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()),
               reinterpret_cast<const unsigned char*>(message.data()), message.size(),
               Bytes(digest), nullptr) != nullptr,
          "OpenSSL has HMAC");
  return digest;
}

bool SecretsEqual(std::string_view a, std::string_view b) {
  return a.size() == b.size() && CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0;
}

std::string EncodeBase64(std::string_view bytes) { return absl::Base64Escape(ToAbsl(bytes)); }

std::string RandomHex(size_t byte_count) {
  std::string bytes(byte_count, '\0');
  Require(RAND_bytes(Bytes(bytes), static_cast<int>(byte_count)) == 1, "OpenSSL has entropy");
  return absl::BytesToHexString(bytes);
}

std::string EncodeBase64Url(std::string_view bytes) {
  return absl::WebSafeBase64Escape(ToAbsl(bytes));
}

std::optional<std::string> DecodeBase64Url(std::string_view text) {
  std::string bytes;
  return absl::WebSafeBase64Unescape(ToAbsl(text), &bytes) ? std::optional(bytes) : std::nullopt;
}

std::optional<std::string> DecodeBase64(std::string_view text) {
  std::string bytes;
  return absl::Base64Unescape(ToAbsl(text), &bytes) ? std::optional(bytes) : std::nullopt;
}

}  // namespace ordex

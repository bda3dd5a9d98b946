#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ordex {

// The 32 raw bytes of the digest.
[[nodiscard]] std::string Sha256(std::string_view bytes);

[[nodiscard]] std::string HmacSha256(std::string_view key, std::string_view message);
// Takes the same time wherever they differ.
[[nodiscard]] bool SecretsEqual(std::string_view a, std::string_view b);

// `byte_count` bytes from the system's secure generator, in hexadecimal.
[[nodiscard]] std::string RandomHex(size_t byte_count);

// Base64 that needs no escaping in a URL, without padding.
[[nodiscard]] std::string EncodeBase64Url(std::string_view bytes);
[[nodiscard]] std::optional<std::string> DecodeBase64Url(std::string_view text);
[[nodiscard]] std::string EncodeBase64(std::string_view bytes);
[[nodiscard]] std::optional<std::string> DecodeBase64(std::string_view text);

}  // namespace ordex

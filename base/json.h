#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/arena.h"
#include "base/status.h"

namespace ordex {

inline constexpr size_t kMaxJsonBytes = size_t{8} << 20;
inline constexpr size_t kMaxJsonValues = 1'000'000;
inline constexpr int kMaxJsonDepth = 100;

struct JsonLimits {
  size_t bytes = kMaxJsonBytes;
  size_t values = kMaxJsonValues;
  int depth = kMaxJsonDepth;
};

// For the reply of a server, which holds many documents and so may be larger and deeper than one.
inline constexpr JsonLimits kReplyLimits{size_t{1} << 30, SIZE_MAX, 3 * kMaxJsonDepth};

enum class JsonType : uint8_t { kNull, kBoolean, kNumber, kString, kArray, kObject };

// One value of a parsed document. Iterating gives an array's elements or an object's members, and
// nothing for a scalar. It lives inside its JsonDocument: pass it by reference.
struct Json {
  class Iterator {
   public:
    explicit Iterator(const Json* at) : at_(at) {}
    const Json& operator*() const { return *at_; }
    Iterator& operator++() {
      at_ += at_->span;
      return *this;
    }
    bool operator==(const Iterator&) const = default;

   private:
    const Json* at_;
  };

  JsonType type = JsonType::kNull;
  uint32_t size = 0;      // Elements or members.
  uint32_t span = 1;      // This value and everything inside it.
  std::string_view key;   // Its name, if it is a member of an object.
  std::string_view text;  // A string's characters; any other scalar as written, digit for digit.
  std::string_view raw;   // The value as written.

  [[nodiscard]] bool is_null() const { return type == JsonType::kNull; }
  [[nodiscard]] bool is_string() const { return type == JsonType::kString; }
  [[nodiscard]] bool is_array() const { return type == JsonType::kArray; }
  [[nodiscard]] bool is_object() const { return type == JsonType::kObject; }
  // A string, number or boolean.
  [[nodiscard]] bool is_scalar() const { return !is_null() && type < JsonType::kArray; }

  [[nodiscard]] Iterator begin() const { return Iterator(this + 1); }
  [[nodiscard]] Iterator end() const { return Iterator(this + span); }

  // The member called `name`, or null. Takes O(members).
  [[nodiscard]] const Json* Find(std::string_view name) const;
  // The same, with a JSON null in place of a missing member, so that calls chain.
  [[nodiscard]] const Json& operator[](std::string_view name) const;
  // The same by a dotted path, whether that is written as nested objects or with dots.
  [[nodiscard]] const Json& At(std::string_view path) const;
  // An array's elements, or else this value alone.
  [[nodiscard]] std::vector<const Json*> OneOrMany() const;
};

// A parsed JSON object or array that keeps every value's original text, so that a number of any
// length survives and untouched parts can be copied byte for byte. Reusable, to save allocations.
class JsonDocument {
 public:
  JsonDocument() = default;
  explicit JsonDocument(JsonLimits limits) : limits_(limits) {}

  // Checks all of `text`, which must outlive the result. Refuses a repeated member name, because
  // two readers could disagree on which one counts. The result holds until the next call.
  [[nodiscard]] absl::StatusOr<const Json*> Parse(std::string_view text);
  // The same, and refuses an array.
  [[nodiscard]] absl::StatusOr<const Json*> ParseObject(std::string_view text);

 private:
  JsonLimits limits_;
  std::vector<Json> values_;
  Arena unescaped_;
};

}  // namespace ordex

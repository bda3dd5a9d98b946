#pragma once

#include <string_view>

#include "base/json.h"
#include "index/schema/mapping.h"

namespace ordex {

// The index that the /v1 API serves.
inline constexpr std::string_view kOrdersIndex = "orders";

// Reads the body that creates an index, in Elasticsearch's form: {"settings", "mappings"}.
// `orders` gets the standard fields if the body declares none. `body` may be a JSON null.
[[nodiscard]] absl::StatusOr<Mapping> ParseIndexDefinition(std::string_view name, const Json& body);

// The mapping that a reindex gives an index: the same kind of body, or only its "mappings", with
// whatever it does not mention taken from `old`. Refuses to change the fields that place an order.
[[nodiscard]] absl::StatusOr<Mapping> ParseRedefinition(const Mapping& old, const Json& body);

// These change an index in place, and so refuse whatever would make it read its orders otherwise.
[[nodiscard]] absl::Status AmendMappings(const Json& mappings, Mapping& mapping);
[[nodiscard]] absl::Status AmendSettings(const Json& json, Mapping& mapping);

// As a Mapping keeps them.
[[nodiscard]] std::string FlattenSettings(const Json& json);

[[nodiscard]] Mapping StandardOrderMapping();

}  // namespace ordex

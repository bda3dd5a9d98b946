#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "base/arena.h"
#include "base/json.h"
#include "index/schema/schema.h"

namespace ordex {

// Lucene's limit, which Elasticsearch users already live under.
inline constexpr size_t kMaxKeywordBytes = 32'766;

// What a JSON source gives the index. Its views point into the source and its parsed form.
// Reusable, to save allocations.
struct Document {
  struct Entry {
    ColumnRef column;
    int64_t number = 0;
    std::string_view term;
  };

  std::vector<Entry> entries;  // In the order written.
  // Of the nested fields, in the same order. Null for one that a dotted name implies.
  std::vector<std::pair<const Field*, const Json*>> items;
  // The fields that place an order, where the source has them.
  std::optional<std::string_view> merchant;
  std::optional<std::string_view> id;
  std::optional<int64_t> time;
  // What the mapping would need to index everything. Only with DocumentRules::propose_fields.
  std::vector<FieldSpec> proposed_fields;
  Arena tokens;
};

struct DocumentRules {
  // Whether to propose mappings for unknown fields. Otherwise they are passed over.
  bool propose_fields = false;
  // Passes over values that do not fit. For sources that were accepted before, whose unindexed
  // fields may have been mapped since.
  bool lenient = false;
  // Refuses a date such as 1700000000 or 20260301, which as milliseconds would fall in 1970.
  bool plausible_dates = false;
};

// Fails with kBadDocument, naming the field.
[[nodiscard]] absl::Status ParseDocument(const Schema& schema, const Json& source,
                                         DocumentRules rules, Document& document);

}  // namespace ordex

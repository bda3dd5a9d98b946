#pragma once

#include <vector>

#include "index/store/snapshot.h"
#include "proxy/elastic/source_field.h"
#include "proxy/elastic/value_style.h"

namespace ordex {

// What "fields" and "docvalue_fields" ask for: an order's values as its mapping reads them.
class FieldValues {
 public:
  // `doc_values` is the parameter of the URL, or null.
  [[nodiscard]] static absl::StatusOr<FieldValues> Read(const QueryScope& scope, const Json& body,
                                                        const std::string* doc_values);
  [[nodiscard]] absl::Status Add(const QueryScope& scope, const Json& entry, bool is_doc_value);

  [[nodiscard]] bool empty() const { return wanted_.empty(); }
  // The member "fields", unless there are none. `source` is the order's or an item's.
  void Write(const StoredOrder& order, const Json& source, JsonWriter& out) const;

 private:
  struct Wanted : SourceField {
    ValueStyle style;
    bool is_doc_value = false;  // These are sorted, and keywords distinct.
  };

  static std::vector<Value> ValuesOf(const Wanted& wanted, const StoredOrder& order,
                                     const Json& source);

  std::vector<Wanted> wanted_;
};

}  // namespace ordex

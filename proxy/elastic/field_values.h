#pragma once

#include <vector>

#include "index/store/snapshot.h"
#include "proxy/elastic/date_style.h"
#include "proxy/index_view.h"

namespace ordex {

// What "fields" and "docvalue_fields" ask for: an order's values as its mapping reads them.
class FieldValues {
 public:
  [[nodiscard]] static absl::StatusOr<FieldValues> Read(const IndexView& index, const Json& body);

  [[nodiscard]] bool empty() const { return wanted_.empty(); }
  // The member "fields", unless the order has none of them.
  void Write(const StoredOrder& order, JsonWriter& out) const;

 private:
  struct Wanted {
    const Field* field;
    std::string_view source_path;  // A multi-field's is its parent's.
    DateStyle dates;
    bool is_doc_value;  // These are sorted, and keywords distinct.
  };

  absl::Status Add(const IndexView& index, const Json& entry, bool is_doc_value);
  static std::vector<Value> ValuesOf(const Wanted& wanted, const StoredOrder& order,
                                     const Json& source);

  std::vector<Wanted> wanted_;
};

}  // namespace ordex

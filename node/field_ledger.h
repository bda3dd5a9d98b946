#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "cluster/write_request.h"

namespace ordex {

// What an order remembers of its events: for each leaf field, the highest stamp that has set it.
//
// A field shows an event's value unless another event has a higher stamp at the same path, above it
// or below it. That depends only on which events there were, so their order does not matter. The
// ledger outlives puts, patches and deletes. It borrows everything that it is given.
class FieldLedger {
 public:
  struct Entry {
    std::string_view path;  // With dots. Empty for the event that deleted the order.
    int64_t version = 0;
    std::string_view source;
    const Json* value = nullptr;  // Set if it was recorded just now.
  };

  // `stored` is empty, or from Write().
  void Read(std::string_view stored);
  void Write(std::string& out) const;

  // False if the ledger has that stamp or a higher one, there or above.
  bool Record(std::string_view path, const EventStamp& stamp, const Json* value);

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

  // Whether its personal fields have been erased, and so must stay away.
  [[nodiscard]] static bool IsErased(std::string_view stored) { return stored.starts_with("1e"); }
  void MarkErased() { is_erased_ = true; }
  // Whether an event created the order, and nothing has stored it whole since.
  [[nodiscard]] static bool IsPartial(std::string_view stored) {
    return stored.starts_with("1p") || stored.starts_with("1ep");
  }
  void MarkPartial(bool is_partial) { is_partial_ = is_partial; }

 private:
  std::vector<Entry> entries_;
  bool is_erased_ = false;
  bool is_partial_ = false;
};

[[nodiscard]] inline bool IsBelow(std::string_view path, std::string_view above) {
  return path.size() > above.size() && path[above.size()] == '.' && path.starts_with(above);
}

}  // namespace ordex

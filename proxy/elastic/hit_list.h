#pragma once

#include <optional>
#include <vector>

#include "proxy/elastic/hit_writer.h"
#include "proxy/order_search.h"

namespace ordex {

// A page of hits from one index, or from several as if they were one.
class HitList {
 public:
  struct Source {
    HitContext context;
    const HitWriter* writer = nullptr;
    OrderSearch* search = nullptr;  // All have the same offset and size.
    OrderPage page;
  };
  struct Hit {
    uint32_t source;
    uint32_t position;  // On its page.
  };

  std::vector<Source> sources;
  // Find() sets the rest.
  std::vector<Hit> hits;
  uint64_t total = 0;
  std::optional<float> max_score;

  Future<absl::Status> Find(const Services& services);

  [[nodiscard]] const SortValues& ValuesOf(Hit hit) const {
    return sources[hit.source].page.sort_values[hit.position];
  }
  // Writes the member "hits". `inner_hits` is empty, or has more members of them for each hit.
  // Requires: there is a source.
  [[nodiscard]] absl::Status Write(std::span<const std::string> inner_hits, JsonWriter& out) const;

 private:
  [[nodiscard]] bool Precedes(Hit a, Hit b) const;
  [[nodiscard]] absl::Status CheckSorts() const;
  void Merge(Span page);
};

}  // namespace ordex

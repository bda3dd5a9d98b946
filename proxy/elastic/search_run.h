#pragma once

#include <chrono>
#include <vector>

#include "proxy/elastic/hit_list.h"
#include "proxy/elastic/search_parser.h"
#include "proxy/route.h"

namespace ordex {

// One _search of any number of indexes, from its request to its reply. Call its steps in order.
class SearchRun {
 public:
  // Both must outlive this.
  SearchRun(const Call& call, const std::vector<IndexView>& indexes, SearchOptions options)
      : call_(call), indexes_(indexes), options_(options) {}

  [[nodiscard]] absl::Status Parse(const Json& body, const Target& target);
  // One for each index.
  [[nodiscard]] std::vector<ElasticSearch>& searches() { return searches_; }

  Future<absl::Status> Run();
  [[nodiscard]] HitList& list() { return list_; }

  // `first_members` is JSON, and may be empty.
  Future<absl::StatusOr<std::string>> Write(std::string first_members);

 private:
  [[nodiscard]] HitContext ContextOf(size_t index) const;
  Future<absl::Status> FindGroupHits();
  Future<absl::Status> WriteAggregates(JsonWriter& out);

  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  const Call& call_;
  const std::vector<IndexView>& indexes_;
  SearchOptions options_;
  std::vector<ElasticSearch> searches_;
  HitList list_;
  std::vector<std::string> group_hits_;  // The members of each hit's "inner_hits".
};

}  // namespace ordex

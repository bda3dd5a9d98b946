#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/json_writer.h"
#include "index/search/aggregate.h"
#include "proxy/elastic/hit_writer.h"

namespace ordex {

struct Presenter;

// One of the indexes in which top hits are found.
struct TopHitSource {
  HitContext context;
  const std::vector<HitWriter>* writers = nullptr;  // One for each top_hits of the request.
  std::map<std::pair<std::string, std::string>, std::shared_ptr<StoredOrder>>
      orders;  // By merchant and id.
};

// What a reply needs besides the results.
struct Presentation {
  JsonWriter& out;
  bool has_typed_keys = false;
  // If there are several, the last sort value of a top hit is the position of its own.
  std::vector<TopHitSource> sources;
};

// One finished result that is being written.
struct Shown {
  const Presenter& presenter;
  const Aggregation& aggregation;
  const Aggregate& result;
  const Presentation& presentation;
  JsonWriter& out;

  // The count and the aggregations inside.
  void WriteContents(const Bucket& bucket) const;
};

// Writes the result of one aggregation of the DSL as it was asked for. Shards know nothing of this.
struct Presenter {
  std::string type;  // For typed_keys.
  std::string meta;
  std::vector<Presenter> children;
  std::function<void(const Shown&)> write;  // Into an open object.
};

// Writes a member for each aggregation into the object that is open.
void WriteAggregations(const std::vector<Presenter>& presenters,
                       const std::vector<Aggregation>& aggregations,
                       const std::vector<Aggregate>& results, const Presentation& presentation);

// As Java prints it, which is how Elasticsearch puts a number in a key: 5.0, 1.0E7.
[[nodiscard]] std::string PrintAsKey(double number);

}  // namespace ordex

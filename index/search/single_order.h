#pragma once

#include <memory>
#include <vector>

#include "index/query/scoring.h"
#include "index/schema/document.h"
#include "index/store/snapshot.h"

namespace ordex {

// One order of a reply, for finding out which queries and which of its items matched. It is parsed,
// and indexed by itself, only once that is needed. Its items are rows of levels, as in any segment.
class SingleOrder {
 public:
  // Both must outlive this.
  SingleOrder(const Schema& schema, const StoredOrder& stored) : schema_(schema), stored_(stored) {}

  [[nodiscard]] const StoredOrder& stored() const { return stored_; }

  // In all of these a null `nested` stands for the order itself, whose row is 0.
  [[nodiscard]] const Level& LevelOf(const Field* nested);
  [[nodiscard]] const Json& SourceOf(const Field* nested, uint32_t row);
  // Those of `rows` that match, with their scores if `scoring` is not null.
  [[nodiscard]] std::vector<std::pair<uint32_t, float>> Match(const Field* nested, Span rows,
                                                              const Query& query,
                                                              const Scoring* scoring = nullptr);

 private:
  void Index();

  const Schema& schema_;
  const StoredOrder& stored_;
  JsonDocument json_;
  const Json* source_ = nullptr;
  std::unique_ptr<Document> document_;
  std::shared_ptr<const Segment> segment_;
};

}  // namespace ordex

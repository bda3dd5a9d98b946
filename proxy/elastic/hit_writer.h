#pragma once

#include <optional>
#include <vector>

#include "base/url.h"
#include "index/query/sort_key.h"
#include "proxy/elastic/field_values.h"

namespace ordex {

// The order of the hits of a search or of top_hits, and what each shows.
class HitWriter {
 public:
  [[nodiscard]] static absl::StatusOr<HitWriter> Read(const IndexView& index, const Json& body,
                                                      const Target& target);

  [[nodiscard]] const std::vector<SortKey>& given_sort() const { return given_sort_; }
  [[nodiscard]] bool shows_scores() const { return shows_scores_; }
  [[nodiscard]] bool needs_source() const { return source_ || !fields_.empty(); }

  // The whole sort for the shards: the given one or else the best first, and what breaks its ties.
  [[nodiscard]] std::vector<SortKey> ChooseSort(const Schema& schema, bool scores_differ);

  // `values` are of that sort. `uniform_score` is negative if scores differ.
  void WriteMembers(std::string_view index_name, const StoredOrder& order, const SortValues& values,
                    float uniform_score, JsonWriter& out) const;
  void WriteMaxScore(bool has_hits, float score, JsonWriter& out) const;

 private:
  std::vector<SortKey> given_sort_;
  std::optional<JsonFilter> source_;
  FieldValues fields_;
  size_t score_position_ = 0;
  bool shows_scores_ = false;
  bool tracks_scores_ = false;
  bool with_version_ = false;
  bool with_seq_no_ = false;
};

// A scalar option that may stand in the URL, or else in the body.
[[nodiscard]] Json OptionOf(const Json& body, const Target& target, std::string_view name);

}  // namespace ordex

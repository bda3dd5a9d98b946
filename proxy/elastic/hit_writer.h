#pragma once

#include <optional>
#include <vector>

#include "base/url.h"
#include "index/query/sort_key.h"
#include "index/search/single_order.h"
#include "proxy/elastic/field_values.h"
#include "proxy/elastic/highlighter.h"

namespace ordex {

// What holds for all the hits that one query has in one index.
struct HitContext {
  const IndexView* index = nullptr;
  const HitDetails* details = nullptr;
  float uniform_score = -1;        // Of every match, or negative if they differ.
  int64_t total_up_to = kHighest;  // Negative if no total is wanted.
  bool total_as_integer = false;
};

// The order of a list of hits, and what each shows. They are orders, or a nested field's items.
class HitWriter {
 public:
  [[nodiscard]] static absl::StatusOr<HitWriter> Read(const QueryScope& scope, const Json& body,
                                                      const Target& target);
  // Makes each hit show the value that it stands for.
  [[nodiscard]] absl::Status ShowGroup(const QueryScope& scope, const Json& field) {
    return fields_.Add(scope, field, true);
  }
  // Adds a last key to a sort that the user gave, to be shown with the others.
  void BreakTies(SortKey key);
  void Aim(const Query& query) { highlighter_.Aim(query); }

  [[nodiscard]] const std::vector<SortKey>& given_sort() const { return given_sort_; }
  [[nodiscard]] bool shows_scores() const { return shows_scores_; }
  [[nodiscard]] bool needs_source() const {
    return source_ || !fields_.empty() || !highlighter_.empty();
  }
  // Whether a hit costs much more than its bytes.
  [[nodiscard]] bool is_slow() const { return !highlighter_.empty() || nested_ != nullptr; }

  // The whole sort for the shards: the given one or else the best first, and what breaks its ties.
  [[nodiscard]] std::vector<SortKey> ChooseSort(const Schema& schema, bool scores_differ);
  // `values` are of that sort.
  [[nodiscard]] float ScoreOf(const HitContext& context, const SortValues& values) const;

  // Writes the members "total" and "max_score".
  void WriteSummary(const HitContext& context, uint64_t total, std::optional<float> max_score,
                    JsonWriter& out) const;
  void WriteMembers(const HitContext& context, SingleOrder& order, const SortValues& values,
                    JsonWriter& out) const;

 private:
  const Field* nested_ = nullptr;
  std::vector<SortKey> given_sort_;
  std::optional<JsonFilter> source_;
  FieldValues fields_;
  Highlighter highlighter_;
  size_t score_position_ = 0;
  size_t item_position_ = 0;
  bool shows_scores_ = false;
  bool tracks_scores_ = false;
  bool with_version_ = false;
  bool with_seq_no_ = false;
};

// The page of a short list of hits inside a reply: three unless it says otherwise.
[[nodiscard]] absl::StatusOr<Span> ReadInnerPage(const Json& json);

// A scalar option that may stand in the URL, or else in the body.
[[nodiscard]] Json OptionOf(const Json& body, const Target& target, std::string_view name);

}  // namespace ordex

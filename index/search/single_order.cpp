#include "index/search/single_order.h"

#include "index/search/scorer.h"
#include "index/store/batch.h"
#include "index/store/segment_file.h"

namespace ordex {

void SingleOrder::Index() {
  if (segment_ != nullptr) return;
  document_ = std::make_unique<Document>();
  Require(ParseDocument(schema_, SourceOf(nullptr, 0), {.lenient = true}, *document_).ok(),
          "a source that was accepted can be read again");
  Change change{.id = stored_.id, .stamp = stored_.stamp, .source = "{}"};
  (schema_.is_order_index() ? change.merchant : change.routing) = stored_.merchant;
  Batch batch(std::make_shared<Snapshot>(), schema_.time_column());
  batch.Add(change, document_.get(), std::nullopt);
  segment_ = BuildSegmentInMemory(batch, 4 * stored_.source.size()).live.segment;
}

const Level& SingleOrder::LevelOf(const Field* nested) {
  Index();
  return nested == nullptr ? segment_->level() : LevelOf(nested->nested_in).Below(nested->column);
}

const Json& SingleOrder::SourceOf(const Field* nested, uint32_t row) {
  static constexpr Json kEmpty{.type = JsonType::kObject, .raw = "{}"};
  if (nested != nullptr) {
    Index();
    for (const auto& [field, item] : document_->items) {
      if (field == nested && row-- == 0) return item != nullptr ? *item : kEmpty;
    }
    return kEmpty;
  }
  if (source_ == nullptr) source_ = json_.ParseObject(stored_.source).value_or(nullptr);
  Require(source_ != nullptr, "a stored source is a JSON object");
  return *source_;
}

std::vector<std::pair<uint32_t, float>> SingleOrder::Match(const Field* nested, Span rows,
                                                           const Query& query,
                                                           const Scoring* scoring) {
  std::vector<std::pair<uint32_t, float>> matches;
  const Level& level = LevelOf(nested);
  const MatcherPtr matcher =
      rows.empty() ? nullptr : BindQueries(Conjuncts(query), level, rows.size());
  while (matcher != nullptr && !rows.empty()) {
    RowSet window = RowSet::All({rows.begin, std::min(rows.end, rows.begin + RowSet::kMaxRows)});
    std::vector<float> scores(window.window().size());
    matcher->Narrow(window);
    if (scoring != nullptr) Scorer(*scoring, level, rows.size()).Add(window, scores);
    window.ForEach([&](uint32_t row) { matches.emplace_back(row, scores[row - rows.begin]); });
    rows.begin = window.window().end;
  }
  return matches;
}

}  // namespace ordex

#include "index/search/scorer.h"

#include <algorithm>

#include "index/segment/level.h"

namespace ordex {
namespace {

using Kind = Scoring::Kind;

constexpr float kSaturation = 1.2F;    // BM25's k1,
constexpr float kLengthShare = 0.75F;  // and its b.

// Lucene keeps a length in one byte: exactly up to 24, and beyond that to four significant bits.
uint32_t AsLuceneKeepsIt(uint32_t length) {
  constexpr uint32_t kExact = 24;
  if (length < kExact) return length;
  const int shift = std::max(static_cast<int>(std::bit_width(length - kExact)) - 4, 0);
  return kExact + ((length - kExact) >> shift << shift);
}

}  // namespace

Scorer::Scorer(const Scoring& scoring, const Level& level, uint32_t visited)
    : scoring_(scoring),
      level_(level),
      condition_(BindQueries(Conjuncts(scoring.condition), level, visited)) {
  if (condition_ == nullptr) return;
  const Level& inside = scoring.kind == Kind::kItems ? level.Below(scoring.phrase.column) : level;
  parts_.reserve(scoring.parts.size());
  for (const Scoring& part : scoring.parts) parts_.emplace_back(part, inside, visited);
}

void Scorer::Add(RowSet rows, std::span<float> scores) {
  if (condition_ == nullptr) return;
  condition_->Narrow(rows);
  if (rows.empty()) return;
  switch (scoring_.kind) {
    case Kind::kConstant:
      return rows.ForEach(
          [&](uint32_t row) { scores[row - rows.window().begin] += scoring_.weight; });
    case Kind::kText: return AddText(rows, scores);
    case Kind::kBest: return AddBest(rows, scores);
    case Kind::kItems: return AddItems(rows, scores);
    case Kind::kSum: break;
  }
  for (Scorer& part : parts_) part.Add(rows, scores);
}

void Scorer::AddText(const RowSet& rows, std::span<float> scores) const {
  const Column* column = level_.Find(scoring_.phrase.column);
  if (column == nullptr) return;
  const PhraseCounter counter(scoring_.phrase, *column);

  rows.ForEach([&](uint32_t row) {
    const float frequency = counter.FrequencyIn(row);
    const auto length = static_cast<float>(AsLuceneKeepsIt(column->LengthOf(row)));
    const float norm =
        kSaturation * (1 - kLengthShare + (kLengthShare * length / scoring_.average_length));
    scores[row - rows.window().begin] += scoring_.weight * frequency / (frequency + norm);
  });
}

void Scorer::AddBest(const RowSet& rows, std::span<float> scores) {
  std::vector<float> best(scores.size());
  std::vector<float> one(scores.size());
  for (Scorer& part : parts_) {
    part.Add(rows, one);
    rows.ForEach([&](uint32_t row) {
      const size_t i = row - rows.window().begin;
      scores[i] += scoring_.weight * one[i];
      best[i] = std::max(best[i], std::exchange(one[i], 0));
    });
  }
  for (size_t i = 0; i < scores.size(); ++i) scores[i] += (1 - scoring_.weight) * best[i];
}

void Scorer::AddItems(const RowSet& rows, std::span<float> scores) {
  using Mode = Scoring::Mode;
  Scorer& part = parts_[0];
  if (part.condition_ == nullptr) return;
  std::vector<float> combined(scores.size());
  std::vector<uint32_t> counts(scores.size());
  ForEachItemWindow(part.level_, rows, [&](RowSet& items) {
    part.condition_->Narrow(items);
    std::vector<float> own(items.window().size());
    part.Add(items, own);
    items.ForEach([&](uint32_t item) {
      const size_t i = part.level_.ParentOf(item) - rows.window().begin;
      const float score = own[item - items.window().begin];
      if (counts[i]++ == 0 || scoring_.mode <= Mode::kSum) {
        combined[i] += score;
      } else {
        combined[i] = scoring_.mode == Mode::kMax ? std::max(combined[i], score)
                                                  : std::min(combined[i], score);
      }
    });
  });
  for (size_t i = 0; i < scores.size(); ++i)
    scores[i] += combined[i] /
                 static_cast<float>(scoring_.mode == Mode::kAverage ? std::max(counts[i], 1U) : 1);
}

}  // namespace ordex

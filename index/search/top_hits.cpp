#include "index/search/top_hits.h"

#include <algorithm>

namespace ordex {
namespace {

// Reverses the order for a descending key. Its own inverse.
int64_t Orient(const SortKey& key, int64_t value) { return key.descending ? ~value : value; }

int64_t MissingRank(const SortKey& key) {
  if (HasTerms(key.column.kind)) return key.missing_first ? kLowest : kHighest;
  return Orient(key, key.MissingNumber());
}

}  // namespace

int64_t TopHits::RankOf(uint32_t segment, uint32_t row, size_t key) const {
  const SortKey& sort = request_.sort[key];
  const Column* column = ColumnOf(segment, key);
  const Span entries = column != nullptr ? column->Entries(row) : Span();
  if (entries.empty()) return MissingRank(sort);
  uint64_t code = column->codes()[entries.begin];
  for (uint32_t entry = entries.begin + 1; entry < entries.end; ++entry) {
    const uint64_t other = column->codes()[entry];
    code = sort.by_largest ? std::max(code, other) : std::min(code, other);
  }
  return Orient(sort, column->Decode(code));
}

// A term that this segment lacks gets the rank of the next one.
int64_t TopHits::RankHere(const Value& value) const {
  const SortKey& sort = request_.sort[0];
  if (const auto* number = std::get_if<int64_t>(&value)) return Orient(sort, *number);
  const auto* term = std::get_if<std::string>(&value);
  if (term == nullptr) return MissingRank(sort);
  const Column* column = ColumnOf(current_, 0);
  return Orient(sort, column != nullptr ? column->dictionary().LowerBound(*term) : 0);
}

Value TopHits::ValueOf(const Candidate& candidate, size_t key) const {
  const SortKey& sort = request_.sort[key];
  const int64_t rank = key == 0 ? candidate.rank : RankOf(candidate.segment, candidate.row, key);
  if (!HasTerms(sort.column.kind)) return Orient(sort, rank);
  if (rank == MissingRank(sort)) return {};
  return ColumnOf(candidate.segment, key)->Materialize(Orient(sort, rank));
}

SortValues TopHits::ValuesOf(const Candidate& candidate, size_t key_count) const {
  SortValues values;
  for (size_t key = 0; key < key_count; ++key) values.push_back(ValueOf(candidate, key));
  return values;
}

bool TopHits::Precedes(const Candidate& a, const Candidate& b) const {
  for (size_t key = 0; key < request_.sort.size(); ++key) {
    const SortKey& sort = request_.sort[key];
    const int64_t rank_a = key == 0 ? a.rank : RankOf(a.segment, a.row, key);
    const int64_t rank_b = key == 0 ? b.rank : RankOf(b.segment, b.row, key);
    if (a.segment == b.segment || !HasTerms(sort.column.kind) || rank_a == MissingRank(sort) ||
        rank_b == MissingRank(sort)) {
      if (rank_a != rank_b) return rank_a < rank_b;
      continue;
    }
    const int order = ColumnOf(a.segment, key)
                          ->dictionary()
                          .Compare(Orient(sort, rank_a),
                                   ColumnOf(b.segment, key)->dictionary()[Orient(sort, rank_b)]);
    if (order != 0) return (order < 0) != sort.descending;
  }
  return false;
}

void TopHits::BeginSegment(const Segment& segment) {
  current_ = static_cast<uint32_t>(segments_.size());
  segments_.push_back(&segment);
  for (const SortKey& key : request_.sort) columns_.push_back(segment.Find(key.column));
  best_rank_ = request_.after.empty() ? kLowest : RankHere(request_.after[0]);
  worst_rank_ = kHighest;
  UpdateWorstRank();
}

void TopHits::UpdateWorstRank() {
  if (heap_.size() < request_.limit) return;
  const Candidate& worst = heap_.front();
  const bool is_comparable = worst.segment == current_ || !HasTerms(request_.sort[0].column.kind);
  worst_rank_ = is_comparable ? worst.rank : RankHere(ValueOf(worst, 0));
}

void TopHits::Offer(uint32_t row) {
  const Candidate candidate{RankOf(current_, row, 0), current_, row};
  if (candidate.rank > worst_rank_ || candidate.rank < best_rank_) return;
  const SortValues& after = request_.after;
  if (candidate.rank == best_rank_ && !after.empty() &&
      CompareSortValues(request_.sort, ValuesOf(candidate, after.size()), after) <= 0) {
    return;
  }
  const bool by_number = !HasTerms(request_.sort[0].column.kind);
  const auto precedes = [this, by_number](const Candidate& a, const Candidate& b) {
    return by_number && a.rank != b.rank ? a.rank < b.rank : Precedes(a, b);
  };
  if (heap_.size() == request_.limit) {
    if (!precedes(candidate, heap_.front())) return;
    std::ranges::pop_heap(heap_, precedes);
    heap_.pop_back();
  }
  heap_.push_back(candidate);
  std::ranges::push_heap(heap_, precedes);
  UpdateWorstRank();
}

void TopHits::DropOutsideBounds(RowSet& rows) const {
  const SortKey& sort = request_.sort[0];
  const Column* column = ColumnOf(current_, 0);
  if (column == nullptr || !column->is_dense() ||
      (best_rank_ == kLowest && worst_rank_ == kHighest))
    return;
  const int64_t missing = MissingRank(sort);
  if (column->has_gaps() && missing >= best_rank_ && missing <= worst_rank_) return;
  const auto codes = sort.descending ? column->CodesBetween(~worst_rank_, ~best_rank_)
                                     : column->CodesBetween(best_rank_, worst_rank_);
  if (codes) {
    column->KeepRows(rows, *codes);
  } else {
    rows.Clear();
  }
}

void TopHits::Collect(const RowSet& rows, bool in_time_order) {
  const SortKey& sort = request_.sort[0];
  const bool is_sorted =
      in_time_order && sort.column == segments_[current_]->time_ref() && !sort.missing_first;
  // Rows run from new to old, and most keys grow with time, so this meets the best rows early.
  // Chunks start small, so that the bounds tighten before most rows are scanned.
  const bool backwards = !sort.descending;
  Span left = rows.window();
  for (uint32_t size = 64; !left.empty(); size *= 2) {
    const uint32_t taken = std::min(size, left.size());
    if (is_sorted) {
      const int64_t next = RankOf(current_, backwards ? left.end - 1 : left.begin, 0);
      if (next > worst_rank_ && next != MissingRank(sort)) return;
    }
    RowSet chunk(
        rows, backwards ? Span{left.end - taken, left.end} : Span{left.begin, left.begin + taken});
    DropOutsideBounds(chunk);
    const auto offer = [this](uint32_t row) { Offer(row); };
    if (backwards) {
      chunk.ForEachBackwards(offer);
      left.end -= taken;
    } else {
      chunk.ForEach(offer);
      left.begin += taken;
    }
  }
}

std::vector<Hit> TopHits::Finish() {
  std::ranges::sort(heap_,
                    [this](const Candidate& a, const Candidate& b) { return Precedes(a, b); });
  std::vector<Hit> hits;
  hits.reserve(heap_.size());
  for (const Candidate& candidate : heap_) {
    hits.push_back(
        {ValuesOf(candidate, request_.sort.size()), {segments_[candidate.segment], candidate.row}});
  }
  return hits;
}

}  // namespace ordex

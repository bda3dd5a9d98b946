#include "index/store/snapshot.h"

#include "base/hash.h"

namespace ordex {
namespace {

template <typename Visit>
void ForEachRowWithId(const Snapshot& snapshot, std::string_view id, Visit visit) {
  const uint64_t hash = StableHash(id);
  for (const LiveSegment& live : snapshot.segments) live.segment->id_table().Prefetch(hash);
  for (const LiveSegment& live : snapshot.segments) {
    const Segment& segment = *live.segment;
    segment.id_table().ForEachCandidate(hash, [&](uint32_t row) {
      if (!live.IsDead(row) && segment.HasId(row, id)) visit(RowRef{&segment, row});
    });
  }
}

}  // namespace

void LiveSegment::Kill(std::span<const uint32_t> rows) {
  if (rows.empty()) return;
  auto bits = dead_rows != nullptr
                  ? std::make_shared<std::vector<uint64_t>>(*dead_rows)
                  : std::make_shared<std::vector<uint64_t>>((segment->row_count() + 63) / 64);
  for (const uint32_t row : rows) {
    uint64_t& word = (*bits)[row / 64];
    const uint64_t bit = uint64_t{1} << (row % 64);
    Require((word & bit) == 0, "a row dies once");
    word |= bit;
  }
  dead_rows = std::move(bits);
  dead_count += static_cast<uint32_t>(rows.size());
}

LiveSegment LiveSegment::Without(const RowBits& bits) const {
  LiveSegment rest = *this;
  if (bits.empty()) return rest;
  auto dead = std::make_shared<RowBits>(bits);
  rest.dead_count = 0;
  for (size_t i = 0; i < bits.size(); ++i) {
    if (dead_rows != nullptr) (*dead)[i] |= (*dead_rows)[i];
    rest.dead_count += std::popcount((*dead)[i]);
  }
  rest.dead_rows = std::move(dead);
  return rest;
}

LiveSegment LiveSegment::Only(const RowBits& bits) const {
  RowBits others((segment->row_count() + 63) / 64, ~uint64_t{0});
  others.back() >>= 63 - ((segment->row_count() - 1) % 64);
  for (size_t i = 0; i < bits.size(); ++i) others[i] &= ~bits[i];
  return Without(others);
}

uint32_t LiveSegment::CountLive(Span rows) const {
  if (dead_count == 0) return rows.size();
  uint32_t count = 0;
  ForEachWindow(rows, [&](RowSet& live) { count += live.Count(); });
  return count;
}

StoredOrder ReadOrder(RowRef row, bool with_source) {
  const Segment& segment = *row.segment;
  const std::string_view merchant = segment.MerchantOf(row.row);
  StoredOrder order{
      .merchant = std::string(merchant.empty() ? segment.RoutingOf(row.row) : merchant),
      .id = segment.IdOf(row.row),
      .stamp = segment.StampOf(row.row),
      .presence = segment.PresenceOf(row.row)};
  if (with_source) segment.SourceOf(row.row).Read(order.source);
  order.source.resize(SplitStored(order.source).source.size());
  return order;
}

std::optional<RowRef> Snapshot::Find(std::string_view merchant, std::string_view id) const {
  std::optional<RowRef> found;
  ForEachRowWithId(*this, id, [&](RowRef row) {
    if (row.segment->MerchantOf(row.row) == merchant) found = row;
  });
  return found;
}

std::vector<RowRef> Snapshot::FindAll(std::string_view id) const {
  std::vector<RowRef> found;
  ForEachRowWithId(*this, id, [&](RowRef row) { found.push_back(row); });
  return found;
}

uint64_t Snapshot::CountOrders() const {
  uint64_t count = 0;
  for (const LiveSegment& live : segments)
    count += live.CountLive({0, live.segment->order_count()});
  return count;
}

}  // namespace ordex

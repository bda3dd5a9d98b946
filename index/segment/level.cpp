#include "index/segment/level.h"

#include "index/segment/segment.h"

namespace ordex {

Level::Level(const Level& above, ColumnRef nested) : segment_(above.segment_), above_(&above) {
  // It has an entry for each item: the number of its parent among those of the order.
  const Column* items = segment_.Find(nested);
  for (uint32_t order = 0; order < segment_.order_count(); ++order) {
    first_of_order_.push_back(static_cast<uint32_t>(parents_.size()));
    const uint32_t first_parent = above.above_ == nullptr ? order : above.first_of_order_[order];
    const Span entries = items != nullptr ? items->Entries(order) : Span();
    for (uint32_t entry = entries.begin; entry < entries.end; ++entry)
      parents_.push_back(first_parent + static_cast<uint32_t>(items->ValueAt(entry)));
  }
}

const Level& Level::Below(ColumnRef nested) const {
  const std::lock_guard lock(mutex_);
  std::unique_ptr<Level>& level = below_[nested.id];
  if (level == nullptr) level.reset(new Level(*this, nested));
  return *level;
}

Span Level::ItemsOf(Span parents) const {
  const auto first_from = [this](uint32_t parent) {
    return static_cast<uint32_t>(std::ranges::lower_bound(parents_, parent) - parents_.begin());
  };
  return {first_from(parents.begin), first_from(parents.end)};
}

const Column* Level::Find(ColumnRef column) const {
  if (above_ == nullptr) return segment_.Find(column);
  const std::lock_guard lock(mutex_);
  const auto [entry, is_new] = columns_.try_emplace({column.id, column.kind});
  if (is_new) entry->second = Regroup(column);
  return entry->second != nullptr ? &entry->second->column() : nullptr;
}

std::unique_ptr<OwnedColumn> Level::Regroup(ColumnRef column) const {
  const Column* stored = segment_.Find(column);
  const Column* owners = column.id >= kFirstFieldColumn ? segment_.Find(OwnersOf(column)) : nullptr;
  if (stored == nullptr || owners == nullptr) return nullptr;
  ColumnValues values;
  ColumnValues items;
  stored->AppendTo(0, values);
  owners->AppendTo(0, items);
  for (size_t i = 0; i < values.rows.size(); ++i)
    values.rows[i] = first_of_order_[values.rows[i]] + static_cast<uint32_t>(items.values[i]);
  return std::make_unique<OwnedColumn>(column, static_cast<uint32_t>(parents_.size()), values);
}

}  // namespace ordex

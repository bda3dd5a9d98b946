#include "index/store/changed_rows.h"

#include <algorithm>

namespace ordex {

std::vector<ChangedRow> RowsChangedAfter(const Snapshot& snapshot, int64_t after_seq, size_t limit,
                                         const RowChoice& choice) {
  // Taking the oldest segments first, and their oldest rows first, lowers `last_seq` soonest.
  std::vector<const LiveSegment*> segments;
  for (const LiveSegment& live : snapshot.segments) {
    if (live.live_count() > 0) segments.push_back(&live);
  }
  std::ranges::sort(segments, {}, [](const LiveSegment* live) {
    return live->segment->Find(kSeqColumn)->Decode(0);
  });

  std::vector<ChangedRow> found;
  int64_t last_seq = kHighest;
  const auto cut_to_limit = [&] {
    if (found.size() <= limit) return;
    const auto end = found.begin() + static_cast<ptrdiff_t>(limit);
    std::ranges::nth_element(found, end, {}, &ChangedRow::seq);
    last_seq = end->seq - 1;
    found.erase(end, found.end());
  };
  for (const LiveSegment* live : segments) {
    const Segment& segment = *live->segment;
    const Column& seqs = *segment.Find(kSeqColumn);
    if (!seqs.CodesBetween(after_seq + 1, last_seq)) continue;
    const auto collect = [&](RowSet& rows) {
      const std::optional<Column::CodeRange> codes = seqs.CodesBetween(after_seq + 1, last_seq);
      if (!codes) return;
      seqs.KeepRows(rows, *codes);
      rows.ForEach([&](uint32_t row) {
        if (choice.with_markers || segment.PresenceOf(row) != Presence::kMarker)
          found.push_back({seqs.ValueAt(row), {&segment, row}});
      });
      if (found.size() / 2 > limit) cut_to_limit();
    };
    if (!choice.merchants) {
      live->ForEachWindow({0, segment.row_count()}, collect);
      continue;
    }
    for (const std::string& merchant : *choice.merchants) {
      live->ForEachWindow(segment.RunOf(merchant, kLowest, kHighest), collect);
      live->ForEachWindow(segment.TombstonesOf(merchant), collect);
    }
  }
  cut_to_limit();
  std::ranges::sort(found, {}, &ChangedRow::seq);
  return found;
}

}  // namespace ordex

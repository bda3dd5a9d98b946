#include "node/shard_digests.h"

#include "base/hash.h"

namespace ordex {

uint64_t DigestOfRow(RowRef row, std::string& source) {
  const Segment& segment = *row.segment;
  segment.SourceOf(row.row).Read(source);
  uint64_t digest = (4 * static_cast<uint64_t>(segment.NumberOf(kVersionColumn, row.row))) +
                    static_cast<uint64_t>(segment.PresenceOf(row.row));
  const std::string id = segment.IdOf(row.row);
  for (const std::string_view part : {segment.MerchantOf(row.row), segment.RoutingOf(row.row),
                                      std::string_view(id), std::string_view(source)})
    digest = StableHash(part, digest);
  return digest;
}

void AddToDigest(IndexId index, const Snapshot& snapshot, std::vector<DigestPart>& digest) {
  std::string source;
  for (const LiveSegment& live : snapshot.segments) {
    live.ForEachLiveRow([&](uint32_t row) {
      const Stamp stamp = live.segment->StampOf(row);
      DigestPart& part = digest[StableHash(live.segment->IdOf(row)) % digest.size()];
      part.sum += StableHash(fmt::format("{} {} {}", index, stamp.term, stamp.seq),
                             DigestOfRow({live.segment.get(), row}, source));
      part.last_seq = std::max(part.last_seq, stamp.seq);
    });
  }
}

void CountLargeMerchants(const Snapshot& snapshot, ByName<uint64_t>& counts) {
  constexpr uint64_t kSamples = 16;
  std::set<std::string_view> merchants;
  for (const LiveSegment& live : snapshot.segments) {
    const uint32_t orders = live.segment->order_count();
    for (uint64_t i = 0; orders > 0 && i < kSamples; ++i)
      merchants.insert(live.segment->MerchantOf(static_cast<uint32_t>(i * orders / kSamples)));
  }
  merchants.erase("");  // That of a plain index.
  for (const std::string_view merchant : merchants) {
    uint64_t& count = counts[std::string(merchant)];
    for (const LiveSegment& live : snapshot.segments)
      count += live.CountLive(live.segment->RunOf(merchant, kLowest, kHighest));
  }
}

}  // namespace ordex

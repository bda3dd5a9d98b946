#include "index/segment/postings.h"

#include <algorithm>
#include <memory>
#include <vector>

namespace ordex {
namespace {

constexpr uint32_t kSkipInterval = 64;
constexpr size_t kMaxVarintBytes = 5;

// Leads to the start of a block of gaps.
struct Skip {
  uint32_t previous_row;
  uint32_t offset;
};

// From here up, a bitmap takes at most four bytes a posting and is far quicker to read.
bool IsBitmap(uint64_t count, uint32_t row_count) { return count * 32 >= row_count; }

char* PutVarint(char* at, uint32_t value) {
  for (; value >= 0x80; value >>= 7) *at++ = static_cast<char>(value | 0x80);
  *at++ = static_cast<char>(value);
  return at;
}

uint32_t TakeVarint(const char*& at) {
  uint32_t value = 0;
  for (int shift = 0;; shift += 7) {
    const auto byte = static_cast<uint8_t>(*at++);
    value |= static_cast<uint32_t>(byte & 0x7F) << shift;
    if (byte < 0x80) return value;
  }
}

char* PutBitmap(char* at, std::span<const uint32_t> rows, uint32_t row_count) {
  auto* bits = reinterpret_cast<uint8_t*>(at);
  std::fill_n(bits, (row_count + 7) / 8, 0);
  for (const uint32_t row : rows) bits[row / 8] |= 1U << (row % 8);
  return at + ((row_count + 7) / 8);
}

char* PutGaps(char* skips, std::span<const uint32_t> rows) {
  char* const gaps = skips + ((rows.size() - 1) / kSkipInterval * sizeof(Skip));
  char* at = gaps;
  uint32_t previous = 0;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (i % kSkipInterval == 0 && i > 0) {
      const Skip skip{previous, static_cast<uint32_t>(at - gaps)};
      std::memcpy(skips + (((i / kSkipInterval) - 1) * sizeof(Skip)), &skip, sizeof(skip));
    }
    at = PutVarint(at, rows[i] - previous);
    previous = rows[i];
  }
  return at;
}

}  // namespace

void Postings::Write(ByteWriter& out, uint32_t row_count, std::span<const uint32_t> starts,
                     std::span<uint32_t> rows) {
  const auto bytes = std::make_unique_for_overwrite<char[]>(  // NOLINT(*-avoid-c-arrays)
      (rows.size() + starts.size()) * (kMaxVarintBytes + 1));
  std::vector<uint32_t> offsets(starts.size());
  char* at = bytes.get();
  for (size_t term = 0; term + 1 < starts.size(); ++term) {
    std::span<uint32_t> list = rows.subspan(starts[term], starts[term + 1] - starts[term]);
    list = list.first(std::unique(list.begin(), list.end()) - list.begin());
    // Most terms of a column such as tracking numbers are in one row, which then stands for the
    // count.
    at = PutVarint(at,
                   list.size() == 1 ? (2 * list[0]) + 1 : static_cast<uint32_t>(2 * list.size()));
    if (list.size() != 1)
      at = IsBitmap(list.size(), row_count) ? PutBitmap(at, list, row_count) : PutGaps(at, list);
    offsets[term + 1] = static_cast<uint32_t>(at - bytes.get());
  }
  Offsets::Write(out, offsets);
  out.Blob({bytes.get(), offsets.back()});
}

uint32_t Postings::Cost(uint32_t ordinal, uint32_t visited) const {
  constexpr uint32_t kSeekCost = 40;
  const char* at = bytes_ + offsets_.Start(ordinal);
  const uint32_t head = TakeVarint(at);
  const uint64_t count = head % 2 == 1 ? 1 : head / 2;
  const uint64_t reading =
      IsBitmap(count, row_count_) ? visited / 128 : 2 * count * visited / row_count_;
  return static_cast<uint32_t>(reading) + (kSeekCost * (1 + (visited / RowSet::kMaxRows)));
}

void Postings::AddRows(uint32_t ordinal, RowSet& rows) const {
  const char* at = bytes_ + offsets_.Start(ordinal);
  const uint32_t head = TakeVarint(at);
  const uint32_t count = head / 2;
  if (head % 2 == 1) {
    if (count - rows.window().begin < rows.window().size()) rows.Add(count);
    return;
  }
  if (IsBitmap(count, row_count_)) {
    at += rows.base() / 8;
    for (uint64_t& word : rows.words()) {
      word |= Load<uint64_t>(at);
      at += sizeof(word);
    }
    return;
  }
  const Span window = rows.window();
  const uint32_t skip_count = (count - 1) / kSkipInterval;
  const auto skip_at = [skips = at](uint32_t i) { return Load<Skip>(skips + (i * sizeof(Skip))); };
  const uint32_t block = PartitionPoint(
      {0, skip_count}, [&](uint32_t i) { return skip_at(i).previous_row < window.begin; });
  const Skip start = block == 0 ? Skip{0, 0} : skip_at(block - 1);
  at += (skip_count * sizeof(Skip)) + start.offset;
  uint32_t row = start.previous_row;
  for (uint32_t i = block * kSkipInterval; i < count; ++i) {
    row += TakeVarint(at);
    if (row >= window.end) return;
    if (row >= window.begin) rows.Add(row);
  }
}

}  // namespace ordex

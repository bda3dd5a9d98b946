#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

// A row is its cells, each after its length as a varint. So joining two rows is appending one.
namespace ordex {

// Where a row was read: its file's number and its line, in an order that is also the rows'.
struct Origin {
  static constexpr int kLineBits = 40;
  uint64_t bits = 0;

  [[nodiscard]] static Origin Of(size_t file, size_t line) { return {(file << kLineBits) | line}; }
  [[nodiscard]] size_t file() const { return bits >> kLineBits; }
  [[nodiscard]] size_t line() const { return bits & ((uint64_t{1} << kLineBits) - 1); }
};

// A table's row has these, then the key of each row that it looks up, and then its fields as JSON.
inline constexpr size_t kOriginCell = 0;
inline constexpr size_t kKeyCell = 1;
inline constexpr size_t kOrderCell = 2;  // The key of its order, unless it is in a look-up table.
inline constexpr size_t kFixedCells = 3;

inline void AppendCell(std::string& row, std::string_view cell) {
  size_t size = cell.size();
  for (; size >= 0x80; size >>= 7) row += static_cast<char>(size | 0x80);
  row += static_cast<char>(size);
  row += cell;
}

// Requires: `row` is not empty.
inline std::string_view TakeCell(std::string_view& row) {
  size_t size = 0;
  size_t at = 0;
  do {
    size |= static_cast<size_t>(row[at] & 0x7F) << (7 * at);
  } while ((row[at++] & 0x80) != 0);
  const std::string_view cell = row.substr(at, size);
  row.remove_prefix(at + size);
  return cell;
}

[[nodiscard]] inline std::string_view CellOf(std::string_view row, size_t place) {
  for (; place > 0; --place) TakeCell(row);
  return TakeCell(row);
}

[[nodiscard]] inline Origin OriginOf(std::string_view row) {
  Origin origin;
  std::memcpy(&origin.bits, TakeCell(row).data(), sizeof(origin.bits));
  return origin;
}

// Whether they differ in more than where they were read.
[[nodiscard]] inline bool RowsDiffer(std::string_view a, std::string_view b) {
  TakeCell(a);
  TakeCell(b);
  return a != b;
}

}  // namespace ordex

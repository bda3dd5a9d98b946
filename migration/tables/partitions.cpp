#include "migration/tables/partitions.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "base/hash.h"
#include "base/text.h"

// A record is three cells: the key, the table's number as a byte, and the row.
namespace ordex {
namespace {

constexpr size_t kPartitionCount = 256;
// So deep, only one key's rows can still be together.
constexpr uint64_t kMaxDepth = 3;

struct Record {
  std::string_view key;
  TableRow row;

  static Record Take(std::string_view& bytes) {
    return {TakeCell(bytes), {static_cast<uint8_t>(TakeCell(bytes)[0]), TakeCell(bytes)}};
  }
};

absl::Status SpillFailure() {
  return Error(Fault::kNoSpace,
               "the join cannot use its temporary file: {}; name another folder with --spill",
               std::generic_category().message(errno));
}

}  // namespace

Partitions::Partitions(JoinLimits limits, uint64_t depth)
    : limits_(std::move(limits)), depth_(depth), partitions_(kPartitionCount) {}

Partitions::~Partitions() {
  if (file_ >= 0) close(file_);
}

absl::Status Partitions::Add(std::string_view key, TableRow row) {
  Partition& partition = partitions_[StableHash(key, depth_) % kPartitionCount];
  const size_t before = partition.buffer.size();
  const auto table = static_cast<char>(row.table);
  for (const std::string_view cell : {key, std::string_view(&table, 1), row.cells})
    AppendCell(partition.buffer, cell);
  partition.size += partition.buffer.size() - before;
  // A few of these are filled at once, and a string may have twice the room that it needs.
  return partition.buffer.size() < limits_.memory_bytes / 16 / kPartitionCount ? absl::OkStatus()
                                                                               : Spill(partition);
}

absl::Status Partitions::Spill(Partition& partition) {
  if (file_ < 0) {
    std::error_code ignored;
    std::string path =
        (limits_.spill_folder.empty() ? std::filesystem::temp_directory_path(ignored).string()
                                      : limits_.spill_folder) +
        "/ordex-XXXXXX";
    file_ = mkostemp(path.data(), O_CLOEXEC);
    if (file_ < 0 || unlink(path.c_str()) != 0) return SpillFailure();
  }
  partition.chunks.emplace_back(file_size_, partition.buffer.size());
  for (std::string_view left = partition.buffer; !left.empty();) {
    const ssize_t written = write(file_, left.data(), left.size());
    if (written < 0) return SpillFailure();
    left.remove_prefix(written);
    file_size_ += written;
  }
  partition.buffer.clear();
  return absl::OkStatus();
}

absl::Status Partitions::ReadChunk(std::pair<uint64_t, size_t> chunk, std::string& out) const {
  const auto [offset, size] = chunk;
  out.resize(out.size() + size);
  const ssize_t count = pread(file_, &out[out.size() - size], size, static_cast<off_t>(offset));
  return std::cmp_equal(count, size) ? absl::OkStatus() : SpillFailure();
}

absl::Status Partitions::SortAndVisit(Partition& partition, const Visitor& visit) const {
  std::string bytes;
  bytes.reserve(partition.size);
  for (const auto& chunk : partition.chunks) RETURN_IF_ERROR(ReadChunk(chunk, bytes));
  bytes += std::exchange(partition.buffer, {});
  std::vector<std::pair<uint64_t, size_t>> order;  // The hash of each record's key, and its offset.
  for (std::string_view left = bytes; !left.empty();) {
    const size_t offset = bytes.size() - left.size();
    order.emplace_back(StableHash(Record::Take(left).key), offset);
  }
  const auto record_at = [&bytes](size_t offset) {
    std::string_view left = std::string_view(bytes).substr(offset);
    return Record::Take(left);
  };
  std::ranges::sort(order, [&](const auto& a, const auto& b) {
    if (a.first != b.first) return a.first < b.first;
    return std::pair(record_at(a.second).key, a.second) <
           std::pair(record_at(b.second).key, b.second);
  });
  std::vector<TableRow> rows;
  for (size_t i = 0; i < order.size(); ++i) {
    const Record record = record_at(order[i].second);
    rows.push_back(record.row);
    if (i + 1 < order.size() && record_at(order[i + 1].second).key == record.key) continue;
    RETURN_IF_ERROR(visit(rows));
    rows.clear();
  }
  return absl::OkStatus();
}

absl::Status Partitions::DealAgain(Partition& partition, const Visitor& visit) const {
  Partitions parts(limits_, depth_ + 1);
  for (size_t i = 0; i <= partition.chunks.size(); ++i) {
    std::string bytes;
    if (i < partition.chunks.size()) RETURN_IF_ERROR(ReadChunk(partition.chunks[i], bytes));
    for (std::string_view left = i < partition.chunks.size() ? bytes : partition.buffer;
         !left.empty();) {
      const Record record = Record::Take(left);
      if (depth_ == kMaxDepth)
        return Error(Fault::kTooLarge,
                     "the rows with the key {} take {} MB, more than a quarter of --memory-mb",
                     Quoted(record.key), partition.size >> 20);
      RETURN_IF_ERROR(parts.Add(record.key, record.row));
    }
  }
  return parts.Drain(visit, [](double) {});
}

absl::Status Partitions::Drain(const Visitor& visit,
                               const std::function<void(double share)>& on_progress) {
  for (size_t i = 0; i < kPartitionCount; ++i) {
    Partition& partition = partitions_[i];
    RETURN_IF_ERROR(partition.size > limits_.memory_bytes / 4 ? DealAgain(partition, visit)
                                                              : SortAndVisit(partition, visit));
    on_progress(static_cast<double>(i + 1) / kPartitionCount);
  }
  return absl::OkStatus();
}

}  // namespace ordex

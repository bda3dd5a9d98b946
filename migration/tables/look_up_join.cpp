#include "migration/tables/look_up_join.h"

#include <absl/container/flat_hash_map.h>

#include "base/arena.h"
#include "base/hash.h"
#include "base/text.h"

namespace ordex {
namespace {

class Join : public LookUpJoin {
 protected:
  explicit Join(Parts parts) : parts_(std::move(parts)) {}

  // `found` is empty if there is none.
  absl::Status Pass(std::string_view row, std::string_view found) {
    joined_.assign(row).append(found);
    if (!found.empty()) return parts_.next(joined_);
    if (const std::string_view key = CellOf(row, parts_.key_cell);
        !key.empty() && missed_count_++ == 0)
      missed_key_ = key;
    return parts_.next(joined_.append(parts_.table.cell_count(), '\0'));
  }

  void Replace(std::string_view& earlier, std::string_view later) const {
    if (!earlier.empty() && RowsDiffer(earlier, later))
      parts_.report.Reject(OriginOf(earlier), ReplacedBy(OriginOf(later)));
    earlier = later;
  }

  void NoteMisses() const {
    if (missed_count_ == 0) return;
    parts_.report.Note(
        fmt::format("{} rows name a key that {} lacks, such as {}, and go without its fields",
                    missed_count_, parts_.table.name, Quoted(missed_key_)));
  }

  [[nodiscard]] const Parts& parts() const { return parts_; }

 private:
  Parts parts_;
  std::string joined_;
  size_t missed_count_ = 0;
  std::string missed_key_;
};

class MemoryJoin final : public Join {
 public:
  explicit MemoryJoin(Parts parts) : Join(std::move(parts)) {}

  absl::Status Fill() {
    return parts().read([this](std::string_view row) {
      row = arena_.Copy(row);
      Replace(rows_[CellOf(row, kKeyCell)], row);
      return absl::OkStatus();
    });
  }

  absl::Status Add(std::string_view row) override {
    const auto found = rows_.find(CellOf(row, parts().key_cell));
    return Pass(row, found != rows_.end() ? found->second : "");
  }

  absl::Status Finish() override {
    NoteMisses();

    return absl::OkStatus();
  }

 private:
  Arena arena_;
  absl::flat_hash_map<std::string_view, std::string_view> rows_;
};

// A key that many rows name is salted: it gets another suffix every so many rows, which spreads
// them over the partitions, and the row that they look up goes to each of those.
class DiskJoin final : public Join {
 public:
  DiskJoin(Parts parts, const JoinLimits& limits)
      : Join(std::move(parts)), partitions_(limits), bytes_per_salt_(limits.memory_bytes / 1024) {}

  absl::Status Add(std::string_view row) override {
    const std::string_view key = CellOf(row, parts().key_cell);
    if (key.empty()) return Pass(row, "");
    if (const auto hot = hot_bytes_.find(key); hot != hot_bytes_.end())
      return partitions_.Add(Salted(key, 1 + ((hot->second += row.size()) / bytes_per_salt_)),
                             {kAsking, row});
    if (IsHot(key, row.size())) hot_bytes_.try_emplace(key);
    return partitions_.Add(Salted(key, 0), {kAsking, row});
  }

  absl::Status Finish() override {
    RETURN_IF_ERROR(parts().read([this](std::string_view row) {
      const std::string_view key = CellOf(row, kKeyCell);
      const auto hot = hot_bytes_.find(key);
      for (size_t salt = hot == hot_bytes_.end() ? 0 : 1 + (hot->second / bytes_per_salt_);
           salt > 0; --salt)
        RETURN_IF_ERROR(partitions_.Add(Salted(key, salt), {kCopy, row}));
      return partitions_.Add(Salted(key, 0), {kFound, row});
    }));
    RETURN_IF_ERROR(
        partitions_.Drain([this](std::span<const TableRow> rows) { return Match(rows); },
                          [this](double share) {
                            parts().report.ShowProgress("joining " + parts().table.name, share);
                          }));
    NoteMisses();
    return absl::OkStatus();
  }

 private:
  enum Side : uint8_t { kAsking, kFound, kCopy };

  // Each slot follows the key that has the majority of its bytes.
  bool IsHot(std::string_view key, size_t bytes) {
    const uint64_t hash = StableHash(key);
    auto& [leader, lead] = leaders_[hash % leaders_.size()];
    if (lead <= 0) leader = hash;
    lead += (leader == hash ? 1 : -1) * static_cast<int64_t>(bytes);
    if (std::cmp_less(lead, bytes_per_salt_)) return false;
    lead = 0;
    return true;
  }

  std::string_view Salted(std::string_view key, size_t salt) {
    return salted_.assign(key).append(salt == 0 ? "\x1E" : "\x1E" + std::to_string(salt));
  }

  absl::Status Match(std::span<const TableRow> rows) {
    std::string_view found;
    for (const TableRow& row : rows) {
      if (row.table == kFound) Replace(found, row.cells);
      if (row.table == kCopy) found = row.cells;
    }
    for (const TableRow& row : rows) {
      if (row.table == kAsking) RETURN_IF_ERROR(Pass(row.cells, found));
    }
    return absl::OkStatus();
  }

  Partitions partitions_;
  size_t bytes_per_salt_;
  std::vector<std::pair<uint64_t, int64_t>> leaders_{4096};
  StringMap<size_t> hot_bytes_;  // Since the key was found to be hot.
  std::string salted_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<LookUpJoin>> LookUpJoin::InMemory(Parts parts) {
  auto join = std::make_unique<MemoryJoin>(std::move(parts));
  RETURN_IF_ERROR(join->Fill());
  return join;
}

std::unique_ptr<LookUpJoin> LookUpJoin::OnDisk(Parts parts, const JoinLimits& limits) {
  return std::make_unique<DiskJoin>(std::move(parts), limits);
}

}  // namespace ordex

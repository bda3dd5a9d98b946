#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include "index/report/evaluator.h"
#include "index/report/report.h"

namespace ordex {

// The groups of a report, with their measures so far. As Inputs, its rows are the groups.
class GroupTable final : public Inputs {
 public:
  // `report` must outlive it.
  explicit GroupTable(const Report& report) : report_(report) {}

  // Takes up to kBatchRows. With a `sign` of -1 it takes rows out again, which only counts and
  // exact sums allow.
  [[nodiscard]] absl::Status Add(Evaluator& evaluator, const Inputs& inputs, Selection rows,
                                 int sign = 1);
  // These do the same in two steps, for a caller that has its own way to count and add whole
  // numbers.
  [[nodiscard]] std::vector<uint32_t> GroupsOf(Evaluator& evaluator, const Inputs& inputs,
                                               Selection rows);
  void AddTally(uint32_t group, size_t measure, int64_t count, Datum sum);
  [[nodiscard]] absl::Status CheckSize() const;

  [[nodiscard]] std::string Encode() const;
  // Adds the groups of a table with the same kinds of columns and measures.
  [[nodiscard]] absl::Status Merge(std::string_view encoded);
  // A report without columns has its one group even if there are no rows.
  void MakeWhole() { FindGroup(""); }

  [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(keys_.size()); }
  [[nodiscard]] size_t bytes() const { return bytes_; }
  // Whether it has lost all its rows, going by the first measure.
  [[nodiscard]] bool IsEmpty(uint32_t group) const {
    return states_[group * report_.measures.size()].count == 0;
  }
  [[nodiscard]] Datum At(uint32_t group, size_t column) const;
  [[nodiscard]] absl::Status Read(const Expr& input, Selection rows,
                                  std::span<Datum> out) const override;

 private:
  struct State {
    Datum value = 0;
    int64_t count = 0;
  };

  // Neighbouring rows of one group.
  struct Run {
    uint32_t group;
    uint32_t begin;
    uint32_t end;
  };

  uint32_t FindGroup(std::string_view key);
  std::vector<Run> FindGroups(Evaluator& evaluator, const Inputs& inputs, Selection rows);
  // `values` is empty for count(*).
  void AddValues(size_t measure, std::span<const Run> runs, const Data& values, int sign);
  void Combine(const Measure& measure, State& state, State other);
  void AddDistinct(size_t state, std::string_view value);

  const Report& report_;
  Arena arena_;
  size_t bytes_ = 0;
  absl::flat_hash_map<std::string_view, uint32_t> groups_;
  std::vector<std::string_view> keys_;
  Data key_values_;
  std::vector<State> states_;  // By group, then by measure.
  absl::flat_hash_set<std::pair<size_t, std::string_view>>
      distinct_;  // With the place of its state.
  bool has_overflowed_ = false;
  std::string scratch_;
};

}  // namespace ordex

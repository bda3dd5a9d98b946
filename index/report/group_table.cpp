#include "index/report/group_table.h"

#include "index/report/arithmetic.h"
#include "index/search/aggregate.h"

// Encoded, it is data: the number of groups; each one's key as a text, and two for each state; and
// then, to the end, the place of a state and a distinct value of it as a text.
namespace ordex {
namespace {

using Kind = Measure::Kind;

// Roughly what an entry of a hash table takes, with the room to grow.
constexpr size_t kEntryBytes = 48;

SqlType TypeOfState(const Measure& measure) {
  return measure.kind == Kind::kMin || measure.kind == Kind::kMax ? measure.value.type
                                                                  : SqlType::kBigint;
}

}  // namespace

uint32_t GroupTable::FindGroup(std::string_view key) {
  if (const auto known = groups_.find(key); known != groups_.end()) return known->second;
  key = keys_.emplace_back(arena_.Copy(key));
  groups_[key] = size() - 1;
  bytes_ += kEntryBytes + key.size() + (sizeof(Datum) * report_.columns.size()) +
            (sizeof(State) * report_.measures.size());
  while (!key.empty()) key_values_.push_back(TakeDatum(key));
  states_.resize(states_.size() + report_.measures.size());
  return size() - 1;
}

// Equal texts from one column mostly have one address, so the data themselves serve to recall an
// earlier row of the batch.
std::vector<GroupTable::Run> GroupTable::FindGroups(Evaluator& evaluator, const Inputs& inputs,
                                                    Selection rows) {
  constexpr int kSlotBits = 10;
  const size_t row_count = rows.size();
  std::vector<Data> columns;
  columns.reserve(report_.columns.size());
  for (const Expr& column : report_.columns)
    columns.push_back(evaluator.Evaluate(column, inputs, rows));
  // Without a branch, since runs may be of any length.
  std::array<uint8_t, kBatchRows> differs{1};
  for (const Data& column : columns) {
    const Datum* values = column.data();
    for (size_t row = 1; row < row_count; ++row)
      differs[row] |= values[row] != values[row - 1] ? 1 : 0;
  }
  std::array<uint32_t, kBatchRows + 1> starts;  // NOLINT(*-member-init)
  size_t run_count = 0;
  for (uint32_t row = 0; row < row_count; ++row) {
    starts[run_count] = row;
    run_count += differs[row];
  }
  starts[run_count] = static_cast<uint32_t>(row_count);

  std::vector<Run> runs(run_count);
  std::array<uint16_t, 1 << kSlotBits> earlier{};
  for (size_t run = 0; run < run_count; ++run) {
    const uint32_t row = starts[run];
    uint64_t hash = 0;
    for (const Data& column : columns)
      hash = (hash + static_cast<uint64_t>(column[row])) * 0x9E3779B97F4A7C15;
    const Run other = runs[std::exchange(earlier[hash >> (64 - kSlotBits)], run)];
    runs[run] = {other.group, row, starts[run + 1]};
    if (run > 0 && std::ranges::all_of(columns, [&](const Data& column) {
          return column[row] == column[other.begin];
        }))
      continue;
    scratch_.clear();
    for (size_t i = 0; i < columns.size(); ++i)
      AppendDatum(report_.columns[i].type, columns[i][row], scratch_);
    runs[run].group = FindGroup(scratch_);
  }
  return runs;
}

void GroupTable::Combine(const Measure& measure, State& state, State other) {
  const SqlType type = measure.value.type;
  if (measure.kind == Kind::kSum && type == SqlType::kFloat) {
    const std::optional<Datum> sum = Calculate(Expr::Op::kAdd, type, state.value, other.value);
    has_overflowed_ |= !sum;
    state.value = sum.value_or(0);
  } else if (measure.kind <= Kind::kSum) {
    has_overflowed_ |= __builtin_add_overflow(state.value, other.value, &state.value);
  } else if (other.count > 0) {
    const auto [less, more] = measure.kind == Kind::kMin ? std::pair(other.value, state.value)
                                                         : std::pair(state.value, other.value);
    if (state.count == 0 || (IsText(type) ? TextOf(less) < TextOf(more) : less < more)) {
      bytes_ += IsText(type) ? TextOf(other.value).size() : 0;
      state.value = IsText(type) ? TextDatum(arena_.Copy(TextOf(other.value))) : other.value;
    }
  }
  state.count += other.count;
}

void GroupTable::AddDistinct(size_t state, std::string_view value) {
  if (distinct_.contains({state, value})) return;
  distinct_.emplace(state, arena_.Copy(value));
  bytes_ += kEntryBytes + value.size();
  ++states_[state].value;
}

void GroupTable::AddValues(size_t measure, std::span<const Run> runs, const Data& values,
                           int sign) {
  const Measure& of = report_.measures[measure];
  const bool is_additive =
      of.kind == Kind::kCount || (of.kind == Kind::kSum && IsWhole(of.value.type));
  for (const Run run : runs) {
    const size_t place = (run.group * report_.measures.size()) + measure;
    // No number of 64-bit integers that there can be overflows 128 bits.
    unsigned __int128 sum = 0;
    int64_t count = values.empty() ? run.end - run.begin : 0;
    for (const Datum value : values.empty()
                                 ? std::span<const Datum>()
                                 : std::span(values).subspan(run.begin, run.end - run.begin)) {
      if (value == kNull) continue;
      if (is_additive) {
        sum += value;
        ++count;
      } else if (of.kind == Kind::kDistinct) {
        scratch_.clear();
        AppendDatum(of.value.type, value, scratch_);
        AddDistinct(place, scratch_);
      } else {
        Combine(of, states_[place], {sign > 0 ? value : -value, sign});
      }
    }
    if (is_additive) AddTally(run.group, measure, sign * count, sign * static_cast<Datum>(sum));
  }
}

void GroupTable::AddTally(uint32_t group, size_t measure, int64_t count, Datum sum) {
  State& state = states_[(group * report_.measures.size()) + measure];
  state.value += report_.measures[measure].kind == Kind::kCount ? count : sum;
  state.count += count;
}

std::vector<uint32_t> GroupTable::GroupsOf(Evaluator& evaluator, const Inputs& inputs,
                                           Selection rows) {
  std::vector<uint32_t> groups;
  for (const Run run : FindGroups(evaluator, inputs, rows)) groups.resize(run.end, run.group);
  return groups;
}

absl::Status GroupTable::Add(Evaluator& evaluator, const Inputs& inputs, Selection rows, int sign) {
  if (rows.empty()) return absl::OkStatus();
  const std::vector<Run> runs = FindGroups(evaluator, inputs, rows);
  for (size_t i = 0; i < report_.measures.size(); ++i) {
    const Measure& measure = report_.measures[i];
    AddValues(i, runs,
              measure == Measure() ? Data() : evaluator.Evaluate(measure.value, inputs, rows),
              sign);
  }
  RETURN_IF_ERROR(evaluator.status());
  return CheckSize();
}

absl::Status GroupTable::CheckSize() const {
  if (has_overflowed_) return BadArgument("a sum is out of the range of its type");
  if (size() <= kMaxGroups && bytes_ <= report_.max_bytes) return absl::OkStatus();
  return Error(Fault::kTooLarge,
               "there are more than {} groups, or they and their distinct values take more than {} "
               "MiB; narrow the query",
               kMaxGroups, report_.max_bytes >> 20);
}

std::string GroupTable::Encode() const {
  std::string out;
  AppendDatum(SqlType::kBigint, size(), out);
  auto state = states_.begin();
  for (const std::string_view key : keys_) {
    AppendDatum(SqlType::kText, TextDatum(key), out);
    for (const Measure& measure : report_.measures) {
      AppendDatum(TypeOfState(measure), state->value, out);
      AppendDatum(SqlType::kBigint, state++->count, out);
    }
  }
  for (const auto& [place, value] : distinct_) {
    AppendDatum(SqlType::kBigint, place, out);
    AppendDatum(SqlType::kText, TextDatum(value), out);
  }
  return out;
}

absl::Status GroupTable::Merge(std::string_view encoded) {
  const size_t stride = report_.measures.size();
  std::vector<uint32_t> groups(static_cast<size_t>(TakeDatum(encoded)));
  for (uint32_t& group : groups) {
    group = FindGroup(TextOf(TakeDatum(encoded)));
    for (size_t i = 0; i < stride; ++i) {
      const State other{TakeDatum(encoded), static_cast<int64_t>(TakeDatum(encoded))};
      if (report_.measures[i].kind != Kind::kDistinct)
        Combine(report_.measures[i], states_[(group * stride) + i], other);
    }
  }
  while (!encoded.empty() && stride > 0) {
    const auto place = static_cast<size_t>(TakeDatum(encoded));
    AddDistinct((groups[place / stride] * stride) + (place % stride), TextOf(TakeDatum(encoded)));
  }
  return CheckSize();
}

Datum GroupTable::At(uint32_t group, size_t column) const {
  const size_t width = report_.columns.size();
  if (column < width) return key_values_[(group * width) + column];
  const size_t measure = (column - width) / 2;
  const State& state = states_[(group * report_.measures.size()) + measure];
  if ((column - width) % 2 == 1) return state.count;
  const Kind kind = report_.measures[measure].kind;
  return state.count > 0 || kind == Kind::kCount || kind == Kind::kDistinct ? state.value : kNull;
}

absl::Status GroupTable::Read(const Expr& input, Selection rows, std::span<Datum> out) const {
  for (size_t i = 0; i < rows.size(); ++i) out[i] = At(rows[i], static_cast<size_t>(input.number));
  return absl::OkStatus();
}

}  // namespace ordex

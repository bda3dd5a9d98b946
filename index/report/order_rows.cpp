#include "index/report/order_rows.h"

#include <numeric>

#include "index/report/row_list.h"

namespace ordex {
namespace {

using Op = Expr::Op;

constexpr size_t kOrderPart = 0;
constexpr size_t kElementPart = 1;
constexpr size_t kFirstJoinPart = 2;
constexpr uint32_t kUnmatched = UINT32_MAX;

std::vector<uint32_t> FirstRows(size_t count) {
  std::vector<uint32_t> rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

}  // namespace

absl::StatusOr<std::shared_ptr<const JoinTable>> JoinTable::Make(const Report::Join& join,
                                                                 std::string rows) {
  auto table = std::make_shared<JoinTable>();
  table->rows_ = std::move(rows);
  for (std::string_view left = table->rows_; !left.empty();) {
    const std::string_view row = RowList::TakeRow(left);
    std::string_view fields = row;
    bool has_null = false;
    for (size_t i = 0; i < join.keys.size(); ++i) has_null |= TakeDatum(fields) == kNull;
    if (has_null) continue;
    auto& matches = table->matches_[row.substr(0, row.size() - fields.size())];
    matches.push_back(static_cast<uint32_t>(fields.data() - table->rows_.data()));
    if (matches.size() > kMaxJoinMatches)
      return Error(
          Fault::kTooLarge,
          "more than {} rows of a joined table have the same key; join on more of its columns",
          kMaxJoinMatches);
  }
  return table;
}

Datum JoinTable::ValueAt(uint32_t match, size_t field) const {
  std::string_view left = std::string_view(rows_).substr(match);
  for (; field > 0; --field) static_cast<void>(TakeDatum(left));
  return TakeDatum(left);
}

OrderRows::OrderRows(const Report& report, const Schema& schema, JoinTables joins)
    : report_(report), joins_(std::move(joins)), reader_(schema) {
  report.ForEachPart([this](const Expr& part) {
    if (part.op == Op::kElement && std::ranges::count(element_inputs_, part) == 0)
      element_inputs_.push_back(part);
  });
}

absl::Status OrderRows::Feed(const Segment& segment, Selection orders, Evaluator& evaluator,
                             Taker take) {
  segment_ = &segment;
  for (size_t first = 0; first < orders.size(); first += kBatchRows) {
    const Selection batch = orders.subspan(first, std::min(kBatchRows, orders.size() - first));
    if (!report_.unnest.empty()) {
      RETURN_IF_ERROR(Unnest(batch, evaluator, take));
    } else if (!joins_.empty()) {
      RETURN_IF_ERROR(
          Pass({{batch.begin(), batch.end()}, FirstRows(batch.size())}, evaluator, take));
    } else {
      RETURN_IF_ERROR(report_.filter.is_true()
                          ? take(batch)
                          : take(evaluator.Filter(report_.filter, *this, batch)));
    }
    evaluator.EndBatch();
    reader_.EndBatch();
  }
  return evaluator.status();
}

absl::Status OrderRows::Unnest(Selection orders, Evaluator& evaluator, Taker take) {
  static constexpr Json kNothing{};
  std::vector<uint32_t> owners;
  element_values_.assign(element_inputs_.size(), {});
  const auto pass_on = [&] {
    const size_t count = owners.size();
    absl::Status status = Pass({std::exchange(owners, {}), FirstRows(count)}, evaluator, take);
    for (Data& values : element_values_) values.clear();
    return status;
  };
  for (const uint32_t order : orders) {
    std::vector<const Json*> elements = reader_.ElementsOf(report_.unnest, *segment_, order);
    if (elements.empty() && report_.keeps_empty) elements.push_back(&kNothing);
    for (const Json* element : elements) {
      owners.push_back(order);
      for (size_t i = 0; i < element_inputs_.size(); ++i) {
        const std::string_view path = element_inputs_[i].text;
        ASSIGN_OR_RETURN(
            element_values_[i].emplace_back(),
            reader_.ValueIn(*element, path.substr(std::min(path.size(), report_.unnest.size() + 1)),
                            element_inputs_[i]));
      }
    }
    // Only between orders, since passing on may read other sources.
    if (owners.size() >= kBatchRows) RETURN_IF_ERROR(pass_on());
  }
  return pass_on();
}

absl::Status OrderRows::Pass(const Parts& parts, Evaluator& evaluator, Taker take) {
  parts_ = &parts;
  if (parts.size() < kFirstJoinPart + joins_.size()) return Join(parts, evaluator, take);
  const std::vector<uint32_t> rows = FirstRows(parts[kOrderPart].size());
  for (size_t first = 0; first < rows.size(); first += kBatchRows) {
    RETURN_IF_ERROR(take(evaluator.Filter(
        report_.filter, *this,
        Selection(rows).subspan(first, std::min(kBatchRows, rows.size() - first)))));
    evaluator.EndBatch();
  }
  return absl::OkStatus();
}

absl::Status OrderRows::Join(const Parts& parts, Evaluator& evaluator, Taker take) {
  const size_t number = parts.size() - kFirstJoinPart;
  const Report::Join& join = report_.joins[number];
  const std::vector<uint32_t> rows = FirstRows(parts[kOrderPart].size());
  std::vector<std::string> keys(rows.size());
  for (const Expr& key : join.keys) {
    const Data values = evaluator.Evaluate(key, *this, rows);
    for (const uint32_t row : rows) AppendDatum(key.type, values[row], keys[row]);
  }
  Parts joined(parts.size() + 1);
  for (const uint32_t row : rows) {
    std::span<const uint32_t> matches = joins_[number]->Find(keys[row]);
    if (matches.empty() && join.keeps_unmatched) matches = {&kUnmatched, 1};
    for (size_t part = 0; part < parts.size(); ++part)
      joined[part].insert(joined[part].end(), matches.size(), parts[part][row]);
    joined.back().insert(joined.back().end(), matches.begin(), matches.end());
    if (joined.back().size() >= kBatchRows)
      RETURN_IF_ERROR(Pass(std::exchange(joined, Parts(joined.size())), evaluator, take));
  }
  return Pass(joined, evaluator, take);
}

absl::Status OrderRows::Read(const Expr& input, Selection rows, std::span<Datum> out) const {
  if (parts_ == nullptr) return reader_.Read(input, *segment_, rows, out);
  const auto table = static_cast<size_t>(input.number);
  const size_t part = input.op == Op::kElement
                          ? kElementPart
                          : (table == 0 ? kOrderPart : kFirstJoinPart + table - 1);
  std::vector<uint32_t> own(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) own[i] = (*parts_)[part][rows[i]];
  if (part == kOrderPart) return reader_.Read(input, *segment_, own, out);
  if (part == kElementPart) {
    const Data& values =
        element_values_[std::ranges::find(element_inputs_, input) - element_inputs_.begin()];
    std::ranges::transform(own, out.begin(),
                           [&values](uint32_t element) { return values[element]; });
    return absl::OkStatus();
  }
  const std::vector<std::string>& paths = report_.joins[table - 1].paths;
  const size_t field = std::ranges::find(paths, input.text) - paths.begin();
  std::ranges::transform(own, out.begin(), [&](uint32_t match) {
    return match == kUnmatched ? kNull : joins_[table - 1]->ValueAt(match, field);
  });
  return absl::OkStatus();
}

}  // namespace ordex

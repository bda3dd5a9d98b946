#include "index/report/row_list.h"

namespace ordex {
namespace {

// Bytes that sort as the value does.
void AppendSortKey(const Report::Order& order, Datum value, std::string& out) {
  out += (value == kNull) == order.nulls_first ? '\0' : '\1';
  if (value == kNull) return;
  const size_t start = out.size();
  if (IsText(order.value.type)) {
    for (const char c : TextOf(value)) out += static_cast<char>(c + 1);  // UTF-8 has no 0xFF.
    out += '\0';
  } else {
    const std::array halves = {__builtin_bswap64(static_cast<uint64_t>((value ^ kNull) >> 64)),
                               __builtin_bswap64(static_cast<uint64_t>(value))};
    out.append(reinterpret_cast<const char*>(halves.data()), sizeof(halves));
  }
  for (size_t i = start; order.descending && i < out.size(); ++i)
    out[i] = static_cast<char>(~out[i]);
}

absl::Status TooManyBytes(size_t most) {
  return Error(Fault::kTooLarge, "the rows take more than {} MiB; narrow the query", most >> 20);
}

size_t SizeOf(const std::pair<std::string, std::string>& row) {
  return sizeof(row) + row.first.size() + row.second.size();
}

}  // namespace

absl::Status RowList::Add(Evaluator& evaluator, const Inputs& inputs, Selection rows) {
  std::vector<Data> values;
  values.reserve(report_.order.size());
  for (const Report::Order& order : report_.order)
    values.push_back(evaluator.Evaluate(order.value, inputs, rows));
  std::vector<uint32_t> kept;
  std::vector<std::string> sort_keys;
  std::string key;
  size_t key_bytes = 0;
  for (size_t i = 0; i < rows.size() && (!values.empty() || rows_.size() + i < report_.limit);
       ++i) {
    key.clear();
    for (size_t j = 0; j < values.size() && key.size() <= kMaxReportBytes; ++j)
      AppendSortKey(report_.order[j], values[j][i], key);
    if (cutoff_ && key >= *cutoff_) continue;
    key_bytes += key.size();
    if (key_bytes > kMaxReportBytes) return TooManyBytes(kMaxReportBytes);
    kept.push_back(rows[i]);
    sort_keys.push_back(key);
  }
  values.clear();
  for (const Expr& column : report_.columns)
    values.push_back(evaluator.Evaluate(column, inputs, kept));
  RETURN_IF_ERROR(evaluator.status());
  for (size_t i = 0; i < kept.size(); ++i) {
    std::string row;
    // Keep() refuses a row that is cut short.
    for (size_t j = 0; j < values.size() && row.size() <= report_.max_bytes; ++j)
      AppendDatum(report_.columns[j].type, values[j][i], row);
    RETURN_IF_ERROR(Keep(std::move(sort_keys[i]), std::move(row)));
  }
  return absl::OkStatus();
}

absl::Status RowList::Keep(std::string sort_key, std::string row) {
  bytes_ += SizeOf(rows_.emplace_back(std::move(sort_key), std::move(row)));
  if (rows_.size() / 2 > report_.limit) Cut();
  return bytes_ <= report_.max_bytes ? absl::OkStatus() : TooManyBytes(report_.max_bytes);
}

void RowList::Cut() {
  if (rows_.size() <= report_.limit) return;
  const auto end = rows_.begin() + static_cast<ptrdiff_t>(report_.limit);
  std::ranges::nth_element(rows_, end);
  cutoff_ = end->first;
  for (auto row = end; row != rows_.end(); ++row) bytes_ -= SizeOf(*row);
  rows_.erase(end, rows_.end());
}

absl::Status RowList::Merge(std::string_view encoded) {
  while (!encoded.empty()) {
    std::string sort_key(TextOf(TakeDatum(encoded)));
    RETURN_IF_ERROR(Keep(std::move(sort_key), std::string(TextOf(TakeDatum(encoded)))));
  }
  return absl::OkStatus();
}

std::string RowList::Encode() {
  Cut();
  if (!report_.order.empty()) std::ranges::sort(rows_);
  std::string out;
  for (const auto& [sort_key, row] : rows_) {
    AppendDatum(SqlType::kText, TextDatum(sort_key), out);
    AppendDatum(SqlType::kText, TextDatum(row), out);
  }
  return out;
}

}  // namespace ordex

#include "migration/tables/csv_rows.h"

#include <csv.h>

#include <algorithm>

#include "base/json.h"
#include "base/text.h"

namespace ordex {

CsvRows::CsvRows(char separator, Sink sink)
    : parser_(std::make_unique<csv_parser>()), sink_(std::move(sink)) {
  constexpr size_t kGrowthBytes = size_t{64} << 10;
  csv_init(parser_.get(), CSV_REPALL_NL);
  csv_set_delim(parser_.get(), separator);
  csv_set_blk_size(parser_.get(), kGrowthBytes);
}

CsvRows::~CsvRows() { csv_free(parser_.get()); }

void CsvRows::OnCell(void* bytes, size_t size, void* self) {
  auto& rows = *static_cast<CsvRows*>(self);
  rows.text_.append(static_cast<const char*>(bytes), size);
  rows.ends_.push_back(rows.text_.size());
}

void CsvRows::OnRowEnd(int terminator, void* self) {
  auto& rows = *static_cast<CsvRows*>(self);
  const std::string_view text = rows.text_;
  if (std::exchange(rows.last_terminator_, terminator) == '\r' && terminator == '\n' &&
      rows.ends_.empty())
    return;
  const size_t first_line = rows.line_;
  if (text.contains('\n')) rows.line_ += std::ranges::count(text, '\n');
  rows.cells_.clear();
  size_t begin = 0;
  for (const size_t end : rows.ends_)
    rows.cells_.emplace_back(&rows.text_[std::exchange(begin, end)], &rows.text_[end]);
  if (rows.status_.ok() && !Trim(text).empty())
    rows.status_ = rows.sink_({first_line, rows.line_, rows.cells_, text});
  ++rows.line_;
  rows.text_.clear();
  rows.ends_.clear();
}

absl::Status CsvRows::Feed(std::string_view bytes) {
  if (csv_parse(parser_.get(), bytes.data(), bytes.size(), OnCell, OnRowEnd, this) !=
          bytes.size() ||
      parser_->entry_pos + text_.size() + ends_.size() > kMaxJsonBytes)
    status_.Update(BadArgument("line {}: the row has more than {} bytes; a quote may not be closed",
                               line_, kMaxJsonBytes));
  return status_;
}

absl::Status CsvRows::Finish() {
  // Only a row's end shows whether its last quote was closed.
  RETURN_IF_ERROR(Feed("\n"));
  if (parser_->entry_pos == 0) return absl::OkStatus();
  return BadArgument("line {}: a quote is not closed, so the rest cannot be read", line_);
}

}  // namespace ordex

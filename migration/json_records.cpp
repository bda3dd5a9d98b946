#include "migration/json_records.h"

#include <algorithm>

#include "base/json.h"
#include "base/text.h"

namespace ordex {
namespace {

bool IsLineEnd(char c) { return c == '\n' || c == '\r'; }

}  // namespace

absl::Status JsonRecords::Feed(std::string_view bytes) {
  while (!bytes.empty()) {
    const char c = bytes[0];
    if (state_ == State::kInLine) {
      TakeLine(bytes);
    } else if (state_ == State::kInValue) {
      RETURN_IF_ERROR(TakeValue(bytes));
    } else if (c == ' ' || c == '\t' || IsLineEnd(c) || c == (in_array_ ? ']' : '[') ||
               (in_array_ && c == ',')) {
      if (c == '[' || c == ']') in_array_ = c == '[';
      CountLine(c);
      bytes.remove_prefix(1);
    } else {
      Begin(c);
    }
  }
  return absl::OkStatus();
}

absl::Status JsonRecords::Finish() {
  if (state_ != State::kBetween) Emit();
  if (in_array_) return BadArgument("line {}: the file ends before the ] of its array", line_);
  return absl::OkStatus();
}

void JsonRecords::CountLine(char c) {
  line_ += c == '\r' || (c == '\n' && previous_ != '\r') ? 1 : 0;
  previous_ = c;
}

void JsonRecords::Begin(char first) {
  state_ = in_array_ ? State::kInValue : State::kInLine;
  previous_ = first;
  record_line_ = line_;
  record_.clear();
  record_bytes_ = depth_ = 0;
}

void JsonRecords::TakeLine(std::string_view& bytes) {
  std::string_view line = bytes.substr(0, bytes.find('\n'));
  line = line.substr(0, line.find('\r'));
  Keep(line);
  bytes.remove_prefix(line.size());
  if (bytes.empty()) return;
  if (Trim(record_) == "{") {  // An indented object, which goes on to its closing bracket.
    state_ = State::kInValue;
    depth_ = 1;
  } else {
    Emit();
  }
}

absl::Status JsonRecords::TakeValue(std::string_view& bytes) {
  size_t size = 0;
  bool is_whole = false;
  while (size < bytes.size() && !is_whole) {
    const char c = bytes[size];
    if (in_string_) {
      if (IsLineEnd(c))
        return BadArgument("line {}: a string is not closed, so the rest cannot be read", line_);
      in_string_ = escaped_ || c != '"';
      escaped_ = !escaped_ && c == '\\';
    } else if (depth_ == 0 && (c == ',' || c == ']')) {
      is_whole = true;
      break;
    } else if (c == '{' || c == '[') {
      ++depth_;
    } else if ((c == '}' || c == ']') && depth_ > 0) {
      is_whole = --depth_ == 0;
    } else {
      in_string_ = c == '"';
    }
    CountLine(c);
    ++size;
  }
  Keep(bytes.substr(0, size));
  bytes.remove_prefix(size);
  if (is_whole) Emit();
  return absl::OkStatus();
}

void JsonRecords::Keep(std::string_view bytes) {
  record_bytes_ += bytes.size();
  if (record_bytes_ <= kMaxJsonBytes) record_ += bytes;
}

void JsonRecords::Emit() {
  if (state_ == State::kInValue) std::ranges::replace_if(record_, IsLineEnd, ' ');
  state_ = State::kBetween;
  if (record_bytes_ <= kMaxJsonBytes) return sink_(record_line_, std::string_view(record_));
  sink_(record_line_, Error(Fault::kTooLarge, "an order of {} bytes; the most allowed is {}",
                            record_bytes_, kMaxJsonBytes));
}

}  // namespace ordex

#include "node/field_ledger.h"

#include <algorithm>

#include "base/text.h"

// The stored form is a line with the format's version, an e if erased and a p if partial, and then
// a line for each stamp: its version, its source and its paths, with tabs between.
namespace ordex {
namespace {

std::string_view CutAt(char separator, std::string_view& text) {
  const std::string_view piece = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), piece.size() + 1));
  return piece;
}

}  // namespace

void FieldLedger::Read(std::string_view stored) {
  entries_.clear();
  is_erased_ = IsErased(stored);
  is_partial_ = IsPartial(stored);
  CutAt('\n', stored);
  while (!stored.empty()) {
    std::string_view line = CutAt('\n', stored);
    const int64_t version = ParseNumber<int64_t>(CutAt('\t', line)).value_or(0);
    const std::string_view source = CutAt('\t', line);
    while (!line.empty()) entries_.push_back({CutAt('\t', line), version, source});
  }
}

void FieldLedger::Write(std::string& out) const {
  out.assign(is_erased_ ? "1e" : "1").append(is_partial_ ? "p" : "");
  for (size_t i = 0; i < entries_.size(); ++i) {
    const Entry& entry = entries_[i];
    if (i == 0 || entry.version != entries_[i - 1].version ||
        entry.source != entries_[i - 1].source)
      out.append("\n")
          .append(std::to_string(entry.version))
          .append("\t")
          .append(entry.source)
          .append("\t");
    out.append(entry.path).append("\t");
  }
}

bool FieldLedger::Record(std::string_view path, const EventStamp& stamp, const Json* value) {
  const auto is_older = [&stamp](const Entry& entry) {
    return std::pair(entry.version, entry.source) <
           std::pair(stamp.version, std::string_view(stamp.source));
  };
  if (std::ranges::any_of(entries_, [&](const Entry& entry) {
        return (entry.path == path || IsBelow(path, entry.path)) && !is_older(entry);
      }))
    return false;
  std::erase_if(entries_, [&](const Entry& entry) {
    return (entry.path == path || IsBelow(entry.path, path)) && is_older(entry);
  });
  entries_.push_back({path, stamp.version, stamp.source, value});
  return true;
}

}  // namespace ordex

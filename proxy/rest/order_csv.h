#pragma once

#include <string>
#include <vector>

#include "proxy/index_view.h"

namespace ordex {

// Writes orders as CSV that a spreadsheet opens as it is: UTF-8 with a byte order mark, a row for
// each order, and text that stays text. The values in a list are joined by " | ".
class OrderCsv {
 public:
  // The columns are the fields in `wanted`, or if that is empty all mapped ones that the caller may
  // see. The name of an object stands for its mapped fields.
  OrderCsv(const IndexView& index, const std::vector<std::string>& wanted);

  void WriteHeader(std::string& out) const;
  void WriteRow(std::string_view source, std::string& out);

 private:
  struct Cell {
    std::string text;
    size_t place = 0;  // Of its last value in a list.
    bool has_value = false;
    bool is_number = false;
  };

  void AddColumn(const std::string& path);
  // `place` is that in the outermost list around the value, so that the columns of items line up.
  void Fill(const Json& value, std::optional<size_t> place);

  std::vector<std::string> columns_;
  StringMap<size_t> positions_;
  std::vector<Cell> cells_;
  std::string path_;
  JsonDocument json_;
};

}  // namespace ordex

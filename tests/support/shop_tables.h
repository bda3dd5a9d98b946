#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "tests/support/random.h"
#include "tests/support/temp_folder.h"

namespace ordex {

// A marketplace's database in maps: the slow twin of a pipeline. A quarter of the items are one
// seller's, and some rows name others that are not there.
class ShopTables {
 public:
  ShopTables(Random& random, int order_count);

  // Writes the tables as CSV, in no order, and the pipeline, whose path it returns.
  std::string Export(const TempFolder& folder, std::string_view join = "auto");
  // Inserts, updates or deletes a row. Returns the row's key, and Debezium's message.
  std::pair<std::string, std::string> Change();

  // Each as Canonical() has it.
  [[nodiscard]] std::multiset<std::string> Orders() const;

 private:
  using Row = std::map<std::string, std::string>;

  Row MakeRow(const std::string& table, int64_t id);
  [[nodiscard]] std::string LookUp(const std::string& table, const std::string& id,
                                   const std::string& column) const;

  Random& random_;
  std::map<std::string, int64_t> sizes_;
  std::map<std::string, std::map<int64_t, Row>> tables_;
};

}  // namespace ordex

#include <fmt/format.h>

#include "base/text.h"
#include "cli/api_client.h"
#include "cli/commands.h"
#include "cli/table.h"

namespace ordex {
namespace {

constexpr size_t kMaxCellWidth = 48;

void PrintList(const Json& reply, const std::vector<std::string>& columns) {
  const Json& orders = reply["orders"];
  if (orders.size > 0) fmt::print("{}\n", FormatTable(orders, columns, kMaxCellWidth));
  fmt::print("{} of {} orders\n", orders.size, reply["total"].text);
  for (const Json& counted : reply["counts"]) {
    std::vector<std::string> counts;
    for (const Json& count : counted)
      counts.push_back(fmt::format("{} {}", Printable(count.key), count.text));
    fmt::print("By {}: {}\n", counted.key, fmt::join(counts, ", "));
  }
  if (reply["next_cursor"].is_string())
    fmt::print("For the next page, add: --cursor {}\n", reply["next_cursor"].text);
}

}  // namespace

absl::Status RunSearch(const SearchFlags& flags, bool json) {
  std::string target = fmt::format("/v1/merchants/{}/orders?", PercentEncode(flags.merchant));
  std::vector<std::string> columns;
  for (const auto& [name, values] : flags.parameters) {
    for (const std::string& value : values) {
      target += fmt::format("{}={}&", name, PercentEncode(value));
      if (name != "fields") continue;
      for (const std::string_view path : Split(value, ',')) columns.emplace_back(Trim(path));
    }
  }
  if (columns.empty())
    columns = {"order_id", "created_at", "status", "amount", "currency", "items.title"};
  return CallAndPrint("GET", target, "", json,
                      [&](const Json& reply) { PrintList(reply, columns); });
}

}  // namespace ordex

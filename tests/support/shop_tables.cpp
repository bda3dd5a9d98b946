#include "tests/support/shop_tables.h"

#include <fmt/format.h>

#include "base/text.h"
#include "tests/support/command_test.h"

namespace ordex {
namespace {

constexpr std::string_view kPipeline = R"(
tz = "+08:00"
money = "major"
[tables.orders]
file = "orders.csv"
key = "id"
fields = {{ order_id = "id", status = "status", created_at = "created" }}
[tables.items]
file = "items.csv"
key = "id"
parent = "orders"
on = "order"
into = "items"
fields = {{ merchant_id = "seller", items.price = "price", items.quantity = "quantity" }}
[tables.sellers]
file = "sellers.csv"
key = "id"
parent = "items"
via = "seller"
join = "{0}"
fields = {{ shop.name = "name" }}
[tables.cities]
file = "cities.csv"
key = "id"
parent = "sellers"
via = "city"
join = "{0}"
fields = {{ items.origin = "name" }}
[tables.payments]
file = "payments.csv"
key = "id"
parent = "orders"
on = "order"
into = "payments"
fields = {{ payments.kind = "kind" }}
[totals]
amount = {{ sum = "items.price", times = "items.quantity" }}
payment_count = {{ count = "payments" }}
)";

// A member with a comma before it, or nothing.
std::string Member(std::string_view name, const std::string& text) {
  return text.empty() ? "" : fmt::format(R"(,"{}":"{}")", name, text);
}

}  // namespace

ShopTables::ShopTables(Random& random, int order_count)
    : random_(random),
      sizes_{{"orders", order_count},
             {"items", 3 * order_count},
             {"payments", order_count},
             {"sellers", 12},
             {"cities", 5}} {
  for (const auto& [table, size] : sizes_) {
    for (int64_t id = 0; id < size; ++id) {
      if (id == 0 || !random.OneIn(8)) tables_[table][id] = MakeRow(table, id);
    }
  }
}

ShopTables::Row ShopTables::MakeRow(const std::string& table, int64_t id) {
  const auto any = [this](const char* of) { return std::to_string(random_.Below(sizes_[of])); };
  const std::string word = random_.Pick({"", "a", "b, c", "茶"});
  const std::string key = std::to_string(id);
  if (table == "orders")
    return {{"id", key},
            {"status", word},
            {"created", fmt::format("2026-03-0{} 10:00:00", 1 + random_.Below(3))}};
  if (table == "payments") return {{"id", key}, {"order", any("orders")}, {"kind", "k" + word}};
  if (table == "sellers") return {{"id", key}, {"name", word}, {"city", any("cities")}};
  if (table == "cities") return {{"id", key}, {"name", word}};
  return {{"id", key},
          {"order", any("orders")},
          {"seller", random_.OneIn(4) ? "0" : any("sellers")},
          {"price", fmt::format("{}.{:02}", 1 + random_.Below(90), random_.Below(100))},
          {"quantity", std::to_string(1 + random_.Below(3))}};
}

std::string ShopTables::Export(const TempFolder& folder, std::string_view join) {
  for (const auto& [table, rows] : tables_) {
    std::multimap<uint64_t, std::string> lines;
    std::string text;
    for (const auto& [column, value] : MakeRow(table, 0)) text += column + ',';
    for (const auto& [id, row] : rows) {
      std::string& line = lines.emplace(random_.Bits(), "\n")->second;
      for (const auto& [column, value] : row) line += fmt::format("\"{}\",", value);
    }
    for (const auto& [place, line] : lines) text += line;
    static_cast<void>(folder.Write(table + ".csv", text));
  }
  return folder.Write("pipeline.toml", fmt::format(kPipeline, join));
}

std::pair<std::string, std::string> ShopTables::Change() {
  const std::string table = random_.Pick(
      {"orders", "orders", "items", "items", "items", "items", "payments", "sellers", "cities"});
  const int64_t id = random_.Below(sizes_[table]);
  const bool was_there = tables_[table].erase(id) > 0;
  std::string change = fmt::format(R"("op":"d","before":{{"id":{}}},"after":null)", id);
  if (!was_there || !random_.OneIn(4)) {
    std::string members = fmt::format(R"("id":{})", id);
    for (const auto& [column, value] : tables_[table][id] = MakeRow(table, id)) {
      if (column == "created") {  // The microseconds of the clock on the wall.
        members += fmt::format(R"(,"created":{})",
                               (1'772'359'200 + (int64_t{86'400} * (value[9] - '1'))) * 1'000'000);
      } else if (column != "id") {
        members += value.empty() ? fmt::format(R"(,"{}":null)", column) : Member(column, value);
      }
    }
    change =
        fmt::format(R"("op":"{}","before":null,"after":{{{}}})", was_there ? 'u' : 'c', members);
  }
  const std::string message = fmt::format(R"({{{},"source":{{"table":"{}"}}}})", change, table);
  return {table + std::to_string(id),
          random_.OneIn(2) ? message : fmt::format(R"({{"schema":{{}},"payload":{}}})", message)};
}

std::string ShopTables::LookUp(const std::string& table, const std::string& id,
                               const std::string& column) const {
  const auto found = tables_.at(table).find(ParseNumber<int64_t>(id).value_or(-1));
  return found == tables_.at(table).end() ? "" : found->second.at(column);
}

std::multiset<std::string> ShopTables::Orders() const {
  std::map<std::string, std::vector<std::string>> payments;
  for (const auto& [id, row] : tables_.at("payments"))
    payments[row.at("order")].push_back(fmt::format(R"({{"kind":"{}"}})", row.at("kind")));
  std::map<std::pair<std::string, std::string>, std::pair<std::vector<std::string>, int64_t>> lines;
  for (const auto& [id, row] : tables_.at("items")) {
    const int64_t cents = std::llround(100 * std::stod(row.at("price")));
    auto& [items, amount] = lines[{row.at("order"), row.at("seller")}];
    items.push_back(fmt::format(
        R"({{"price":{},"quantity":{}{}}})", cents, row.at("quantity"),
        Member("origin", LookUp("cities", LookUp("sellers", row.at("seller"), "city"), "name"))));
    amount += cents * std::stoi(row.at("quantity"));
  }
  std::multiset<std::string> orders;
  for (const auto& [name, content] : lines) {
    const auto& [id, seller] = name;
    const std::string created = LookUp("orders", id, "created");
    if (created.empty()) continue;
    const std::string shop = LookUp("sellers", seller, "name");
    orders.insert(Canonical(fmt::format(
        R"({{"order_id":"{}","merchant_id":"{}","created_at":"{}T10:00:00+08:00","items":[{}],"amount":{},"payment_count":{}{}{}{}}})",
        id, seller, created.substr(0, 10), fmt::join(content.first, ","), content.second,
        payments[id].size(), Member("status", LookUp("orders", id, "status")),
        shop.empty() ? "" : fmt::format(R"(,"shop":{{"name":"{}"}})", shop),
        payments[id].empty() ? ""
                             : fmt::format(R"(,"payments":[{}])", fmt::join(payments[id], ",")))));
  }
  return orders;
}

}  // namespace ordex

#include <array>

#include "proxy/elastic/elastic_routes.h"
#include "proxy/elastic/hit_writer.h"
#include "proxy/shard_survey.h"

namespace ordex {
namespace {

constexpr std::array<std::string_view, 10> kColumns = {
    "health", "status",     "index",        "uuid",       "pri",
    "rep",    "docs.count", "docs.deleted", "store.size", "pri.store.size"};
using Row = std::array<std::string, kColumns.size()>;

absl::StatusOr<std::string> PrintSize(uint64_t bytes, std::string_view unit) {
  constexpr std::array<std::string_view, 5> kUnits = {"b", "kb", "mb", "gb", "tb"};
  size_t power = std::ranges::find(kUnits, unit) - kUnits.begin();
  if (power < kUnits.size()) return std::to_string(bytes >> (10 * power));
  if (!unit.empty()) return AboutField("bytes", BadArgument("it must be b, kb, mb, gb or tb"));
  power =
      std::min<size_t>((std::max<size_t>(std::bit_width(bytes), 1) - 1) / 10, kUnits.size() - 1);
  return fmt::format("{:.{}f}{}",
                     static_cast<double>(bytes) / static_cast<double>(uint64_t{1} << (10 * power)),
                     power > 0 ? 1 : 0, kUnits[power]);
}

Future<absl::StatusOr<Row>> RowOf(const Call& call, const IndexView& index) {
  CO_ASSIGN_OR_RETURN(const Survey survey,
                      co_await AskEveryone(call.services, call.map, index.entry().id));
  const Health health = HealthOf(call.services, call.map, survey);
  ShardFacts sum;
  uint64_t bytes_of_copies = 0;
  size_t replicas = 0;
  for (const auto& [who, facts] : survey) {
    if (who.first == 0 || !facts.ok()) continue;
    const CopyCount copies = CountCopies(call.services, call.map, survey, who.first);
    sum.orders += facts->orders;
    sum.dead_rows += facts->dead_rows;
    sum.bytes += facts->bytes;
    bytes_of_copies += facts->bytes * copies.active;
    replicas = std::max(replicas, copies.wanted - 1);
  }
  Row row = {std::string(NameOf(health)),
             "open",
             std::string(index.name()),
             UuidOf(index),
             std::to_string(call.map.next_shard_id - 1),
             std::to_string(replicas)};
  if (health == Health::kRed) co_return row;  // A count of some shards would look like that of all.
  row[6] = std::to_string(sum.orders);
  row[7] = std::to_string(sum.dead_rows);
  CO_ASSIGN_OR_RETURN(row[8], PrintSize(bytes_of_copies, call.Parameter("bytes")));
  CO_ASSIGN_OR_RETURN(row[9], PrintSize(sum.bytes, call.Parameter("bytes")));
  co_return row;
}

HttpResponse TextTable(const std::vector<Row>& rows, const std::vector<size_t>& columns) {
  HttpResponse response;
  response.headers.emplace_back("Content-Type", "text/plain; charset=utf-8");
  std::array<size_t, kColumns.size()> widths{};
  for (const Row& row : rows) {
    for (const size_t column : columns)
      widths[column] = std::max(widths[column], row[column].size());
  }
  for (const Row& row : rows) {
    for (const size_t& column : columns)
      response.body += &column == &columns.back()
                           ? row[column] + '\n'
                           : fmt::format("{:<{}} ", row[column], widths[column]);
  }
  return response;
}

HttpResponse JsonTable(const std::vector<Row>& rows, const std::vector<size_t>& columns) {
  std::string body;
  JsonWriter out(body);
  out.BeginArray();
  for (const Row& row : rows) {
    out.BeginObject();
    for (const size_t column : columns)
      row[column].empty() ? out.Key(kColumns[column]).Null()
                          : out.Key(kColumns[column]).String(row[column]);
    out.EndObject();
  }
  out.EndArray();
  return JsonResponse(std::move(body));
}

Reply ListIndexes(const Call& call) {
  std::vector<size_t> columns;
  for (const std::string_view name : call.Parameter("h").empty()
                                         ? std::vector(kColumns.begin(), kColumns.end())
                                         : Split(call.Parameter("h"), ',')) {
    columns.push_back(std::ranges::find(kColumns, name) - kColumns.begin());
    if (columns.back() == kColumns.size())
      co_return AboutField("h", BadArgument("there is no column {}", Quoted(name)));
  }
  const std::string_view format = call.Parameter("format");
  if (!format.empty() && format != "json" && format != "text")
    co_return AboutField("format", BadArgument("it must be json or text"));
  if (!call.Parameter("s").empty() && call.Parameter("s") != "index")
    co_return AboutField(
        "s", BadArgument("the list is in ascending order of names, so it can only be index"));
  CO_ASSIGN_OR_RETURN(
      const std::vector<IndexView> indexes,
      OpenIndexes(call.map, call.path.empty() ? "" : call.path[0], call.caller, {}));
  std::vector<Row> rows;
  if (format != "json" && OptionOf({}, call.target, "v").text == "true")
    std::ranges::copy(kColumns, rows.emplace_back().begin());
  for (const IndexView& index : indexes) {
    CO_ASSIGN_OR_RETURN(Row row, co_await RowOf(call, index));
    rows.push_back(std::move(row));
  }
  co_return format == "json" ? JsonTable(rows, columns) : TextTable(rows, columns);
}

constexpr std::string_view kParameters = "format v h s bytes expand_wildcards";
constexpr std::array kRoutes = {
    Route{"GET", "/_cat/indices", Access::kAdmin, ListIndexes, kParameters},
    Route{"GET", "/_cat/indices/{}", Access::kAdmin, ListIndexes, kParameters},
};

}  // namespace

std::span<const Route> CatRoutes() { return kRoutes; }

}  // namespace ordex

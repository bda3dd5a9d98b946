#include "migration/kafka/row_changes.h"

#include <algorithm>
#include <deque>

#include "base/json_writer.h"
#include "base/text.h"

namespace ordex {
namespace {

using Role = Table::Role;
using View = RowStore::View;

void WriteDifference(const Json& before, const Json& after, bool is_whole, JsonWriter& out) {
  for (const Json& member : after) {
    const Json& old = before[member.key];
    if (!is_whole && old.raw == member.raw) continue;

    if (old.is_object() && member.is_object()) {
      WriteDifference(old, member, is_whole, out.Key(member.key).BeginObject());
      out.EndObject();
    } else {
      out.Key(member.key).Raw(member.raw);
    }
  }
  for (const Json& member : before) {
    if (after.Find(member.key) == nullptr) out.Key(member.key).Null();
  }
}

// Its default form of a decimal is base64, which can look like digits.
bool HasBinaryDecimal(const Json& schema) {
  for (const Json& field : schema["fields"]) {
    if (HasBinaryDecimal(field)) return true;
  }
  return schema["name"].text == "org.apache.kafka.connect.data.Decimal";
}

}  // namespace

RowChanges::RowChanges(const Pipeline& pipeline, RowStore& store, OrderAssembler assembler)
    : pipeline_(pipeline),
      store_(store),
      assembler_(std::move(assembler)),
      touched_(pipeline.tables.size()) {
  for (size_t table = 0; table < pipeline.tables.size(); ++table) {
    makers_.emplace_back(pipeline, table);
    steps_.push_back(pipeline.StepsOf(table));
  }
}

absl::Status RowChanges::Apply(const Json& message, std::string_view topic) {
  const auto bad = [](const absl::Status& cause) { return Reclassify(cause, Fault::kBadDocument); };
  const Json& change = message["payload"].is_object() ? message["payload"] : message;
  const std::string_view op = change["op"].text;
  if (op == "t")
    return Error(Fault::kBadDocument,
                 "a truncation is not applied, since it would delete every order");
  const Json& image = change[op == "d" ? "before" : "after"];
  if ((op != "c" && op != "r" && op != "u" && op != "d") || !image.is_object())
    return Error(
        Fault::kBadDocument,
        R"(a row's change has "op": c, r or u and an object in "after", or d and one in "before")");
  if (HasBinaryDecimal(message["schema"]))
    return Error(Fault::kBadDocument,
                 "its decimals are binary; set the connector's decimal.handling.mode to string");
  std::string_view name = change["source"]["table"].text;
  if (name.empty()) name = topic.substr(topic.rfind('.') + 1);
  const auto found = std::ranges::find_if(pipeline_.tables, [name](const Table& table) {
    return EqualsIgnoringCase(table.name, name);
  });
  if (found == pipeline_.tables.end())
    return Error(Fault::kBadDocument, "the pipeline has no table {}", Quoted(name));
  const size_t table = found - pipeline_.tables.begin();

  RowMaker& maker = makers_[table];
  const std::vector<Cell> cells = maker.CellsOf(image, true);
  const absl::StatusOr<std::string_view> own_key = maker.KeyOf(cells);
  if (!own_key.ok()) return bad(own_key.status());
  const std::string key(*own_key);
  if (op == "d") return Replace(table, key, "");
  // Debezium gives every column, so this one has been renamed, and taking it for null would wipe
  // its field.
  if (const auto lacking = std::ranges::find(cells, true, &Cell::is_missing);
      lacking != cells.end())
    return Error(Fault::kBadDocument, "the row has no column {}",
                 Quoted(maker.columns()[lacking - cells.begin()].name));
  const absl::StatusOr<std::string_view> earlier_key =
      maker.KeyOf(maker.CellsOf(change["before"], true));
  const std::string old_key(earlier_key.value_or(key));
  ASSIGN_OR_RETURN(const std::string old, store_.RowOf(table, old_key, View::kChanged));
  const absl::StatusOr<std::string_view> row = maker.Make({}, cells, old);
  if (!row.ok() && MessageOf(row.status()).find("not a number") != std::string_view::npos)
    return Error(Fault::kBadDocument, "{}; the connector's decimal.handling.mode has to be string",
                 MessageOf(row.status()));
  if (!row.ok()) return bad(row.status());
  if (old_key != key) RETURN_IF_ERROR(Replace(table, old_key, ""));
  return Replace(table, key, std::string(*row));
}

absl::Status RowChanges::Replace(size_t table, const std::string& key, const std::string& row) {
  ASSIGN_OR_RETURN(const std::string old, store_.RowOf(table, key, View::kChanged));
  if (old.empty() ? row.empty() : !row.empty() && !RowsDiffer(old, row)) return absl::OkStatus();
  store_.Replace(table, old, row);
  if (pipeline_.tables[table].role == Role::kLookUp) {
    touched_[table].insert(key);
    return absl::OkStatus();
  }
  for (const std::string* version : {&old, &row}) {
    if (!version->empty()) touched_[0].emplace(CellOf(*version, kOrderCell));
  }
  return absl::OkStatus();
}

// Follows the changed rows of look-up tables up to the orders.
absl::Status RowChanges::FindOrders() {
  for (size_t table = pipeline_.tables.size(); table-- > 1;) {
    const Table& changed = pipeline_.tables[table];
    for (const std::string& key : std::exchange(touched_[table], {})) {
      if (changed.role == Role::kLines) {
        ASSIGN_OR_RETURN(const std::string row, store_.RowOf(table, key, View::kChanged));
        if (!row.empty()) touched_[0].emplace(CellOf(row, kOrderCell));
      } else {
        ASSIGN_OR_RETURN(const std::vector<std::string> naming,
                         store_.Linked(table, key, View::kChanged));
        touched_[changed.parent].insert(naming.begin(), naming.end());
      }
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<RowChanges::Outcome> RowChanges::Assemble(const std::string& key, View view) {
  std::deque<std::string> joined;
  std::vector<TableRow> rows;
  for (size_t table = 0; table < pipeline_.tables.size(); ++table) {
    if (pipeline_.tables[table].role == Role::kLookUp) continue;
    ASSIGN_OR_RETURN(const std::vector<std::string> keys,
                     table == 0 ? std::vector{key} : store_.Linked(table, key, view));
    for (const std::string& row_key : keys) {
      ASSIGN_OR_RETURN(std::string row, store_.RowOf(table, row_key, view));
      if (row.empty()) continue;
      for (const Pipeline::Step& step : steps_[table]) {
        ASSIGN_OR_RETURN(const std::string found,
                         store_.RowOf(step.table, CellOf(row, step.key_cell), view));
        row += found.empty() ? std::string(pipeline_.tables[step.table].cell_count(), '\0') : found;
      }
      rows.push_back({table, joined.emplace_back(std::move(row))});
    }
  }
  Outcome outcome;
  RETURN_IF_ERROR(assembler_.Assemble(rows, {[&outcome](const OrderAssembler::Order& order) {
                                               outcome.orders[order.Name()] = order.json;
                                               return absl::OkStatus();
                                             },
                                             [&outcome](Origin, const absl::Status& cause) {
                                               if (FaultOf(cause) != Fault::kNotFound)
                                                 outcome.problems.emplace(MessageOf(cause));
                                             }}));
  return outcome;
}

absl::Status RowChanges::TakeChanges(const Hooks& hooks) {
  RETURN_IF_ERROR(FindOrders());
  // An order's id can pass from one key to another, which is then one change and not two.
  std::map<std::string, OrderChange> changes;
  for (const std::string& key : std::exchange(touched_[0], {})) {
    ASSIGN_OR_RETURN(Outcome before, Assemble(key, View::kCommitted));
    ASSIGN_OR_RETURN(Outcome after, Assemble(key, View::kChanged));
    for (const std::string& problem : after.problems) {
      if (!before.problems.contains(problem)) hooks.on_problem(key, problem);
    }
    for (auto& [name, order] : before.orders) changes[name].before = std::move(order);
    for (auto& [name, order] : after.orders) changes[name].after = std::move(order);
  }
  for (auto& [name, change] : changes) {
    change.name = name;
    if (change.before != change.after) RETURN_IF_ERROR(hooks.on_change(change));
  }
  return absl::OkStatus();
}

std::string PatchBetween(const RowChanges::OrderChange& change, bool is_whole) {
  JsonDocument old_json(kReplyLimits);
  JsonDocument new_json(kReplyLimits);
  const absl::StatusOr<const Json*> before = old_json.ParseObject(change.before);
  const absl::StatusOr<const Json*> after = new_json.ParseObject(change.after);
  Require(before.ok() && after.ok(), "an assembled order is a JSON object");
  std::string patch;
  JsonWriter out(patch);
  out.BeginObject();
  if (!is_whole) out.Raw(std::string_view(change.name).substr(1, change.name.size() - 2));
  WriteDifference(**before, **after, is_whole, out);
  out.EndObject();
  return patch;
}

}  // namespace ordex

#include "proxy/sql/views.h"

#include <mutex>

#include "proxy/sql/binder.h"

namespace ordex {
namespace {

using Op = Expr::Op;

sql::Made ReadPart(const std::string& text, const NameScope& scope) {
  ASSIGN_OR_RETURN(Expr part, ParseExpression(text, scope, std::nullopt));
  const Schema& schema = scope.tables[0].index.schema();
  if (part.is_constant()) return BadArgument("{} is a constant", Quoted(text));
  // An erasure could not reach what a view has kept.
  if (part.Has([&schema](const Expr& input) {
        return input.is_input() && schema.Find(input.text)->is_personal;
      }))
    return BadArgument("{} has a personal field, which a view cannot keep", Quoted(text));
  return part;
}

absl::StatusOr<std::optional<Expr>> ReadGrain(const ViewEntry& view, const NameScope& scope) {
  if (view.grain.empty()) return std::nullopt;
  const auto unit =
      static_cast<TimePart>(std::ranges::find(kTimePartNames, view.grain) - kTimePartNames.begin());
  if (unit < TimePart::kHour || unit > TimePart::kYear)
    return BadArgument("it is hour, day, week, month, quarter or year");
  const Schema& schema = scope.tables[0].index.schema();
  if (!schema.is_order_index()) return BadArgument("only an order index has a time to go by");
  ASSIGN_OR_RETURN(const std::string zone, sql::ZoneNamed(view.zone));
  ASSIGN_OR_RETURN(Expr time, scope.FindIn(0, schema.mapping().time_field));
  ASSIGN_OR_RETURN(time, sql::ToLocal(std::move(time), zone));
  ASSIGN_OR_RETURN(time, sql::Truncate(unit, std::move(time)));
  return time;
}

// Parsing a view for each query would cost as much as answering from it.
std::shared_ptr<const Report> CompiledView(const IndexView& index, const ViewEntry& view) {
  struct Known {
    std::weak_ptr<const Schema> schema;
    std::shared_ptr<const Report> definition;
  };
  static std::mutex mutex;  // Guards `known`.
  static std::map<std::pair<const Schema*, uint64_t>, Known> known;
  const std::lock_guard lock(mutex);
  std::erase_if(known, [](const auto& entry) { return entry.second.schema.expired(); });
  const auto [entry, is_new] =
      known.try_emplace({&index.schema(), view.id}, Known{index.entry().schema});
  if (!is_new) return entry->second.definition;
  if (absl::StatusOr<Report> definition = CompileView(index.map(), view); definition.ok())
    entry->second.definition = std::make_shared<Report>(*std::move(definition));
  return entry->second.definition;
}

}  // namespace

Report DefineView(const Schema& schema, Report given, std::optional<Expr> time) {
  given.shape = Report::Shape::kGroups;
  std::ranges::stable_partition(given.columns, [&schema](const Expr& column) {
    return column.op == Op::kField && column.text == schema.mapping().merchant_field;
  });
  if (time) {
    given.columns.push_back(*std::move(time));
  } else if (schema.is_order_index()) {  // The list leaves out the orders that have no time yet.
    given.columns.push_back({Op::kIsNull,
                             SqlType::kBoolean,
                             {{Op::kField, SqlType::kInstant, {}, 0, schema.mapping().time_field}},
                             0});
  }
  given.measures.insert(given.measures.begin(), Measure());
  return given;
}

absl::StatusOr<Report> CompileView(const ClusterMap& map, const ViewEntry& view) {
  const Caller admin = Caller::Admin();
  ASSIGN_OR_RETURN(const IndexView index, IndexView::Open(map, view.index, admin));
  NameScope scope{{{index, view.index}}};
  if (!view.unnest.empty()) {
    const std::vector<std::string_view> names = Split(view.unnest, '.');
    RETURN_IF_ERROR(AboutField("unnest", scope.SetUnnest(names)));
    scope.element_names.emplace_back(names.back());
  }
  Report given{.unnest = scope.unnest};
  for (const std::string& text : view.by) {
    const sql::Made column = ReadPart(text, scope);
    RETURN_IF_ERROR(AboutField("by", column.status()));
    given.columns.push_back(*column);
  }
  for (const std::string& text : view.sums) {
    const sql::Made value = ReadPart(text, scope);
    RETURN_IF_ERROR(AboutField("sum", value.status()));
    if (!IsNumber(value->type) || value->type == SqlType::kFloat)
      return AboutField(
          "sum", BadArgument("{} has the type {}; only sums of integers and numerics stay exact",
                             Quoted(text), NameOf(value->type)));
    given.measures.push_back({Measure::Kind::kSum, *value});
  }
  const absl::StatusOr<std::optional<Expr>> time = ReadGrain(view, scope);
  RETURN_IF_ERROR(AboutField("grain", time.status()));
  return DefineView(index.schema(), std::move(given), *time);
}

std::optional<ChosenView> ChooseView(const IndexView& index, const Report& wanted,
                                     bool is_confined) {
  std::optional<ChosenView> best;
  const auto cost = [&](const Report& definition) {
    // For the whole marketplace, the merchant makes far more groups than any other column.
    return definition.columns.size() +
           (!definition.columns.empty() &&
                    definition.columns[0].text == index.schema().mapping().merchant_field
                ? 10
                : 0);
  };
  for (const auto& [name, view] : index.map().views) {
    const std::shared_ptr<const Report> definition =
        view.index == index.name() ? CompiledView(index, view) : nullptr;
    if (definition == nullptr || (best && cost(best->use.definition) <= cost(*definition)))
      continue;
    if (std::optional<Report> over =
            RewriteOverView(index.schema(), *definition, wanted, is_confined))
      best = {name, {view.id, *definition, *std::move(over)}};
  }
  return best;
}

}  // namespace ordex

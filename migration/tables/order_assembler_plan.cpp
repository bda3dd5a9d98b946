#include <algorithm>

#include "base/text.h"
#include "migration/tables/order_assembler.h"

// Works out once where each cell of a pipeline's rows goes.
namespace ordex {

absl::StatusOr<OrderAssembler> OrderAssembler::For(const Pipeline& pipeline) {
  const std::vector<std::string_view> required = Split("merchant_id order_id created_at", ' ');
  OrderAssembler assembler(pipeline);
  for (const std::string_view path : required) RETURN_IF_ERROR(assembler.order_.Add(path).status());
  assembler.is_given_.resize(required.size());
  assembler.plans_.resize(pipeline.tables.size());
  assembler.sums_.resize(pipeline.totals.size());
  for (size_t table = 0; table < pipeline.tables.size(); ++table) {
    if (pipeline.tables[table].role != Table::Role::kLookUp)
      RETURN_IF_ERROR(assembler.PlanTable(table));
  }
  for (size_t place = 0; place < required.size(); ++place) {
    if (!assembler.is_given_[place])
      return BadArgument("no table gives the field {}", required[place]);
  }
  for (size_t i = 0; i < pipeline.totals.size(); ++i) {
    const Total& total = pipeline.totals[i];
    Sum& sum = assembler.sums_[i];
    ASSIGN_OR_RETURN(sum.place, assembler.order_.Add(total.path));
    if (total.sum.empty() == sum.value_cell.has_value() ||
        total.times.empty() == sum.factor_cell.has_value())
      return BadArgument(
          "the total {} needs {} to be a field of its lines whose type is integer or money",
          Quoted(total.path), Quoted(sum.value_cell ? total.times : total.sum));
  }
  return assembler;
}

absl::Status OrderAssembler::PlanTable(size_t table) {
  std::vector<Pipeline::Step> parts = pipeline_->StepsOf(table);
  parts.insert(parts.begin(), {table, 0, 0});
  for (const Pipeline::Step& part : parts) {
    size_t cell = part.first_cell + pipeline_->tables[part.table].first_field_cell();
    for (const FieldRule& field : pipeline_->tables[part.table].fields)
      RETURN_IF_ERROR(PlanField(table, field, cell++));
  }
  if (plans_[table].for_line.empty()) return absl::OkStatus();
  const std::string& into = pipeline_->tables[table].into;
  const size_t place_count = order_.size();
  ASSIGN_OR_RETURN(plans_[table].array_place, order_.Add(into));
  if (order_.size() == place_count)
    return BadArgument("{} is the array of some lines, and so nothing else", Quoted(into));
  return absl::OkStatus();
}

absl::Status OrderAssembler::PlanField(size_t table, const FieldRule& field, size_t cell) {
  const Table& owner = pipeline_->tables[table];
  Plan& plan = plans_[table];
  assumes_cents_ |= field.type == FieldRule::Type::kMoney && field.spelling.assumes_cents();
  if (owner.role == Table::Role::kLines && field.path.starts_with(owner.into + '.')) {
    ASSIGN_OR_RETURN(const size_t place, plan.line.Add(field.path.substr(owner.into.size() + 1)));
    plan.for_line.push_back({cell, place});
    for (size_t i = 0; i < sums_.size() && field.type >= FieldRule::Type::kInteger; ++i) {
      if (pipeline_->totals[i].sum == field.path) sums_[i].value_cell = cell;
      if (pipeline_->totals[i].times == field.path) sums_[i].factor_cell = cell;
    }
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(const size_t place, order_.Add(field.path));
  plan.for_order.push_back({cell, place});
  if (field.path == "currency") currency_place_ = place;
  if (place >= is_given_.size()) return absl::OkStatus();
  const bool is_time = field.path == "created_at";
  if (field.type != TypeOfField(field.path))
    return BadArgument("the type of {} cannot be changed", field.path);
  if (is_given_[place] && !is_time) return BadArgument("two tables give the field {}", field.path);
  if (field.path == "order_id" && table != 0)
    return BadArgument("order_id has to come from the first table");
  is_given_[place] = true;
  if (field.path == "merchant_id" && owner.role == Table::Role::kLines) splitter_ = {cell, table};
  return absl::OkStatus();
}

}  // namespace ordex

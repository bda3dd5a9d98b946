#include "index/schema/field.h"

#include <algorithm>
#include <cmath>

#include "base/json_read.h"
#include "base/utf8.h"
#include "index/schema/scalar.h"

namespace ordex {
namespace {

// These only trade the peer's disk or speed. Every field here can be searched, sorted and grouped
// by.
constexpr std::string_view kWithoutEffect =
    "type meta index doc_values store eager_global_ordinals ";

std::string_view OptionsOf(FieldType type) {
  switch (type) {
    case FieldType::kObject: return "dynamic";
    case FieldType::kKeyword:
      return "ignore_above normalizer null_value copy_to norms index_options";
    case FieldType::kText:
      return "analyzer search_analyzer copy_to term_vector index_options index_phrases "
             "index_prefixes";
    case FieldType::kDate: return "format null_value copy_to ignore_malformed";
    case FieldType::kScaledFloat: return "scaling_factor null_value copy_to ignore_malformed";
    default: return "null_value copy_to ignore_malformed";
  }
}

absl::Status ReadAnalyzers(const Json& options, const Json& settings, Field& field) {
  if (!options["normalizer"].is_null()) {
    ASSIGN_OR_RETURN(field.analyzer, FindNormalizer(options["normalizer"].text, settings));
    field.search_analyzer = field.analyzer;
  }
  if (field.type != FieldType::kText) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::string_view name, ReadText(options["analyzer"]));
  ASSIGN_OR_RETURN(const std::string_view search_name, ReadText(options["search_analyzer"], name));
  ASSIGN_OR_RETURN(field.analyzer, FindAnalyzer(name, settings));
  ASSIGN_OR_RETURN(field.search_analyzer, FindAnalyzer(search_name, settings));
  return absl::OkStatus();
}

absl::Status ReadDynamic(const Json& json, Field& field) {
  if (json.text == "true") field.dynamic = Field::Dynamic::kMap;
  if (json.text == "false") field.dynamic = Field::Dynamic::kIgnore;
  if (json.text == "strict") field.dynamic = Field::Dynamic::kRefuse;
  if (json.is_null() || json.text == "true" || json.text == "false" || json.text == "strict")
    return absl::OkStatus();
  return BadArgument("[dynamic] must be true, false or strict");
}

}  // namespace

bool Field::Ignores(std::string_view keyword) const {
  return ignore_above != 0 && keyword.size() > ignore_above &&
         CountUtf16Units(keyword) > ignore_above;
}

absl::Status ApplyOptions(const Json& options, const Json& settings, Field& field) {
  field.type_name = options["type"].is_null() ? NameOf(field.type) : options["type"].text;
  if (field.type == FieldType::kOpaque) return absl::OkStatus();
  const std::string known = fmt::format(" {}{} {} ", kWithoutEffect, OptionsOf(field.type),
                                        field.path.empty() ? "_meta _routing" : "enabled");
  for (const Json& option : options) {
    if (option.key.contains(' ') ||
        known.find(fmt::format(" {} ", option.key)) == std::string::npos)
      return Error(Fault::kBadDocument, "[{}] does not support {}", field.type_name,
                   Quoted(option.key));
  }
  field.is_nested = field.type_name == "nested";
  RETURN_IF_ERROR(ReadDynamic(options["dynamic"], field));
  RETURN_IF_ERROR(ReadAnalyzers(options, settings, field));
  ASSIGN_OR_RETURN(field.ignore_above, ReadInteger(options["ignore_above"], 0, 1, INT32_MAX));
  ASSIGN_OR_RETURN(field.ignore_malformed, ReadBoolean(options["ignore_malformed"], false));
  ASSIGN_OR_RETURN(field.date_format, DateFormat::Compile(options["format"].text));
  if (field.type == FieldType::kScaledFloat) {
    field.scaling_factor =
        static_cast<double>(ParseDecimal(options["scaling_factor"].text).value_or(0));
    if (field.scaling_factor <= 0) return BadArgument("it needs a scaling_factor above 0");
  }
  if (options["null_value"].is_null()) return absl::OkStatus();
  ASSIGN_OR_RETURN(field.null_value, ReadText(options["null_value"]));
  return HasTerms(field.column.kind) ? absl::OkStatus()
                                     : ParseValue(field, options["null_value"].text).status();
}

absl::StatusOr<int64_t> ParseValue(const Field& field, std::string_view text) {
  if (field.type == FieldType::kDate) return field.date_format.Parse(text);
  ASSIGN_OR_RETURN(const int64_t value, ParseScalar(field.type, text));
  if (field.type != FieldType::kScaledFloat) return value;
  return SortableBits(std::floor((FromSortableBits(value) * field.scaling_factor) + 0.5) /
                      field.scaling_factor);
}

}  // namespace ordex

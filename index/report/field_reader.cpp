#include "index/report/field_reader.h"

#include "base/json_writer.h"
#include "index/report/report.h"
#include "index/store/snapshot.h"

namespace ordex {
namespace {

// What stands at the path, through arrays, and however the dots are written.
void Collect(const Json& json, std::string_view path, std::vector<const Json*>& found) {
  if (path.empty() && !json.is_array()) {
    if (!json.is_null()) found.push_back(&json);
    return;
  }
  for (const Json& inner : json) {
    if (json.is_array()) {
      Collect(inner, path, found);
    } else if (path.starts_with(inner.key) &&
               (path.size() == inner.key.size() || path[inner.key.size()] == '.')) {
      Collect(inner, path.substr(std::min(path.size(), inner.key.size() + 1)), found);
    }
  }
}

absl::Status SeveralValues(const Expr& input) {
  return BadArgument("an order has several values in {}; unnest the array that it is in",
                     input.text);
}

}  // namespace

SqlType SqlTypeOf(const Field& field) {
  if (HasTerms(field.column.kind)) return SqlType::kText;
  if (field.column.kind == ValueKind::kFloat) return SqlType::kFloat;
  if (field.type == FieldType::kBoolean) return SqlType::kBoolean;
  if (field.type == FieldType::kDate) return SqlType::kInstant;
  return field.type == FieldType::kLong ? SqlType::kBigint : SqlType::kInteger;
}

const Field* ColumnFieldOf(const Field& field) {
  const auto is_whole = [](const Field* one) {
    return one->type == FieldType::kKeyword && !one->analyzer.tokenizer;
  };
  // Their columns have rounded them, and 19.99 would not equal 19.99.
  if (field.column.kind == ValueKind::kFloat && field.type != FieldType::kDouble) return nullptr;
  if (!HasTerms(field.column.kind) || is_whole(&field)) return &field;
  const auto found = std::ranges::find_if(field.multi_fields, is_whole);
  return found != field.multi_fields.end() ? *found : nullptr;
}

const Json& FieldReader::SourceOf(const Segment& segment, uint32_t row) {
  segment.SourceOf(row).Read(source_);
  const absl::StatusOr<const Json*> order = json_.ParseObject(SplitStored(source_).source);
  Require(order.ok(), "a stored source is a JSON object");
  return **order;
}

std::vector<const Json*> FieldReader::ElementsOf(std::string_view path, const Segment& segment,
                                                 uint32_t row) {
  std::vector<const Json*> elements;
  Collect(SourceOf(segment, row), path, elements);
  return elements;
}

absl::StatusOr<Datum> FieldReader::Keep(std::string_view text) {
  text_bytes_ += text.size();
  if (text_bytes_ <= kMaxReportBytes) return TextDatum(texts_.Copy(text));
  return Error(Fault::kTooLarge, "the texts that the query reads at once take more than {} MiB",
               kMaxReportBytes >> 20);
}

absl::StatusOr<Datum> FieldReader::ValueIn(const Json& json, std::string_view path,
                                           const Expr& input) {
  found_.clear();
  Collect(json, path, found_);
  std::erase_if(found_, [](const Json* value) { return !value->is_scalar(); });
  if (found_.empty()) return kNull;
  if (input.type == SqlType::kJson) {
    std::string list;
    JsonWriter out(list);
    out.BeginArray();
    for (const Json* value : found_) out.Raw(value->raw);
    out.EndArray();
    return Keep(list);
  }
  if (found_.size() > 1) return SeveralValues(input);
  if (IsText(input.type)) return Keep(found_[0]->text);
  if (input.type == SqlType::kFloat) return ParseDatum(input.type, found_[0]->text).value_or(kNull);
  const absl::StatusOr<int64_t> value = ParseValue(*schema_.Find(input.text), found_[0]->text);
  return value.ok() ? *value : kNull;  // As it is in its column.
}

// Turns ordinals into texts, and a repeated one into the same datum.
void FieldReader::ReadTerms(const Column& column, std::span<Datum> values) {
  std::array<std::pair<Datum, Datum>, 256> recent;
  recent.fill({kNull, kNull});
  for (Datum& value : values) {
    if (value == kNull) continue;
    const auto ordinal = static_cast<size_t>(value);
    auto& [known, text] = recent[ordinal % recent.size()];
    if (std::exchange(known, value) != value) {
      const auto [prefix, rest] = column.dictionary().PartsOf(ordinal);
      text = TextDatum(prefix.empty() ? rest : texts_.Join(prefix, rest));
    }
    value = text;
  }
}

absl::Status FieldReader::Read(const Expr& input, const Segment& segment, Selection rows,
                               std::span<Datum> out) {
  const Field* field = schema_.Find(input.text);
  if (field == nullptr) return Error(Fault::kStaleMap, "the index has no field {}", input.text);
  const Field* stored = input.type == SqlType::kJson ? nullptr : ColumnFieldOf(*field);
  const Column* column = stored != nullptr ? segment.Find(stored->column) : nullptr;
  if (column == nullptr) {
    std::ranges::fill(out, kNull);
  } else if (column->is_dense()) {
    const PackedInts codes = column->codes();
    const uint64_t max_code = column->max_code();
    // Copies, which the stores cannot be taken to change.
    const auto min = static_cast<uint64_t>(column->Decode(0));
    const uint64_t step = static_cast<uint64_t>(column->Decode(1)) - min;
    for (size_t i = 0; i < rows.size(); ++i) {
      const uint64_t code = codes[rows[i]];
      out[i] = code > max_code ? kNull : static_cast<int64_t>(min + (code * step));
    }
  } else {
    for (size_t i = 0; i < rows.size(); ++i) {
      const Span entries = column->Entries(rows[i]);
      if (entries.size() > 1) return SeveralValues(input);
      out[i] = entries.empty() ? kNull : column->ValueAt(entries.begin);
    }
  }
  if (column != nullptr && IsText(input.type)) ReadTerms(*column, out);
  if (stored != nullptr && stored->ignore_above == 0) return absl::OkStatus();
  // A text's own column shows which orders have it at all.
  const Column* words = field->type == FieldType::kText ? segment.Find(field->column) : nullptr;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (out[i] != kNull ||
        (field->type == FieldType::kText && (words == nullptr || words->Entries(rows[i]).empty())))
      continue;
    ASSIGN_OR_RETURN(out[i], ValueIn(SourceOf(segment, rows[i]), input.text, input));
  }
  return absl::OkStatus();
}

}  // namespace ordex

#include <algorithm>
#include <cmath>

#include "index/query/field_queries.h"
#include "index/schema/scalar.h"
#include "proxy/elastic/aggregations/kinds.h"
#include "proxy/elastic/query_parser.h"

namespace ordex {
namespace {

// What is said of a bucket before its count.
struct Label {
  std::string key;
  std::string members;
};

void PresentLabelled(std::vector<Label> labels, bool is_keyed, const Draft& draft) {
  draft.aggregation.min_count = 0;
  draft.presenter.write = [labels = std::move(labels), is_keyed](const Shown& shown) {
    JsonWriter& out = shown.out.Key("buckets");
    is_keyed ? out.BeginObject() : out.BeginArray();
    for (size_t i = 0; i < labels.size(); ++i) {
      if (is_keyed) out.Key(labels[i].key);
      out.BeginObject();
      if (!is_keyed && !labels[i].key.empty()) out.Key("key").String(labels[i].key);
      if (!labels[i].members.empty()) out.Raw(labels[i].members);
      shown.WriteContents(shown.result.buckets[i]);
      out.EndObject();
    }
    is_keyed ? out.EndObject() : out.EndArray();
  };
}

void PresentOne(Query filter, const Draft& draft) {
  draft.aggregation.filters.push_back(std::move(filter));
  draft.aggregation.min_count = 0;
  draft.presenter.write = WriteOnlyBucket;
}

struct RangeEnd {
  double number;
  std::string exact;  // As a query takes it.
  std::string shown = "*";
};

absl::StatusOr<RangeEnd> ReadEnd(const Json& json, const ValueSource& source, double open,
                                 JsonWriter& members) {
  if (json.is_null()) return RangeEnd{open, ""};
  if (source.type != FieldType::kDate) {
    ASSIGN_OR_RETURN(const int64_t bits, ParseScalar(FieldType::kDouble, json.text));
    const double number = FromSortableBits(bits);
    const std::optional<NumberFormat>& format = source.style.numbers;
    const RangeEnd end{number, std::string(json.text),
                       format ? format->Print(number) : PrintAsKey(number)};
    members.Key(json.key).Double(number);
    if (format) members.Key(std::string(json.key) + "_as_string").String(end.shown);
    return end;
  }
  ASSIGN_OR_RETURN(const Value millis, source.Read(json));
  const auto number = static_cast<double>(std::get<int64_t>(millis));
  members.Key(json.key)
      .Double(number)
      .Key(std::string(json.key) + "_as_string")
      .String(source.Print(millis));
  return RangeEnd{number, std::to_string(std::get<int64_t>(millis)), source.Print(millis)};
}

struct Range {
  std::pair<double, double> ends;
  Label label;
  Query filter;
};

absl::StatusOr<Range> ReadRange(const Json& json, const ValueSource& source, const Value& missing) {
  static const DateFormat kMillis = *DateFormat::Compile("epoch_millis");
  RETURN_IF_ERROR(ExpectMembers(json, "ranges", {"from", "to", "key"}));
  Range range{.filter = MatchNone()};
  JsonWriter members(range.label.members);
  ASSIGN_OR_RETURN(const RangeEnd from, ReadEnd(json["from"], source, -HUGE_VAL, members));
  ASSIGN_OR_RETURN(const RangeEnd to, ReadEnd(json["to"], source, HUGE_VAL, members));
  range.ends = {from.number, to.number};
  range.label.key =
      json["key"].is_scalar() ? std::string(json["key"].text) : from.shown + '-' + to.shown;
  if (source.field != nullptr) {
    ASSIGN_OR_RETURN(
        range.filter,
        QueryRange(*source.field,
                   from.exact.empty() ? std::nullopt : std::optional(Bound{from.exact}),
                   to.exact.empty() ? std::nullopt : std::optional(Bound{to.exact, false}),
                   {.format = &kMillis}));
  }
  if (const auto* stand_in = std::get_if<int64_t>(&missing)) {
    const double number = KindOf(source.type) == ValueKind::kFloat ? FromSortableBits(*stand_in)
                                                                   : static_cast<double>(*stand_in);
    if (number >= from.number && number < to.number)
      range.filter =
          AnyOf({std::move(range.filter),
                 source.field != nullptr ? Not({ExistsQuery{source.field->column}}) : MatchAll()});
  }
  return range;
}

}  // namespace

void WriteOnlyBucket(const Shown& shown) { shown.WriteContents(shown.result.buckets[0]); }

absl::Status ReadFilter(const Json& json, const Draft& draft) {
  ASSIGN_OR_RETURN(Query filter, ParseFilter(draft.scope, json));
  PresentOne(std::move(filter), draft);
  return absl::OkStatus();
}

absl::Status ReadMissing(const Json& json, const Draft& draft) {
  RETURN_IF_ERROR(ExpectMembers(json, json.key, {"field", "missing"}));
  ASSIGN_OR_RETURN(const ValueSource source,
                   ValueSource::Find(draft.scope, json, FieldType::kKeyword));
  Query lacking = source.field != nullptr ? Not({ExistsQuery{source.field->column}}) : MatchAll();
  PresentOne(json["missing"].is_null() ? std::move(lacking) : MatchNone(), draft);
  return absl::OkStatus();
}

absl::Status ReadFilters(const Json& json, const Draft& draft) {
  RETURN_IF_ERROR(ExpectMembers(json, json.key, {"filters", "other_bucket", "other_bucket_key"}));
  const Json& list = json["filters"];
  if (list.size == 0 || list.size > kMaxClauses)
    return BadArgument("[filters] cannot be empty, nor have more than {}", kMaxClauses);
  std::vector<Query>& filters = draft.aggregation.filters;
  std::vector<Label> labels;
  for (const Json& entry : list) {
    ASSIGN_OR_RETURN(Query filter, ParseFilter(draft.scope, entry));
    filters.push_back(std::move(filter));
    labels.push_back({std::string(entry.key)});
  }
  ASSIGN_OR_RETURN(const std::string_view other_key, ReadText(json["other_bucket_key"], "_other_"));
  ASSIGN_OR_RETURN(const bool has_other,
                   ReadBoolean(json["other_bucket"], !json["other_bucket_key"].is_null()));
  if (has_other) {
    filters.push_back(Not(AnyOf(filters)));
    labels.push_back({std::string(list.is_object() ? other_key : "")});
  }
  PresentLabelled(std::move(labels), list.is_object(), draft);
  return absl::OkStatus();
}

absl::Status ReadRanges(const Json& json, const Draft& draft) {
  RETURN_IF_ERROR(ExpectMembers(json, json.key,
                                {"field", "ranges", "keyed", "missing", "format", "time_zone"}));
  ASSIGN_OR_RETURN(const ValueSource source,
                   ValueSource::Find(draft.scope, json,
                                     json.key == "range" ? FieldType::kDouble : FieldType::kDate));
  RETURN_IF_ERROR(source.ExpectNumbers(json));
  ASSIGN_OR_RETURN(const Value missing, source.Read(json["missing"]));
  ASSIGN_OR_RETURN(const bool is_keyed, ReadBoolean(json["keyed"], false));
  if (json["ranges"].size == 0) return BadArgument("[{}] needs a list of [ranges]", json.key);
  std::vector<Range> ranges;
  for (const Json& entry : json["ranges"]) {
    ASSIGN_OR_RETURN(Range range, ReadRange(entry, source, missing));
    RETURN_IF_ERROR(draft.scope.Count(range.filter));
    ranges.push_back(std::move(range));
  }
  std::ranges::stable_sort(ranges, {}, &Range::ends);
  std::vector<Label> labels;
  for (Range& range : ranges) {
    draft.aggregation.filters.push_back(std::move(range.filter));
    labels.push_back(std::move(range.label));
  }
  PresentLabelled(std::move(labels), is_keyed, draft);
  return absl::OkStatus();
}

}  // namespace ordex

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "index/schema/scalar.h"
#include "proxy/elastic/aggregations/kinds.h"
#include "proxy/elastic/sort_parser.h"

namespace ordex {
namespace {

using Kind = Aggregation::Kind;
using Order = Aggregation::Order;
using Unit = DateRounding::Unit;
using Test = std::function<bool(const Value&)>;

struct Interval {
  std::string_view name;
  std::string_view symbol;
  Unit unit;
  int64_t millis;  // 0 if its length varies too much for a fixed interval.
};

constexpr std::array kIntervals = {
    Interval{"", "ms", Unit::kFixed, 1},           Interval{"second", "s", Unit::kFixed, 1000},
    Interval{"minute", "m", Unit::kFixed, 60'000}, Interval{"hour", "h", Unit::kFixed, 3'600'000},
    Interval{"day", "d", Unit::kDay, 86'400'000},  Interval{"week", "w", Unit::kWeek, 0},
    Interval{"month", "M", Unit::kMonth, 0},       Interval{"quarter", "q", Unit::kQuarter, 0},
    Interval{"year", "y", Unit::kYear, 0},
};

absl::Status ReadInterval(const Json& json, DateRounding& rounding) {
  const Json& calendar = json["calendar_interval"];
  const Json& fixed = json["fixed_interval"];
  if (calendar.is_string() == fixed.is_string()) {
    return BadArgument("[date_histogram] needs either calendar_interval or fixed_interval");
  }
  const std::string_view text = calendar.is_string() ? calendar.text : fixed.text;
  const size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const int32_t count = ParseNumber<int32_t>(text.substr(0, digits)).value_or(0);
  for (const Interval& interval : kIntervals) {
    const bool has_symbol = text.substr(digits) == interval.symbol;
    if (calendar.is_string() && !interval.name.empty() &&
        (text == interval.name || (count == 1 && has_symbol))) {
      rounding.unit = interval.unit;
      rounding.fixed_millis = interval.millis;
      return absl::OkStatus();
    }
    if (fixed.is_string() && has_symbol && count > 0 && interval.millis > 0) {
      rounding.fixed_millis = count * interval.millis;
      return absl::OkStatus();
    }
  }
  return BadArgument("{} is not a {}", Quoted(text),
                     calendar.is_string() ? "calendar_interval such as day or 1M"
                                          : "fixed_interval such as 30m or 7d");
}

// Such as sales, paid>sales or sales.avg.
absl::Status ReadOrderPath(std::string_view text, const Aggregation& parent, Order& order) {
  constexpr std::array<std::pair<std::string_view, Kind>, 5> kStats = {
      {{".sum", Kind::kSum},
       {".min", Kind::kMin},
       {".max", Kind::kMax},
       {".avg", Kind::kAverage},
       {".count", Kind::kValueCount}}};
  const absl::Status refusal = BadArgument(
      "cannot order by {}: use _key, _count or a metric inside the buckets", Quoted(text));
  const Aggregation* at = &parent;
  std::string_view suffix;
  for (const std::string_view step : Split(text, '>')) {
    auto child = std::ranges::find(at->children, step, &Aggregation::name);
    if (child == at->children.end())
      child = std::ranges::find(at->children, step.substr(0, step.rfind('.')), &Aggregation::name);
    if (child == at->children.end() ||
        (child->makes_buckets() && child->kind != Kind::kLevel && child->filters.size() != 1))
      return refusal;
    order.path.push_back(child - at->children.begin());
    suffix = step.substr(child->name.size());
    at = &*child;
  }
  order.metric = at->kind;
  if (at->kind == Kind::kStats) {
    const auto* stat =
        std::ranges::find_if(kStats, [suffix](const auto& entry) { return entry.first == suffix; });
    if (stat == kStats.end()) return refusal;
    order.metric = stat->second;
    return absl::OkStatus();
  }
  const bool is_number = at->kind != Kind::kPercentiles && at->kind != Kind::kTopHits;
  return is_number && (suffix.empty() || suffix == (at->makes_buckets() ? ".doc_count" : ".value"))
             ? absl::OkStatus()
             : refusal;
}

absl::Status ReadOrder(const Json& json, Aggregation& aggregation) {
  constexpr size_t kMaxOrders = 16;
  if (json.is_null()) return absl::OkStatus();
  if (json.size > kMaxOrders) return BadArgument("[order] takes at most {} keys", kMaxOrders);
  aggregation.order.clear();
  for (const Json* entry : json.OneOrMany()) {
    ASSIGN_OR_RETURN(const Json* member, OnlyMember(*entry, "order"));
    Order& order = aggregation.order.emplace_back();
    ASSIGN_OR_RETURN(order.descending, ReadDescending(*member));
    order.by = member->key == "_key" ? Order::By::kKey : Order::By::kValue;
    if (member->key != "_key" && member->key != "_count")
      RETURN_IF_ERROR(ReadOrderPath(member->key, aggregation.last_part(), order));
  }
  return absl::OkStatus();
}

// A list of values, or a regular expression.
absl::StatusOr<Test> ReadTermTest(const Json& json, const ValueSource& source, bool fallback) {
  if (json.is_null()) return Test([fallback](const Value&) { return fallback; });
  if (json.is_string() && source.type == FieldType::kKeyword) {
    ASSIGN_OR_RETURN(auto pattern, TermPattern::Compile(TermPattern::Kind::kRegex, json.text));
    return Test(
        [pattern](const Value& key) { return pattern->Matches(std::get<std::string>(key)); });
  }
  if (!json.is_array())
    return BadArgument("[{}] takes a list of values, or for a keyword a regular expression",
                       json.key);
  std::set<Value> values;
  for (const Json& entry : json) {
    ASSIGN_OR_RETURN(Value value, source.Read(entry));
    values.insert(std::move(value));
  }
  return Test([values](const Value& key) { return values.contains(key); });
}

absl::StatusOr<double> ReadDouble(const Json& json) {
  const absl::StatusOr<int64_t> bits =
      ParseScalar(FieldType::kDouble, json.is_null() ? "0" : json.text);
  if (!bits.ok()) return AboutField(json.key, bits.status());
  return FromSortableBits(*bits);
}

// The key of the bucket that would hold it.
absl::StatusOr<std::optional<int64_t>> ReadBound(const Json& json, const ValueSource& keys,
                                                 const Aggregation& aggregation) {
  if (json.is_null()) return std::nullopt;
  ASSIGN_OR_RETURN(const Value value, keys.Read(json));
  const Aggregation steps{.kind = aggregation.kind,
                          .column = {kAbsentColumn.id, KindOf(keys.type)},
                          .rounding = aggregation.rounding,
                          .shift = aggregation.shift,
                          .interval = aggregation.interval,
                          .offset = aggregation.offset};
  return steps.FloorOf(std::get<int64_t>(value));
}

void WriteBuckets(const Shown& shown, const ValueSource& keys, bool is_keyed) {
  JsonWriter& out = shown.out.Key("buckets");
  is_keyed ? out.BeginObject() : out.BeginArray();
  for (const Bucket& bucket : shown.result.buckets) {
    if (is_keyed) out.Key(keys.Print(bucket.key));
    keys.WriteKey(bucket.key, out.BeginObject());
    shown.WriteContents(bucket);
    out.EndObject();
  }
  is_keyed ? out.EndObject() : out.EndArray();
}

}  // namespace

absl::Status ReadRanking(const Json& json, Aggregation& aggregation) {
  constexpr int64_t kDefaultSize = 10;
  ASSIGN_OR_RETURN(aggregation.size, ReadInteger(json["size"], kDefaultSize, 1, INT32_MAX));
  ASSIGN_OR_RETURN(aggregation.min_count,
                   ReadInteger(json["min_doc_count"], 1, json.key == "terms" ? 0 : 1, kHighest));
  aggregation.order = {{.by = Order::By::kValue, .descending = true}};
  return ReadOrder(json["order"], aggregation);
}

void WriteLeftOut(const Shown& shown) {
  shown.out.Raw(R"("doc_count_error_upper_bound":0)")
      .Key("sum_other_doc_count")
      .Integer(static_cast<int64_t>(shown.result.value_count));
}

absl::Status ReadTerms(const Json& json, const Draft& draft) {
  // The last four only trade accuracy or memory for speed, and counts here are always exact.
  RETURN_IF_ERROR(ExpectMembers(
      json, "terms",
      {"field", "size", "order", "missing", "min_doc_count", "format", "include", "exclude",
       "shard_size", "shard_min_doc_count", "execution_hint", "collect_mode"}));
  ASSIGN_OR_RETURN(
      const ValueSource source,
      ValueSource::Attach(
          draft.scope, json,
          json["missing"].type == JsonType::kNumber ? FieldType::kDouble : FieldType::kKeyword,
          draft.aggregation));
  if (!json["include"].is_null() || !json["exclude"].is_null()) {
    ASSIGN_OR_RETURN(const Test included, ReadTermTest(json["include"], source, true));
    ASSIGN_OR_RETURN(const Test excluded, ReadTermTest(json["exclude"], source, false));
    draft.aggregation.is_wanted = [included, excluded](const Value& key) {
      return included(key) && !excluded(key);
    };
  }
  const ValueKind kind = KindOf(source.type);
  draft.presenter.type = kind == ValueKind::kFloat ? "dterms" : "lterms";
  if (HasTerms(kind)) draft.presenter.type = "sterms";
  draft.presenter.write = [source](const Shown& shown) {
    WriteLeftOut(shown);
    WriteBuckets(shown, source, false);
  };
  return ReadRanking(json, draft.aggregation);
}

absl::StatusOr<ValueSource> ReadSteps(const QueryScope& scope, const Json& json,
                                      Aggregation& aggregation) {
  const bool is_date = aggregation.kind == Kind::kDateHistogram;
  ASSIGN_OR_RETURN(ValueSource source,
                   ValueSource::Attach(scope, json, is_date ? FieldType::kDate : FieldType::kDouble,
                                       aggregation));
  if (!is_date) {
    RETURN_IF_ERROR(source.ExpectNumbers(json));
    ASSIGN_OR_RETURN(aggregation.interval, ReadDouble(json["interval"]));
    ASSIGN_OR_RETURN(aggregation.offset, ReadDouble(json["offset"]));
    if (aggregation.interval <= 0) return BadArgument("[histogram] needs an [interval] above 0");
    return ValueSource{.type = FieldType::kDouble, .style = {.numbers = source.style.numbers}};
  }
  if (source.type != FieldType::kDate)
    return BadArgument("[date_histogram] needs a date, not the type {}", NameOf(source.type));
  RETURN_IF_ERROR(ReadInterval(json, aggregation.rounding));
  aggregation.rounding.zone = source.style.zone;
  if (std::string_view offset = json["offset"].text; !offset.empty()) {
    const int sign = offset[0] == '-' ? -1 : 1;
    if (offset[0] == '-' || offset[0] == '+') offset.remove_prefix(1);
    const std::optional<int64_t> millis = IsDigit(offset.empty() ? ' ' : offset.back())
                                              ? std::optional<int64_t>(ParseNumber<int32_t>(offset))
                                              : ParseDuration(offset, {"ms", "s", "m", "h", "d"});
    if (!millis) return BadArgument("[offset] must be a time such as +6h");
    aggregation.shift = sign * *millis;
  }
  return source;
}

absl::Status ReadHistogram(const Json& json, const Draft& draft) {
  Aggregation& aggregation = draft.aggregation;
  RETURN_IF_ERROR(aggregation.kind == Kind::kHistogram
                      ? ExpectMembers(json, json.key,
                                      {"field", "interval", "offset", "format", "min_doc_count",
                                       "extended_bounds", "order", "missing", "keyed"})
                      : ExpectMembers(json, json.key,
                                      {"field", "calendar_interval", "fixed_interval", "time_zone",
                                       "format", "offset", "min_doc_count", "extended_bounds",
                                       "order", "missing", "keyed"}));
  ASSIGN_OR_RETURN(const ValueSource keys, ReadSteps(draft.scope, json, aggregation));
  ASSIGN_OR_RETURN(aggregation.min_count, ReadInteger(json["min_doc_count"], 0, 0, kHighest));
  if (const Json& bounds = json["extended_bounds"]; !bounds.is_null()) {
    RETURN_IF_ERROR(ExpectMembers(bounds, "extended_bounds", {"min", "max"}));
    ASSIGN_OR_RETURN(aggregation.span_from, ReadBound(bounds["min"], keys, aggregation));
    ASSIGN_OR_RETURN(aggregation.span_to, ReadBound(bounds["max"], keys, aggregation));
  }
  ASSIGN_OR_RETURN(const bool is_keyed, ReadBoolean(json["keyed"], false));
  draft.presenter.write = [keys, is_keyed](const Shown& shown) {
    WriteBuckets(shown, keys, is_keyed);
  };
  return ReadOrder(json["order"], aggregation);
}

}  // namespace ordex

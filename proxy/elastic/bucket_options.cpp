#include "proxy/elastic/bucket_options.h"

#include <algorithm>
#include <array>

#include "base/json_read.h"
#include "base/text.h"
#include "base/timestamp.h"
#include "index/schema/scalar.h"

namespace ordex {
namespace {

using Order = Aggregation::Order;
using Unit = DateRounding::Unit;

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

absl::Status ReadOrder(const Json& json, Aggregation& aggregation) {
  constexpr size_t kMaxOrders = 16;
  if (json.is_null()) return absl::OkStatus();
  if (json.size > kMaxOrders) return BadArgument("[order] takes at most {} keys", kMaxOrders);
  aggregation.order.clear();
  for (const Json* entry : json.OneOrMany()) {
    ASSIGN_OR_RETURN(const Json* member, OnlyMember(*entry, "order"));
    Order& order = aggregation.order.emplace_back();
    ASSIGN_OR_RETURN(order.descending, ReadDescending(*member));
    if (member->key == "_key" || member->key == "_count") {
      order.by = member->key == "_key" ? Order::By::kKey : Order::By::kCount;
      continue;
    }
    const auto child =
        std::ranges::find_if(aggregation.children, [member](const Aggregation& inner) {
          return !inner.makes_buckets() &&
                 (member->key == inner.name || member->key == inner.name + ".value");
        });
    if (child == aggregation.children.end()) {
      return BadArgument("cannot order by {}: use _key, _count or a metric inside the buckets",
                         Quoted(member->key));
    }
    order.by = Order::By::kChild;
    order.child = static_cast<uint32_t>(child - aggregation.children.begin());
  }
  return absl::OkStatus();
}

absl::StatusOr<std::optional<int64_t>> ReadBound(const Json& json, absl::TimeZone zone) {
  if (json.is_null()) return std::nullopt;
  ASSIGN_OR_RETURN(const int64_t millis, ParseDate(json.text, {zone}));
  return millis;
}

}  // namespace

absl::StatusOr<bool> ReadDescending(const Json& json) {
  if (EqualsIgnoringCase(json.text, "desc")) return true;
  if (EqualsIgnoringCase(json.text, "asc")) return false;
  return BadArgument("the order {} is neither asc nor desc", Quoted(json.raw));
}

absl::Status ReadTermsOptions(const Json& json, Aggregation& aggregation) {
  constexpr int64_t kDefaultSize = 10;
  // shard_size only trades accuracy for speed, and counts here are always exact.
  RETURN_IF_ERROR(ExpectMembers(
      json, "terms", {"field", "size", "order", "missing", "min_doc_count", "shard_size"}));
  ASSIGN_OR_RETURN(aggregation.size, ReadInteger(json["size"], kDefaultSize, 1, INT32_MAX));
  ASSIGN_OR_RETURN(aggregation.min_count, ReadInteger(json["min_doc_count"], 1, 1, kHighest));
  aggregation.order = {{.by = Order::By::kCount, .descending = true}};
  return ReadOrder(json["order"], aggregation);
}

absl::Status ReadDateHistogramOptions(const Json& json, Aggregation& aggregation) {
  RETURN_IF_ERROR(ExpectMembers(json, "date_histogram",
                                {"field", "calendar_interval", "fixed_interval", "time_zone",
                                 "min_doc_count", "extended_bounds", "order", "missing"}));
  if (aggregation.type != FieldType::kDate)
    return BadArgument("[date_histogram] needs a date, not the type {}", NameOf(aggregation.type));
  DateRounding& rounding = aggregation.rounding;
  RETURN_IF_ERROR(ReadInterval(json, rounding));
  if (const Json& zone = json["time_zone"]; !zone.is_null()) {
    ASSIGN_OR_RETURN(rounding.zone, ParseTimeZone(zone.text));
  }
  ASSIGN_OR_RETURN(aggregation.min_count, ReadInteger(json["min_doc_count"], 0, 0, kHighest));
  if (const Json& bounds = json["extended_bounds"]; !bounds.is_null()) {
    RETURN_IF_ERROR(ExpectMembers(bounds, "extended_bounds", {"min", "max"}));
    ASSIGN_OR_RETURN(aggregation.span_from, ReadBound(bounds["min"], rounding.zone));
    ASSIGN_OR_RETURN(aggregation.span_to, ReadBound(bounds["max"], rounding.zone));
  }
  return ReadOrder(json["order"], aggregation);
}

}  // namespace ordex

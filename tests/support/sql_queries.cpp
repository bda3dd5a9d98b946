#include "tests/support/sql_queries.h"

#include <fmt/format.h>

#include <map>

#include "base/text.h"
#include "base/timestamp.h"

namespace ordex {
namespace {

// Each rule is its choices with ; between. <name> stands for a rule.
const std::map<std::string_view, std::string_view>& Rules() {
  static const std::map<std::string_view, std::string_view> kRules = {
      {"zone", "'America/New_York';'America/New_York';'Europe/Berlin';'Australia/Lord_Howe';'UTC'"},
      {"unit", "'day';'day';'week';'month';'quarter';'year';'hour';'minute'"},
      {"part", "year;quarter;month;week;day;dow;isodow;doy;hour;minute;epoch"},
      {"word", "'paid';'done';'app';'m1';'Café';'';'p%'"},
      {"small", "0;1;2;3;-5;100;2500"},
      {"cmp", "=;<>;<;<=;>;>="},
      {"midnight",
       "'2026-03-08 05:00+00';'2026-03-09 04:00+00';'2026-11-02 05:00+00';'2026-03-29';'2026-04-01 "
       "04:00Z'"},
      {"stamp",
       "o.created_at;o.created_at;o.paid_at;(o.created_at + interval '1 month 2 "
       "hours');coalesce(o.paid_at, o.created_at)"},
      {"text",
       "o.status;o.status;o.channel;o.merchant_id;o.buyer_id;lower(o.status);upper(o.status) || "
       "'-' || o.channel;coalesce(o.channel, <word>);"
       "nullif(o.status, <word>);CASE WHEN <test> THEN o.status ELSE 'other' END;o.rating::text"},
      {"int",
       "o.amount;o.amount;o.rating;o.amount / 7;o.amount % 10 - o.rating;-o.amount * "
       "<small>;abs(o.amount);length(o.status);"
       "o.amount / nullif(o.rating, 0);greatest(o.rating, <small>);CASE o.status WHEN <word> THEN "
       "o.amount WHEN 'new' THEN 1 END;"
       "CASE WHEN o.rating <> 0 THEN 100 / o.rating ELSE 0 END;o.paid_at::date - "
       "o.created_at::date;(o.amount * 0.5)::bigint"},
      {"number",
       "<int>;<int>;<int>;o.amount / 100.0;round(o.amount * 0.075, 1);floor(o.amount / "
       "8.0);ceil(o.amount / 8.0);o.rating::float8 / 4;"
       "extract(<part> FROM <stamp> AT TIME ZONE <zone>);extract(epoch FROM o.paid_at - "
       "o.created_at)"},
      {"time",
       "date_trunc(<unit>, <stamp>);date_trunc(<unit>, <stamp>, <zone>);date_trunc(<unit>, <stamp> "
       "AT TIME ZONE <zone>);"
       "(<stamp> AT TIME ZONE <zone>)::date;(<stamp> AT TIME ZONE 'UTC') AT TIME ZONE "
       "<zone>;<stamp>::date + <small>"},
      {"test",
       "<text> <cmp> <word>;<word> <cmp> o.status;<number> <cmp> <small>;o.amount <cmp> "
       "<small>;o.amount <cmp> 99.5;<stamp> <cmp> <midnight>;"
       "o.status IN (<word>, <word>, 'new');o.rating NOT IN (1, <small>);o.rating NOT IN (1, "
       "NULL);o.amount BETWEEN <small> AND 3000;"
       "o.paid_at IS NULL;<text> IS NOT NULL;o.status LIKE <word>;o.status NOT ILIKE '_A%';NOT "
       "(<test>);(<test> OR <test>);"
       "(<test> AND <test>);(<test>) IS NOT TRUE;o.channel IS DISTINCT FROM <word>;o.merchant_id = "
       "ANY(ARRAY['m0', <word>]);"
       "<time> <cmp> '2026-03-29';o.paid_at - o.created_at > interval '2 hours'"},
      {"key", "<text>;<text>;<time>;<time>;<number>;(<test>)"},
      {"measure",
       "count(*);sum(<number>);avg(<number>);min(<number>);max(<text>);min(<time>);count(<text>);"
       "count(DISTINCT <text>);"
       "count(DISTINCT <int>);sum(o.amount) FILTER (WHERE <test>);sum(o.amount) / "
       "count(*);round(avg(o.amount), 2)"},
      {"where", ";WHERE <test>;WHERE <test> AND <test>"},
      {"tail", ";;LIMIT 5;LIMIT 7 OFFSET 3"},
      {"hint", ";/*+ broadcast(r) */"},
      {"join", "JOIN;LEFT JOIN"},
      {"query",
       "SELECT <measure>, <measure> FROM orders o <where>;"
       "SELECT <key>, <measure>, <measure> FROM orders o <where> GROUP BY 1 ORDER BY 1 DESC <tail>;"
       "SELECT <key> AS a, <key> AS b, <measure> FROM orders o <where> GROUP BY a, 2 HAVING "
       "count(*) > 1 ORDER BY count(*), a NULLS FIRST, b <tail>;"
       "SELECT o.merchant_id, o.order_id, <key>, <key> FROM orders o <where> ORDER BY 3 DESC NULLS "
       "LAST, 1, 2 <tail>;"
       "SELECT DISTINCT <key>, <text> FROM orders o <where> ORDER BY 1, 2 DESC <tail>;"
       "SELECT i.title, <key>, sum(i.price * i.quantity), count(i.price), <measure> FROM orders o, "
       "unnest(o.items) i <where> GROUP BY 1, 2 ORDER BY 1, 2;"
       "SELECT o.merchant_id, o.order_id, i.sku_id, i.price FROM orders o LEFT JOIN LATERAL "
       "unnest(o.items) i ON true <where> ORDER BY 1, 2, 3, 4 <tail>;"
       "SELECT <hint> <key>, r.status, sum(r.amount), <measure> FROM orders o <join> refunds r ON "
       "r.merchant_id = o.merchant_id AND "
       "r.of_order = o.order_id AND r.amount > <small> <where> GROUP BY 1, 2 ORDER BY 1, 2;"
       "SELECT p.brand, sum(i.quantity), count(r.amount), <measure> FROM orders o CROSS JOIN "
       "unnest(o.items) i <join> products p ON p.sku = i.sku_id "
       "<join> refunds r ON (r.merchant_id = o.merchant_id AND r.of_order = o.order_id) WHERE "
       "<test> AND (p.brand <> 'b0' OR i.price > 5) GROUP BY 1 ORDER BY 1"},

      {"local", "o.created_at AT TIME ZONE 'America/New_York'"},
      {"plain key",
       "o.status;o.merchant_id;lower(o.status);date_trunc(<unit>, "
       "<local>);(<local>)::date;date_trunc('day', o.created_at, 'America/New_York');"
       "extract(<part> FROM <local>);date_trunc('month', o.created_at)"},
      {"plain test",
       "o.status <cmp> <word>;o.merchant_id IN ('m0', 'm2');o.created_at <cmp> <midnight>;<local> "
       "< '2026-11-01';o.created_at IS NOT NULL;true"},
      {"plain measure",
       "count(*);sum(o.amount);avg(o.amount);count(o.amount);count(DISTINCT "
       "o.status);max(o.merchant_id);count(o.status);"
       "sum(o.amount) FILTER (WHERE <plain test>);sum(CASE WHEN <plain test> THEN 1 ELSE 0 END)"},
      {"plain",
       "SELECT <plain measure>, <plain measure> FROM orders o WHERE <plain test>;"
       "SELECT <plain key>, <plain key>, <plain measure> FROM orders o WHERE <plain test> GROUP BY "
       "1, 2 ORDER BY 1, 2;"
       "SELECT <plain key>, <plain measure>, <plain measure> FROM orders o WHERE <plain test> AND "
       "<plain test> GROUP BY 1 ORDER BY 1;"
       "SELECT i.sku_id, sum(i.price * i.quantity), count(*) FROM orders o, unnest(o.items) i "
       "GROUP BY 1 ORDER BY 1"},
  };
  return kRules;
}

std::string Expand(Random& random, std::string_view rule, int depth) {
  const std::vector<std::string_view> choices = Split(Rules().at(rule), ';');
  std::string_view left = depth > 4 ? choices[0] : random.Pick(choices);
  std::string text;
  while (!left.empty()) {
    const std::string_view name = left.substr(1, left.find('>') - 1);
    const bool is_rule = left[0] == '<' && Rules().contains(name);
    text += is_rule ? Expand(random, name, depth + 1) : std::string(1, left[0]);
    left.remove_prefix(is_rule ? name.size() + 2 : 1);
  }
  return text;
}

}  // namespace

std::string RandomSql(Random& random, bool is_plain) {
  return Expand(random, is_plain ? "plain" : "query", 0);
}

std::string RandomInstant(Random& random) {
  const char* change =
      random.Pick({"2026-03-08T07:00:00Z", "2026-11-01T06:00:00Z", "2026-03-29T01:00:00Z",
                   "2026-04-04T15:00:00Z", "2026-01-01T00:00:00Z"});
  const int64_t step = random.Pick({900'000, 900'000, 10'800'000});
  return FormatTimestamp(ParseTimestamp(change).value_or(Timestamp()).millis +
                         (step * (random.Below(33) - 16)) - (random.OneIn(5) ? 1000 : 0));
}

}  // namespace ordex

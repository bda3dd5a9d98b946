#include "tests/peer/grammar.h"

// These stay clear of the differences that docs/elasticsearch.md lists. So every sort ends in `id`,
// fuzzy terms, booleans and phrase prefixes are not scored, no phrase with slop repeats a word, and
// only the percentiles that the peer does not estimate are asked for. A line indented by four goes
// on with the one before.
namespace ordex {

const std::string_view kPeerRules = R"rules(
fields
  "id":{"type":"keyword"},"k":{"type":"keyword"},"tags":{"type":"keyword","null_value":"none"},
    "w":{"type":"wildcard"},"short":{"type":"keyword","ignore_above":4,"normalizer":"lowercase"},
    "n":{"type":"long"},"i":{"type":"integer"},"f":{"type":"double"},"g":{"type":"float"},"h":{"type":"half_float"},
    "s":{"type":"scaled_float","scaling_factor":100},"b":{"type":"boolean"},"d":{"type":"date"},
    "e":{"type":"date","format":"yyyy-MM-dd HH:mm:ss"},"t":{"type":"text","copy_to":"all"},
    "u":{"type":"text","analyzer":"english","copy_to":"all"},"all":{"type":"text"},"place":{"type":"geo_point"},
    "items":{"type":"nested","properties":{"k":{"type":"keyword"},"n":{"type":"long"},"t":{"type":"text"},
    "sub":{"type":"nested","properties":{"k":{"type":"keyword"}}}}}
word: red green blue teapot tea cup cups iron glass the of running
words
  <word>
  <word> <word>
  <word> <word> <word>
pair
  <colour> <thing>
  <thing> <colour>
colour: red green blue iron
thing: teapot tea cup cups glass
sentence
  <words>
  <words> <words>
  <words> <words> <words> <words> <words>
key
  paid
  new
  shipped
  a b
  Paid
  closed
day: 2026-<01..04>-<01..28>
bool: true false
order: asc desc
item
  {<?"k":"<key>",><?"t":"<words>",><?"sub":[{"k":"<key>"}<?,{"k":"<key>"}>],>"n":<0..9>}
members
  <?,"k":"<key>"><?,"tags":["<key>"<?,null><?,"<key>">]><?,"w":"<key>-<10..30>"><?,"short":"<key>"><?,"n":<-20..100>>
    <?,"i":[<0..9><?,<0..9>>]><?,"f":<-10..100>.25><?,"g":<0..99>.5><?,"h":<0..120>.<0..9>><?,"s":<0..120>.<100..999>>
    <?,"b":<bool>><?,"d":"<day>T<00..23>:00:00Z"><?,"e":"<day> <00..23>:30:00"><?,"t":"<sentence>">
    <?,"u":"<sentence> <sentence>"><?,"place":[1,2]><?,"items":[<item><?,<item>><?,<item>>]>

# Queries
number: n f h s g i
text: t u all
above: gt gte
below: lt lte
operator: or and
atom
  <word>
  t:<word>
  k:paid
  t:\"<word> <word>\"
  t:\"<pair>\"~2
  n:[<0..30> TO <30..90>}
  n:`>=<0..90>
  t:te*
  k:pa?d
  _exists_:k
  t:(<word> <word>)
  t:/cups?/
  t:<word>^2
join
  `  <atom>
  ` AND <atom>
  ` OR <atom>
  ` AND NOT <atom>
  ` +<atom>
  ` -<atom>
  ` AND (<atom> OR <atom>)
item_leaf
  {"term":{"items.k":"<key>"}}
  {"range":{"items.n":{"gte":<0..9>}}}
  {"match":{"items.t":"<words>"}}
  {"nested":{"path":"items.sub","query":{"term":{"items.sub.k":"<key>"}}}}
item_query
  <item_leaf>
  {"bool":{"must":[<item_leaf>,<item_leaf>]}}
  {"bool":{"must":<item_leaf>,"must_not":<item_leaf>}}
  {"bool":{"should":[<item_leaf>,<item_leaf>]}}
score_mode: avg sum max min none
multi_type: best_fields most_fields phrase
typo: teapto cpu gren iorn
unit: d w M
zone: UTC +08:00 America/New_York
leaf
  {"term":{"k":{"value":"<key>","boost":<1..2>}}}
  {"term":{"k":{"value":"PAID","case_insensitive":true}}}
  {"term":{"short":"<key>"}}
  {"constant_score":{"filter":{"term":{"b":<bool>}}}}
  {"terms":{"tags":["<key>","none"]}}
  {"terms":{"i":[<0..9>,<0..9>]}}
  {"ids":{"values":["<000..299>","<000..299>","<000..299>"]}}
  {"term":{"t":"<word>"}}
  {"match":{"<text>":{"query":"<words>","operator":"<operator>"}}}
  {"match":{"t":{"query":"red tea cup iron","minimum_should_match":"<1..3>"}}}
  {"match_phrase":{"<text>":"<word> <word>"}}
  {"match_phrase":{"t":{"query":"<pair>","slop":<1..2>}}}
  {"range":{"<number>":{"<above>":<0..50>,"<below>":<50..120>}}}
  {"range":{"k":{"<above>":"<key>"}}}
  {"range":{"d":{"<above>":"2026-02-10||-<1..20>d/<unit>","time_zone":"<zone>"}}}
  {"range":{"e":{"lt":"<01..28>/03/2026","format":"dd/MM/yyyy"}}}
  {"regexp":{"k":"[np].+d?"}}
  {"prefix":{"k":"<?p>a"}}
  {"wildcard":{"w":"*-<1..3>?"}}
  {"constant_score":{"filter":{"fuzzy":{"t":"<typo>"}},"boost":3}}
  {"constant_score":{"filter":{"match":{"t":{"query":"<typo> <word>","fuzziness":"AUTO"}}}}}
  {"constant_score":{"filter":{"match_phrase_prefix":{"t":"<word> te"}}}}
  {"multi_match":{"query":"<words>","fields":["t^2","u"],"type":"<multi_type>"}}
  {"exists":{"field":"<exists>"}}
  {"query_string":{"query":"<atom><?<join>><?<join>>","default_field":"t","default_operator":"<operator>"}}
  {"nested":{"path":"items","query":<item_query>,"score_mode":"<score_mode>"}}
  {"match_all":{}}
exists: k tags t items.k short n unknown
occur: must should filter must_not
shallow
  <leaf>
  <leaf>
  {"bool":{"<occur>":[<leaf><?,<leaf>>]}}
  {"bool":{"must":<leaf>,"should":[<leaf>,<leaf>]}}
query
  <shallow>
  <shallow>
  {"bool":{"filter":<shallow>,"should":[<shallow><?,<shallow>>]<?,"minimum_should_match":1>}}
  {"bool":{"must":[<shallow>],"must_not":<shallow>}}
  {"dis_max":{"queries":[<shallow>,<shallow>],"tie_breaker":0.<0..3>}}

# Aggregations
statistic: sum min max avg stats value_count
grouped: k tags n b i
calendar: month week day
metric
  {"<statistic>":{"field":"<number>"<?,"missing":3>}}
  {"stats":{"field":"n","format":"#,##0.00"}}
  {"cardinality":{"field":"<grouped>"}}
  {"max":{"field":"d"}}
  {"min":{"field":"e"}}
  {"top_hits":{"size":2,"sort":[{"n":"desc"},"id"],"_source":["id"]}}
  {"percentiles":{"field":"n","percents":[0,100]}}
buckets
  "terms":{"field":"<grouped>","shard_size":999<?,"size":<1..5>><?,"order":{"_key":"<order>"}>}
  "terms":{"field":"k","missing":"?","exclude":"p.*"}
  "terms":{"field":"k","min_doc_count":0,"include":["paid","new","a b"]}
  "histogram":{"field":"<number>","interval":<25..40><?,"offset":3><?,"min_doc_count":<0..1>><?,"keyed":<bool>>}
  "histogram":{"field":"f","interval":40.5<?,"format":"0.0 kg">,"extended_bounds":{"min":-50,"max":10}}
  "date_histogram":{"field":"d","calendar_interval":"<calendar>","min_doc_count":1<?,"time_zone":"<zone>">}
  "date_histogram":{"field":"e","calendar_interval":"month"<?,"format":"yyyy-MM-dd HH"><?,"offset":"+6h">}
  "date_histogram":{"field":"d","fixed_interval":"<10..30>d"}
  "range":{"field":"<number>"<?,"keyed":true><?,"format":"000">,"ranges":[{"from":50},{"to":20},{"from":10,"to":60,"key":"mid"}]}
  "date_range":{"field":"d","format":"yyyy-MM-dd","ranges":[{"to":"<day>"},{"from":"2026-02-01||+1M"}]}
  "filter":<leaf>
  "filters":{"filters":{"a":<leaf>,"b":<leaf>},"other_bucket":<bool>}
  "missing":{"field":"<grouped>"}
  "multi_terms":{"terms":[{"field":"k"},{"field":"b"}],"size":3,"shard_size":999}
inner_aggregation
  <metric>
  {<buckets>}
  {<buckets>,"aggs":{"z":<metric>}}
aggregation
  <metric>
  {<buckets><?,"aggs":{"y":<inner_aggregation>}>}
  {<buckets><?,"aggs":{"y":<inner_aggregation>}>}
  {<buckets><?,"aggs":{"y":<inner_aggregation>}>}
  {"composite":{"size":<1..6>,"sources":[{"x":{"terms":{"field":"k","order":"<order>","missing_bucket":<bool>}}},
    {"y":{"histogram":{"field":"n","interval":50}}}]<?,"after":{"x":"new","y":0.0}>}<?,"aggs":{"z":<metric>}>}
  {"composite":{"sources":[{"x":{"date_histogram":{"field":"d","calendar_interval":"month"}}},{"y":{"terms":{"field":"tags"}}}]}}
  {"nested":{"path":"items"},"aggs":{"k":{"terms":{"field":"items.k"},"aggs":{"s":{"sum":{"field":"items.n"}},
    "r":{"reverse_nested":{},"aggs":{"x":<metric>}},"z":{"nested":{"path":"items.sub"}}}}}}
  {"terms":{"field":"k","shard_size":999,"order":{"f`>s.sum":"desc"}},"aggs":{"f":{"filter":<leaf>,"aggs":{"s":{"stats":{"field":"n"}}}}}}

# Requests, each a method, a target and a body.
missing: "_first" "_last" 7
sort
  {"<sorted>":{"order":"<order>","missing":<missing>}},"id"
  {"k":"<order>"},{"id":"desc"}
  {"i":{"order":"<order>","mode":"<mode>","missing":4}},"id"
sorted: n f d
mode: min max
shown: k tags n f d e b short
values: fields docvalue_fields
marked
  {"match":{"<text>":"<words>"}}
  {"match_phrase":{"t":"<word> <word>"}}
  {"bool":{"should":[{"prefix":{"t":"te"}},{"term":{"k":"<key>"}}],"must_not":{"term":{"t":"<word>"}}}}
  {"multi_match":{"query":"<words>","fields":["t","u"]}}
# The peer skips documents by their own values even where a sort goes by others, and so loses some
# from a short page. These sorts ask for all.
whole_sort
  {"i":{"order":"<order>","mode":"sum","missing":4}},"id"
  {"i":{"order":"<order>","mode":"<statistic_mode>"}},"id"
  {"items.n":{"order":"<order>","nested":{"path":"items"}}},"id"
statistic_mode: avg median
filter_path: hits.total hits.hits._id,hits.hits.sort -took,-_shards,-**._source.t **.k,hits.*.value
search
  {"query":<query>,"sort":["id"],"track_scores":true,"size":20,"_source":false}
  {"query":<query>,"sort":["id"],"track_scores":true,"size":20,"_source":false}
  {"query":<shallow>,"size":0,"aggs":{"x":<aggregation>}}
  {"query":<shallow>,"size":0,"aggs":{"x":<aggregation>}}
  {"query":<shallow>,"size":5,"from":<0..3>,"sort":[<sort>],"_source":false,"<values>":["<shown>"]}
  {"query":<shallow>,"size":3,"sort":["n","id"],"search_after":[<0..90>,"<000..299>"],"_source":{"includes":["<shown>","items.*"],"excludes":["*.t"]}}
  {"query":<leaf>,"size":300,"sort":[<whole_sort>],"_source":false}
  {"query":<leaf>,"post_filter":<leaf>,"size":3,"sort":["id"],"_source":["k"],"aggs":{"x":{<buckets>}}}
  {"query":<marked>,"sort":["id"],"_source":false,"highlight":{"fields":{"t":{},"k":{},"u":{"number_of_fragments":0}}
    <?,"pre_tags":["["],"post_tags":["]"]><?,"require_field_match":<bool>>}}
  {"query":<shallow>,"sort":[<sort>],"size":4,"from":<0..2>,"_source":false,"collapse":{"field":"<collapsed>"
    <?,"inner_hits":{"name":"more","size":2,"sort":[<sort>],"_source":["id"]}>}}
  {"query":{"nested":{"path":"items","query":<item_query>,"inner_hits":{"size":<1..3><?,"sort":["items.n"]>
    <?,"_source":["items.k"]><?,"highlight":{"fields":{"items.t":{}}}>}}},"sort":["id"],"size":4,"_source":false}
  {"query":{"nested":{"path":"items.sub","query":{"term":{"items.sub.k":"<key>"}},"inner_hits":{}}},"sort":["id"],"_source":false}
  {"query":{"bool":{"should":[{"bool":{"filter":<leaf>,"_name":"a"}},{"bool":{"filter":<leaf>,"_name":"b"}}]}},"sort":["id"],"_source":false}
collapsed: k n
# The peer scores each shard by itself, so nothing that spans several is scored.
unscored
  {"query":<shallow>,"size":5,"from":<0..3>,"sort":[<sort>],"_source":["id"]}
  {"query":<shallow>,"size":0,"aggs":{"x":{<buckets>,"aggs":{"y":<metric>}}}}
  {"query":<leaf>,"sort":[<sort>],"size":4,"_source":false,"collapse":{"field":"k"<?,"inner_hits":{"name":"more","sort":["id"],"_source":false}>}}
merchant: m1 m2 m3
own_order
  1<0..9>?routing=m1
  2<0..9>?routing=m2
  3<0..9>?routing=m3
analyzer: standard english simple stop whitespace keyword
tokenizer: standard whitespace letter keyword
filter: "lowercase" "uppercase" "asciifolding" "reverse" "porter_stem" "stop" {"type":"length","min":3} {"type":"truncate","length":4}
prose
  The Café's <word> CUPS, 2 of 3.5kg!
  e-mail x_1 <words> 茶壶 naïve 🍵 <word>
request
  POST /plain/_search <search>
  POST /plain/_search <search>
  POST /plain/_search <search>
  POST /plain/_search <search>
  POST /plain/_search <search>
  POST /plain/_search <search>
  POST /halves/_search <unscored>
  POST /half-*/_count {"query":<query>}
  POST /plain/_search?filter_path=<filter_path> {"query":<leaf>,"sort":["id"],"size":2}
  <routed>
  <routed>
  <analysis>
analysis
  POST /_analyze {"analyzer":"<analyzer>","text":"<prose>"}
  POST /_analyze {"tokenizer":"<tokenizer>","filter":[<filter><?,<filter>>],"text":"<prose>"}
  POST /plain/_analyze {"field":"<text>","text":["<prose>","<words>"]}
routed
  PUT /shop/_doc/1<0..9>?routing=m1&refresh {"id":"<000000..999999>","merchant_id":"m1","created_at":"<day>"<members>}
  PUT /shop/_doc/2<0..9>?routing=m2&refresh {"id":"<000000..999999>","merchant_id":"m2","created_at":"<day>"<members>}
  PUT /shop/_create/3<0..9>?routing=m3&refresh {"id":"<000000..999999>","merchant_id":"m3","created_at":"<day>"<members>}
  POST /shop/_update/<own_order>&refresh<?&_source=k,n> {"doc":{"k":"<key>"<?,"n":<1..2>>}}
  DELETE /shop/_doc/<own_order>&refresh
  GET /shop/_doc/<own_order><?&_source_includes=k,n>
  GET /shop/_source/<own_order>
  POST /shop/_mget {"docs":[{"_id":"1<0..9>","routing":"m1"},{"_id":"2<0..9>","routing":"m2","_source":["k"]}]}
  POST /shop/_search?routing=m1 {"query":{"bool":{"filter":[{"term":{"merchant_id":"m1"}},<leaf>]}},"sort":[<sort>],"version":true}
  POST /shop/_search?routing=m2,m3 {"query":{"terms":{"merchant_id":["m2","m3"]}},"size":0,"aggs":{"x":<metric>}}
  POST /shop/_search {"query":<shallow>,"sort":[<sort>],"_source":false}
  POST /shop/_delete_by_query?refresh&filter_path=total,deleted,failures {"query":{"bool":{"filter":[<leaf>,{"term":{"k":"closed"}}]}}}
)rules";

}  // namespace ordex

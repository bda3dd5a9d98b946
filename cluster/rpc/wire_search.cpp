#include "cluster/rpc/wire_search.h"

#include <cmath>

#include "index/report/report.h"

namespace ordex {
namespace {

template <typename Message>
using Repeated = google::protobuf::RepeatedPtrField<Message>;

void ToWire(ColumnRef column, wire::Column& out) {
  out.set_id(column.id);
  out.set_kind(static_cast<uint32_t>(column.kind));
}

ColumnRef FromWire(const wire::Column& in) { return {in.id(), static_cast<ValueKind>(in.kind())}; }

void ToWire(const Value& value, wire::Value& out) {
  if (const auto* number = std::get_if<int64_t>(&value)) out.set_number(*number);
  if (const auto* term = std::get_if<std::string>(&value)) out.set_term(*term);
}

Value FromWire(const wire::Value& in) {
  if (in.has_number()) return in.number();
  return in.has_term() ? Value(in.term()) : Value();
}

void ToWire(const SortValues& values, wire::Values& out) {
  for (const Value& value : values) ToWire(value, *out.add_values());
}

SortValues FromWire(const wire::Values& in) {
  SortValues values;
  for (const wire::Value& value : in.values()) values.push_back(FromWire(value));
  return values;
}

struct QueryWriter {
  wire::Query& out;

  void Leaf(wire::Query::Kind kind, ColumnRef column, std::span<const std::string> terms,
            std::span<const int64_t> numbers = {}) const {
    out.set_kind(kind);
    ToWire(column, *out.mutable_column());
    out.mutable_terms()->Assign(terms.begin(), terms.end());
    out.mutable_numbers()->Assign(numbers.begin(), numbers.end());
  }

  void operator()(const BoolQuery& query) const {
    for (const Query& clause : query.must) std::visit(QueryWriter{*out.add_must()}, clause.node);
    for (const Query& clause : query.must_not)
      std::visit(QueryWriter{*out.add_must_not()}, clause.node);
    for (const Query& clause : query.should)
      std::visit(QueryWriter{*out.add_should()}, clause.node);
    out.set_min_should(query.min_should);
  }
  void operator()(const NumberRangeQuery& query) const {
    Leaf(wire::Query::NUMBER_RANGE, query.column, {}, {{query.low, query.high}});
  }
  void operator()(const NumbersQuery& query) const {
    Leaf(wire::Query::NUMBERS, query.column, {}, query.numbers);
  }
  void operator()(const TermRangeQuery& query) const {
    Leaf(wire::Query::TERM_RANGE, query.column, std::array{query.begin, query.end});
  }
  void operator()(const TermsQuery& query) const {
    Leaf(wire::Query::TERMS, query.column, query.terms);
  }
  void operator()(const ExistsQuery& query) const { Leaf(wire::Query::EXISTS, query.column, {}); }
  void operator()(const PhraseQuery& query) const {
    Leaf(wire::Query::PHRASE, query.column, query.tokens,
         {{query.slop, query.ends_in_prefix ? 1 : 0}});
  }
  void operator()(const NestedQuery& query) const {
    Leaf(wire::Query::NESTED, query.column, {});
    std::visit(QueryWriter{*out.add_must()}, query.inside[0].node);
  }
  void operator()(const PatternQuery& query) const {
    Leaf(wire::Query::PATTERN, query.column, {&query.pattern->text(), 1});
    out.set_pattern_kind(static_cast<uint32_t>(query.pattern->kind()));
  }
};

bool HasItsParts(const wire::Query& in) {
  switch (in.kind()) {
    case wire::Query::NUMBER_RANGE:
    case wire::Query::PHRASE: return in.numbers_size() == 2;
    case wire::Query::TERM_RANGE: return in.terms_size() == 2;
    case wire::Query::PATTERN: return in.terms_size() == 1;
    case wire::Query::NESTED: return in.must_size() == 1;
    default: return true;
  }
}

absl::StatusOr<Query> FromWire(const wire::Query& in) {
  if (!HasItsParts(in)) return BadArgument("a peer has sent a query that lacks a part");
  const ColumnRef column = FromWire(in.column());
  std::vector<std::string> terms(in.terms().begin(), in.terms().end());
  switch (in.kind()) {
    case wire::Query::NUMBER_RANGE:
      return Query{NumberRangeQuery{column, in.numbers().at(0), in.numbers().at(1)}};
    case wire::Query::NUMBERS:
      return Query{NumbersQuery{column, {in.numbers().begin(), in.numbers().end()}}};
    case wire::Query::TERM_RANGE: return Query{TermRangeQuery{column, terms.at(0), terms.at(1)}};
    case wire::Query::TERMS: return Query{TermsQuery{column, std::move(terms)}};
    case wire::Query::EXISTS: return Query{ExistsQuery{column}};
    case wire::Query::PHRASE:
      return Query{PhraseQuery{column, std::move(terms), static_cast<uint32_t>(in.numbers().at(0)),
                               in.numbers().at(1) != 0}};
    case wire::Query::NESTED: {
      NestedQuery nested{column};
      ASSIGN_OR_RETURN(nested.inside.emplace_back(), FromWire(in.must().at(0)));
      return Query{std::move(nested)};
    }
    case wire::Query::PATTERN: {
      ASSIGN_OR_RETURN(
          auto pattern,
          TermPattern::Compile(static_cast<TermPattern::Kind>(in.pattern_kind()), terms.at(0)));
      return Query{PatternQuery{column, std::move(pattern)}};
    }
    case wire::Query::BOOL: break;
    default: return BadArgument("this node is too old for that kind of query");
  }
  BoolQuery query{.min_should = in.min_should()};
  for (const auto& [from, into] :
       {std::pair(&in.must(), &query.must), std::pair(&in.must_not(), &query.must_not),
        std::pair(&in.should(), &query.should)}) {
    for (const wire::Query& clause : *from) {
      ASSIGN_OR_RETURN(into->emplace_back(), FromWire(clause));
    }
  }
  return Query{std::move(query)};
}

void ToWire(const std::vector<SortKey>& keys, Repeated<wire::SortKey>& list) {
  for (const SortKey& key : keys) {
    wire::SortKey& out = *list.Add();
    ToWire(key.column, *out.mutable_column());
    out.set_type(static_cast<uint32_t>(key.type));
    out.set_descending(key.descending);
    out.set_by_largest(key.by_largest);
    out.set_missing_first(key.missing_first);
    out.set_mode(static_cast<uint32_t>(key.mode));
    if (key.missing.index() != 0) ToWire(key.missing, *out.mutable_missing());
  }
}

std::vector<SortKey> FromWire(const Repeated<wire::SortKey>& list) {
  std::vector<SortKey> keys;
  for (const wire::SortKey& in : list) {
    keys.push_back({FromWire(in.column()), static_cast<FieldType>(in.type()), in.descending(),
                    in.by_largest(), in.missing_first(), static_cast<SortKey::Mode>(in.mode()),
                    FromWire(in.missing())});
  }
  return keys;
}

void ToWire(const Scoring& scoring, wire::Scoring& out) {
  out.set_kind(static_cast<uint32_t>(scoring.kind));
  out.set_weight(scoring.weight);
  std::visit(QueryWriter{*out.mutable_condition()}, scoring.condition.node);
  for (const Scoring& part : scoring.parts) ToWire(part, *out.add_parts());
  QueryWriter{*out.mutable_phrase()}(scoring.phrase);
  out.set_average_length(scoring.average_length);
  out.set_mode(static_cast<uint32_t>(scoring.mode));
}

absl::StatusOr<Scoring> FromWire(const wire::Scoring& in) {
  Scoring scoring{.kind = static_cast<Scoring::Kind>(in.kind()),
                  .weight = in.weight(),
                  .average_length = in.average_length(),
                  .mode = static_cast<Scoring::Mode>(in.mode())};
  ASSIGN_OR_RETURN(scoring.condition, FromWire(in.condition()));
  ASSIGN_OR_RETURN(const Query phrase, FromWire(in.phrase()));
  if (phrase.As<PhraseQuery>() == nullptr)
    return BadArgument("a peer has sent a score without its phrase");
  scoring.phrase = *phrase.As<PhraseQuery>();
  for (const wire::Scoring& part : in.parts()) {
    ASSIGN_OR_RETURN(scoring.parts.emplace_back(), FromWire(part));
  }
  return scoring;
}

void ToWire(const std::vector<Aggregation>& aggregations, Repeated<wire::Aggregation>& list) {
  for (const Aggregation& aggregation : aggregations) {
    wire::Aggregation& out = *list.Add();
    out.set_kind(static_cast<uint32_t>(aggregation.kind));
    ToWire(aggregation.column, *out.mutable_column());
    ToWire(aggregation.missing, *out.mutable_missing());
    out.set_unit(static_cast<uint32_t>(aggregation.rounding.unit));
    out.set_fixed_millis(aggregation.rounding.fixed_millis);
    out.set_zone(aggregation.rounding.zone.name());
    ToWire(aggregation.children, *out.mutable_children());
    out.set_keeps_missing(aggregation.keeps_missing);
    out.set_shift(aggregation.shift);
    out.set_interval(aggregation.interval);
    out.set_offset(aggregation.offset);
    for (const Query& filter : aggregation.filters)
      std::visit(QueryWriter{*out.add_filters()}, filter.node);
    out.set_ascents(aggregation.ascents);
    for (const ColumnRef nested : aggregation.descents) ToWire(nested, *out.add_descents());
    ToWire(aggregation.sort, *out.mutable_sort());
    out.set_size(aggregation.size);
    out.set_is_paged(aggregation.is_paged);
    out.set_is_final(aggregation.is_final);
    for (const Aggregation::Order& order : aggregation.order) {
      wire::Aggregation::Order& added = *out.add_order();
      added.set_by(static_cast<uint32_t>(order.by));
      added.set_descending(order.descending);
      added.mutable_path()->Assign(order.path.begin(), order.path.end());
      added.set_metric(static_cast<uint32_t>(order.metric));
    }
    if (aggregation.first_key) ToWire(*aggregation.first_key, *out.mutable_first_key());
  }
}

absl::StatusOr<std::vector<Aggregation>> FromWire(const Repeated<wire::Aggregation>& list) {
  std::vector<Aggregation> aggregations;
  for (const wire::Aggregation& in : list) {
    Aggregation aggregation{
        .kind = static_cast<Aggregation::Kind>(in.kind()),
        .column = FromWire(in.column()),
        .missing = FromWire(in.missing()),
        .keeps_missing = in.keeps_missing(),
        .rounding = {static_cast<DateRounding::Unit>(in.unit()), in.fixed_millis()},
        .shift = in.shift(),
        .interval = in.interval(),
        .offset = in.offset(),
        .ascents = in.ascents(),
        .sort = FromWire(in.sort()),
        .size = in.size(),
        .is_paged = in.is_paged(),
        .is_final = in.is_final()};
    for (const wire::Aggregation::Order& order : in.order())
      aggregation.order.push_back({static_cast<Aggregation::Order::By>(order.by()),
                                   order.descending(),
                                   {order.path().begin(), order.path().end()},
                                   static_cast<Aggregation::Kind>(order.metric())});
    if (in.has_first_key()) aggregation.first_key = FromWire(in.first_key());
    for (const wire::Column& nested : in.descents())
      aggregation.descents.push_back(FromWire(nested));
    for (const wire::Query& filter : in.filters()) {
      ASSIGN_OR_RETURN(aggregation.filters.emplace_back(), FromWire(filter));
    }
    if (!absl::LoadTimeZone(in.zone(), &aggregation.rounding.zone))
      return BadArgument("a node lacks the time zone {}", in.zone());
    ASSIGN_OR_RETURN(aggregation.children, FromWire(in.children()));
    aggregations.push_back(std::move(aggregation));
  }
  return aggregations;
}

void ToWire(const std::vector<Aggregate>& aggregates, Repeated<wire::Aggregate>& list) {
  for (const Aggregate& aggregate : aggregates) {
    wire::Aggregate& out = *list.Add();
    out.set_sum_high(static_cast<int64_t>(aggregate.integer_sum >> 64));
    out.set_sum_low(static_cast<uint64_t>(aggregate.integer_sum));
    if (aggregate.float_sum != 0) {
      int exponent = 0;
      const long double fraction = std::frexp(aggregate.float_sum, &exponent);
      out.add_float_sum(static_cast<double>(fraction));
      out.add_float_sum(static_cast<double>(fraction - out.float_sum(0)));
      out.set_exponent(exponent);
    }
    out.set_value_count(aggregate.value_count);
    out.set_min(aggregate.min);
    out.set_max(aggregate.max);
    for (const SortValues& hit : aggregate.hits) ToWire(hit, *out.add_hits());
    for (const Bucket& bucket : aggregate.buckets) {
      wire::Aggregate::Bucket& added = *out.add_buckets();
      ToWire(bucket.key, *added.mutable_key());
      added.set_count(bucket.count);
      ToWire(bucket.children, *added.mutable_children());
    }
  }
}

std::vector<Aggregate> FromWire(const Repeated<wire::Aggregate>& list) {
  std::vector<Aggregate> aggregates;
  for (const wire::Aggregate& in : list) {
    Aggregate aggregate{.integer_sum = (static_cast<__int128>(in.sum_high()) << 64) | in.sum_low(),
                        .value_count = in.value_count(),
                        .min = in.min(),
                        .max = in.max()};
    for (const long double part : in.float_sum())
      aggregate.float_sum += std::ldexp(part, in.exponent());
    for (const wire::Values& hit : in.hits()) aggregate.hits.push_back(FromWire(hit));
    for (const wire::Aggregate::Bucket& bucket : in.buckets()) {
      aggregate.positions[FromWire(bucket.key())] = static_cast<uint32_t>(aggregate.buckets.size());
      aggregate.buckets.push_back(
          {FromWire(bucket.key()), bucket.count(), FromWire(bucket.children())});
    }
    aggregates.push_back(std::move(aggregate));
  }
  return aggregates;
}

void ToWire(const ReportRequest& report, wire::ReportRequest& out) {
  if (report.scan) out.set_scan(EncodeReport(*report.scan));
  for (const ReportRequest::Side& side : report.sides) {
    wire::ReportRequest::Side& added = *out.add_sides();
    added.set_join(side.join);
    added.set_index(side.index);
    ordex::ToWire(side.request, *added.mutable_request());
  }
  if (!report.view) return;
  out.set_view_id(report.view->id);
  out.set_view_definition(EncodeReport(report.view->definition));
  out.set_view_over(EncodeReport(report.view->over));
  out.set_view_is_required(report.view->is_required);
}

absl::StatusOr<std::shared_ptr<const ReportRequest>> FromWire(const wire::ReportRequest& in) {
  auto report = std::make_shared<ReportRequest>();
  if (!in.scan().empty()) report->scan = DecodeReport(in.scan());
  for (const wire::ReportRequest::Side& side : in.sides()) {
    ASSIGN_OR_RETURN(SearchRequest request, ordex::FromWire(side.request()));
    report->sides.push_back({side.join(), side.index(), std::move(request)});
  }
  if (in.view_id() != 0)
    report->view = {in.view_id(), DecodeReport(in.view_definition()), DecodeReport(in.view_over()),
                    in.view_is_required()};
  return report;
}

}  // namespace

void ToWire(const SearchRequest& request, wire::SearchRequest& out) {
  MerchantsToWire(request.merchants, out);
  std::visit(QueryWriter{*out.mutable_query()}, request.query.node);
  if (request.post_filter)
    std::visit(QueryWriter{*out.mutable_post_filter()}, request.post_filter->node);
  ToWire(request.aggregations, *out.mutable_aggregations());
  ToWire(request.sort, *out.mutable_sort());
  if (request.scoring) ToWire(*request.scoring, *out.mutable_scoring());
  if (request.collapse) ToWire(*request.collapse, *out.mutable_collapse());
  ToWire(request.after, *out.mutable_after());
  out.set_limit(request.limit);
  out.set_needs_total(request.needs_total);
  if (request.report != nullptr) ToWire(*request.report, *out.mutable_report());
  out.set_cache_scope(request.cache_scope);
}

absl::StatusOr<SearchRequest> FromWire(const wire::SearchRequest& in) {
  SearchRequest request{
      .after = FromWire(in.after()), .limit = in.limit(), .needs_total = in.needs_total()};
  request.merchants = MerchantsFromWire(in);
  ASSIGN_OR_RETURN(request.query, FromWire(in.query()));
  if (in.has_post_filter()) {
    ASSIGN_OR_RETURN(request.post_filter, FromWire(in.post_filter()));
  }
  ASSIGN_OR_RETURN(request.aggregations, FromWire(in.aggregations()));
  request.sort = FromWire(in.sort());
  if (in.has_collapse()) request.collapse = FromWire(in.collapse());
  if (in.has_scoring()) {
    ASSIGN_OR_RETURN(request.scoring, FromWire(in.scoring()));
  }
  if (in.has_report()) {
    ASSIGN_OR_RETURN(request.report, FromWire(in.report()));
  }
  request.cache_scope = in.cache_scope();
  return request;
}

void ToWire(const ShardHits& hits, wire::SearchReply& out) {
  out.set_total(hits.total);
  out.set_max_score(hits.max_score);
  for (const SortValues& values : hits.hits) ToWire(values, *out.add_hits());
  ToWire(hits.aggregates, *out.mutable_aggregates());
  out.set_report(hits.report);
  out.set_is_from_view(hits.is_from_view);
  out.set_is_from_cache(hits.is_from_cache);
}

ShardHits FromWire(const wire::SearchReply& in) {
  ShardHits hits{.total = in.total(),
                 .max_score = in.max_score(),
                 .aggregates = FromWire(in.aggregates()),
                 .report = in.report(),
                 .is_from_view = in.is_from_view(),
                 .is_from_cache = in.is_from_cache()};
  hits.hits.reserve(in.hits_size());
  for (const wire::Values& values : in.hits()) hits.hits.push_back(FromWire(values));
  return hits;
}

}  // namespace ordex

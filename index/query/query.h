#pragma once

#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "index/query/term_pattern.h"
#include "index/value.h"

namespace ordex {

struct Query;

// With no clauses it matches everything.
struct BoolQuery {
  std::vector<Query> must;
  std::vector<Query> must_not;
  std::vector<Query> should;
  uint32_t min_should = 0;  // How many of `should` have to match.
};

// The leaves match a row if any one of its values does.
struct NumberRangeQuery {
  ColumnRef column;
  int64_t low = kLowest;
  int64_t high = kHighest;  // Inclusive.
};

struct NumbersQuery {
  ColumnRef column;
  std::vector<int64_t> numbers;  // Sorted and distinct.
};

struct TermRangeQuery {
  ColumnRef column;
  std::string begin;
  std::string end;  // Exclusive.
};

struct TermsQuery {
  ColumnRef column;
  std::vector<std::string> terms;  // Sorted and distinct.
};

struct PatternQuery {
  ColumnRef column;
  std::shared_ptr<const TermPattern> pattern;
};

struct ExistsQuery {
  ColumnRef column;
};

// Tokens next to each other, in one value. kRemovedWord stands for any token.
struct PhraseQuery {
  ColumnRef column;
  std::vector<std::string> tokens;
  uint32_t slop = 0;  // How many moves the tokens may be from that.
  bool ends_in_prefix = false;
};

// One item of the nested field matches all of `inside`.
struct NestedQuery {
  ColumnRef column;
  std::vector<Query> inside;
};

// The one query tree that every API parses into. It names columns and holds values as they are
// stored, so it means something only under the schema that it was built for.
struct Query {
  std::variant<BoolQuery, NumberRangeQuery, NumbersQuery, TermRangeQuery, TermsQuery, PatternQuery,
               ExistsQuery, PhraseQuery, NestedQuery>
      node;

  template <typename Node>
  [[nodiscard]] const Node* As() const {
    return std::get_if<Node>(&node);
  }
};

[[nodiscard]] inline Query MatchAll() { return {}; }
[[nodiscard]] inline Query MatchNone() { return {BoolQuery{.min_should = 1}}; }
[[nodiscard]] Query AllOf(std::vector<Query> clauses);
[[nodiscard]] Query AnyOf(std::vector<Query> clauses);
[[nodiscard]] Query Not(Query clause);

// Queries that together mean the same as `query`: its `must` clauses at any depth, or itself.
[[nodiscard]] std::vector<const Query*> Conjuncts(const Query& query);

// How many leaves it has. A phrase counts as its tokens.
[[nodiscard]] size_t CountClauses(const Query& query);

}  // namespace ordex

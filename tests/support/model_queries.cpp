#include "tests/support/model_queries.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>

#include "base/text.h"

namespace ordex::model {
namespace {

using enum Type;

// Holds if any value of the field, or any word of a text, passes `test`.
Condition AnyValue(std::string json, const FieldKind& field,
                   const std::function<bool(const Scalar&)>& test) {
  return {std::move(json), [&field, test](const Order& order) {
            return std::ranges::any_of(ValuesOf(order, field.path), [&](const Scalar& value) {
              if (field.type != kText) return test(value);
              return std::ranges::any_of(
                  Split(std::get<std::string>(value), ' '),
                  [&](std::string_view word) { return test(std::string(word)); });
            });
          }};
}

Scalar RandomTerm(const Model& model, const FieldKind& field) {
  return field.type == kText ? model.RandomWords(1) : model.RandomValue(field);
}

Condition Terms(const Model& model) {
  const FieldKind& field = model.random().Pick(Fields());
  std::vector<Scalar> wanted;
  std::vector<std::string> texts;
  for (int left = model.random().Pick({1, 1, 2, 3, 40}); left > 0; --left) {
    texts.push_back(ToJson(wanted.emplace_back(RandomTerm(model, field)), field.type));
  }
  return AnyValue(
      texts.size() == 1
          ? fmt::format(R"({{"term":{{"{}":{}}}}})", field.path, texts[0])
          : fmt::format(R"({{"terms":{{"{}":[{}]}}}})", field.path, fmt::join(texts, ",")),
      field, [wanted](const Scalar& value) { return std::ranges::contains(wanted, value); });
}

Condition Range(const Model& model, const FieldKind& field) {
  Random& random = model.random();
  Scalar low = RandomTerm(model, field);
  Scalar high = RandomTerm(model, field);
  if (high < low && !random.OneIn(10)) std::swap(low, high);
  if (field.path == "items.price" && random.OneIn(3) && std::abs(std::get<long double>(low)) < 1e9)
    std::get<long double>(low) += 0.5;
  const auto lower = random.Pick<std::string_view>({"gt", "gte", ""});
  const auto upper = random.Pick<std::string_view>({"lt", "lte", ""});
  std::vector<std::string> bounds;
  if (!lower.empty()) bounds.push_back(fmt::format(R"("{}":{})", lower, ToJson(low, field.type)));
  if (!upper.empty()) bounds.push_back(fmt::format(R"("{}":{})", upper, ToJson(high, field.type)));
  return AnyValue(fmt::format(R"({{"range":{{"{}":{{{}}}}}}})", field.path, fmt::join(bounds, ",")),
                  field, [=](const Scalar& value) {
                    return (lower.empty() || value > low || (lower == "gte" && value == low)) &&
                           (upper.empty() || value < high || (upper == "lte" && value == high));
                  });
}

Condition Pattern(const Model& model) {
  Random& random = model.random();
  const FieldKind& field = PickField(random, {kKeyword, kText});
  std::string text = std::get<std::string>(RandomTerm(model, field));
  // Cut only where the bytes on both sides are whole characters.
  size_t cut = random.Below(static_cast<int64_t>(text.size()) + 1);
  while (!IsUtf8(text.substr(cut))) --cut;
  const bool is_prefix = random.OneIn(4);
  const std::string head = text.substr(0, cut);
  const std::string tail = text.substr(cut);
  std::string glob =
      is_prefix
          ? head + "*"
          : random.Pick<std::string>({"*" + tail, "*" + tail, head + "*" + tail, "*" + head + "*"});
  if (!is_prefix && !glob.empty() && IsDigit(glob.back()) && field.path == "receiver.phone" &&
      random.OneIn(3))
    glob.back() = '?';
  const bool any_case = random.OneIn(5);
  return AnyValue(
      fmt::format(R"({{"{}":{{"{}":{{"value":"{}","case_insensitive":{}}}}}}})",
                  is_prefix ? "prefix" : "wildcard", field.path, is_prefix ? head : glob, any_case),
      field, [glob, any_case](const Scalar& value) {
        return fnmatch(glob.c_str(), std::get<std::string>(value).c_str(),
                       any_case ? FNM_CASEFOLD : 0) == 0;
      });
}

Condition Words(const Model& model) {
  const std::string words = model.RandomWords(3);
  const auto has = [](const Order& order, std::string_view part) {
    return std::ranges::any_of(ValuesOf(order, "items.title"), [part](const Scalar& title) {
      return (' ' + std::get<std::string>(title) + ' ').find(fmt::format(" {} ", part)) !=
             std::string::npos;
    });
  };
  if (model.random().OneIn(2)) {
    return {fmt::format(R"({{"match_phrase":{{"items.title":"{}"}}}})", words),
            [=](const Order& order) { return has(order, words); }};
  }
  const bool needs_all = model.random().OneIn(2);
  return {fmt::format(R"({{"match":{{"items.title":{{"query":"{}","operator":"{}"}}}}}})", words,
                      needs_all ? "and" : "or"),
          [=](const Order& order) {
            const std::vector<std::string_view> each = Split(words, ' ');
            const auto is_there = [&](std::string_view word) { return has(order, word); };
            return needs_all ? std::ranges::all_of(each, is_there)
                             : std::ranges::any_of(each, is_there);
          }};
}

Condition Bool(const Model& model, int depth) {
  std::vector<std::string> members;
  const auto make = [&](std::string_view name, int count) {
    std::vector<Condition> clauses;
    std::vector<std::string> texts;
    texts.reserve(count);
    for (int i = 0; i < count; ++i)
      texts.push_back(clauses.emplace_back(RandomCondition(model, depth + 1)).json);
    members.push_back(fmt::format(R"("{}":[{}])", name, fmt::join(texts, ",")));
    return clauses;
  };
  Random& random = model.random();
  const std::vector<Condition> must =
      make(random.OneIn(2) ? "must" : "filter", random.Pick({0, 1, 1, 2}));
  const std::vector<Condition> must_not = make("must_not", random.Pick({0, 0, 1}));
  const std::vector<Condition> should = make("should", random.Pick({0, 0, 2, 4}));
  int needed = must.empty() && !should.empty() ? 1 : 0;
  if (!should.empty() && random.OneIn(2)) {
    needed = random.Pick({1, 2});
    members.push_back(fmt::format(R"("minimum_should_match":{})", needed));
  }
  return {fmt::format(R"({{"bool":{{{}}}}})", fmt::join(members, ",")), [=](const Order& order) {
            const auto holds = [&order](const Condition& clause) { return clause.holds(order); };
            return std::ranges::all_of(must, holds) && std::ranges::none_of(must_not, holds) &&
                   std::ranges::count_if(should, holds) >= needed;
          }};
}

}  // namespace

Condition RandomCondition(const Model& model, int depth) {
  Random& random = model.random();
  switch (random.Below(depth < 2 ? 10 : 7)) {
    case 0: return Terms(model);
    case 1:
    case 2: return Range(model, PickField(random, {kKeyword, kText, kInteger, kDouble, kDate}));
    case 3: return Range(model, *std::ranges::find(Fields(), "created_at", &FieldKind::path));
    case 4: return Pattern(model);
    case 5: return Words(model);
    case 6: {
      const FieldKind& field = random.Pick(Fields());
      return AnyValue(fmt::format(R"({{"exists":{{"field":"{}"}}}})", field.path), field,
                      [](const Scalar&) { return true; });
    }
    default: return Bool(model, depth);
  }
}

}  // namespace ordex::model

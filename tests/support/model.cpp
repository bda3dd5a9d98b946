#include "tests/support/model.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "base/timestamp.h"

namespace ordex::model {
namespace {

std::string ToJson(const std::vector<Scalar>& values, Type type) {
  if (values.empty()) return "null";
  std::vector<std::string> parts;
  parts.reserve(values.size());
  for (const Scalar& value : values) parts.push_back(ToJson(value, type));
  return parts.size() == 1 ? parts[0] : fmt::format("[{}]", fmt::join(parts, ","));
}

std::string Members(const Order& order, bool with_nulls) {
  std::vector<std::string> members;
  for (const auto& [path, values] : order) {
    const Type type = std::ranges::find(Fields(), path, &FieldKind::path)->type;
    if (with_nulls || !values.empty())
      members.push_back(fmt::format(R"("{}":{})", path, ToJson(values, type)));
  }
  return fmt::format("{{{}}}", fmt::join(members, ","));
}

}  // namespace

const std::vector<FieldKind>& Fields() {
  using enum Type;
  static const std::vector<FieldKind> kFields = {
      {"merchant_id", kKeyword, 1, 1}, {"order_id", kKeyword, 1, 1},
      {"created_at", kDate, 1, 1},     {"paid_at", kDate, 2, 1},
      {"status", kKeyword, 1, 1},      {"buyer_id", kKeyword, 1, 1},
      {"carrier", kKeyword, 40, 1},    {"receiver.phone", kKeyword, 2, 1},
      {"tags", kKeyword, 3, 3},        {"amount", kInteger, 1, 1},
      {"rating", kInteger, 30, 2},     {"items.price", kInteger, 1, 4},
      {"items.title", kText, 1, 3},    {"weight", kDouble, 2, 1},
      {"gift", kBoolean, 2, 1}};
  return kFields;
}

const FieldKind& PickField(Random& random, std::initializer_list<Type> types) {
  while (true) {
    const FieldKind& field = random.Pick(Fields());
    if (std::ranges::contains(types, field.type)) return field;
  }
}

const std::vector<Scalar>& ValuesOf(const Order& order, const std::string& path) {
  static const std::vector<Scalar> kNone;
  const auto found = order.find(path);
  return found == order.end() ? kNone : found->second;
}

std::string ToJson(const Scalar& value, Type type) {
  if (const auto* text = std::get_if<std::string>(&value)) return fmt::format("\"{}\"", *text);
  const long double number = std::get<long double>(value);
  if (type == Type::kBoolean) return number != 0 ? "true" : "false";
  if (type == Type::kDate)
    return fmt::format("\"{}\"", FormatTimestamp(static_cast<int64_t>(number)));
  return number == static_cast<int64_t>(number) ? std::to_string(static_cast<int64_t>(number))
                                                : fmt::format("{}", static_cast<double>(number));
}

std::string Model::RandomMerchant() const {
  return fmt::format("m{}", random_.OneIn(2) ? 0 : random_.Below(merchant_count_));
}

std::string Model::RandomWords(int64_t most) const {
  std::string words;
  for (int64_t left = 1 + random_.Below(most); left > 0; --left) {
    words += random_.OneIn(5)
                 ? fmt::format("x{}", random_.Below(500))
                 : random_.Pick<std::string>({"red", "blue", "lamp", "lamb", "tea", "茶", "壶"});
    if (left > 1) words += ' ';
  }
  return words;
}

Scalar Model::RandomValue(const FieldKind& field) const {
  const auto number = [](auto value) { return Scalar(static_cast<long double>(value)); };
  constexpr int64_t kOctober2018 =
      1'538'352'000'000;  // Clocks changed in Berlin and São Paulo soon after.
  if (field.path == "merchant_id") return RandomMerchant();
  if (field.path == "order_id") return std::to_string(random_.Below(id_count_));
  if (field.path == "buyer_id")
    return fmt::format("a-buyer-with-a-long-prefix-é{}", random_.Below(id_count_ / 2));
  if (field.path == "receiver.phone")
    return fmt::format("1{}-{:04}", random_.Below(30), random_.Below(40) * 250);
  if (field.path == "rating")
    return number(random_.OneIn(4) ? static_cast<int32_t>(random_.Bits()) : random_.Below(5));
  switch (field.type) {
    case Type::kKeyword:
      return random_.Pick<std::string>({"", "a", "ab", "b", "paid", "Paid", "shipped", "已付"});
    case Type::kText: return RandomWords(4);
    case Type::kDate:
      return number(kOctober2018 + (random_.Below(60 * 48) * 1'800'000) +
                    (random_.OneIn(300) ? 7 : 0));
    case Type::kBoolean: return number(random_.Below(2));
    // Whole at first, so that the field is guessed to be a long and has to widen later.
    case Type::kDouble:
      return number(static_cast<double>(random_.Below(200) - 100) / (bulk_count_ < 4 ? 1 : 4));
    case Type::kInteger: break;
  }
  if (random_.OneIn(id_count_))
    return number(random_.Pick<int64_t>({INT64_MAX - 1, INT64_MIN + 1, int64_t{1} << 60}));
  return number((random_.Below(random_.Pick({10, 300, 100'000})) - 3) * 5);
}

std::vector<Scalar> Model::RandomValues(const FieldKind& field) const {
  std::vector<Scalar> values;
  const bool is_timeless = field.path == "created_at" && random_.OneIn(50);
  if (!random_.OneIn(field.odds) || is_timeless) return values;
  for (int64_t left = 1 + random_.Below(field.max_values); left > 0; --left)
    values.push_back(RandomValue(field));
  return values;
}

void Model::AddWrite(std::string& bulk, std::vector<std::string>& statuses) {
  const std::pair key(RandomMerchant(), std::to_string(random_.Below(id_count_)));
  const bool exists = orders_.contains(key);
  const auto action =
      random_.Pick<std::string_view>({"index", "index", "index", "update", "update", "delete"});
  bulk += fmt::format(R"({{"{}":{{"routing":"{}","_id":"{}"}}}})"
                      "\n",
                      action, key.first, key.second);
  statuses.emplace_back(exists ? "200" : "404");
  if (action == "delete") {
    orders_.erase(key);
    return;
  }
  Order changes;
  for (const FieldKind& field : std::span(Fields()).subspan(2)) {
    if (action == "index" || random_.OneIn(5)) changes[field.path] = RandomValues(field);
  }
  if (action == "update") {
    bulk += fmt::format("{{\"doc\":{}}}\n", Members(changes, true));
    for (const auto& [path, values] : changes) {
      if (exists) orders_[key][path] = values;
    }
    return;
  }
  changes["merchant_id"] = {key.first};
  changes["order_id"] = {key.second};
  bulk += Members(changes, false) + '\n';
  orders_[key] = changes;
  if (!exists) statuses.back() = "201";
}

void Model::Write(int count, const std::vector<Api*>& servers) {
  std::string bulk;
  std::vector<std::string> expected;
  for (int i = 0; i < count; ++i) AddWrite(bulk, expected);
  ++bulk_count_;
  for (Api* server : servers) {
    const Answer answer = server->Post("/orders/_bulk", bulk);
    std::vector<std::string> statuses;
    for (const Json& item : answer["items"]) statuses.emplace_back((*item.begin())["status"].text);
    ASSERT_EQ(statuses, expected) << answer.body().substr(0, 2000);
  }
}

std::string Describe(const Order& order) { return Members(order, false); }

std::string Describe(const Json& source) {
  std::map<std::string_view, std::string_view> sorted;
  for (const Json& member : source) {
    if (!member.is_null()) sorted[member.key] = member.raw;
  }
  std::vector<std::string> members;
  members.reserve(sorted.size());
  for (const auto& [key, raw] : sorted) members.push_back(fmt::format(R"("{}":{})", key, raw));
  return fmt::format("{{{}}}", fmt::join(members, ","));
}

}  // namespace ordex::model

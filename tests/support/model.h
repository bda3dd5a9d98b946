#pragma once

#include <map>
#include <string>
#include <variant>
#include <vector>

#include "tests/support/api.h"
#include "tests/support/random.h"

// The slow, obvious twin of the whole server: orders in a map, searched by looking at each.
namespace ordex::model {

using Scalar = std::variant<long double, std::string>;
using Order = std::map<std::string, std::vector<Scalar>>;  // By dotted path.

enum class Type : uint8_t { kKeyword, kText, kInteger, kDouble, kDate, kBoolean };

struct FieldKind {
  std::string path;
  Type type;
  int odds;        // One order in so many has it.
  int max_values;  // In one order.
};

// Dense and sparse, single and multi-valued, with few and many distinct values.
const std::vector<FieldKind>& Fields();
const FieldKind& PickField(Random& random, std::initializer_list<Type> types);

[[nodiscard]] const std::vector<Scalar>& ValuesOf(const Order& order, const std::string& path);
[[nodiscard]] std::string ToJson(const Scalar& value, Type type);

class Model {
 public:
  // Ids are drawn from `id_count`, so that writes meet each other, and merchants share them.
  Model(Random& random, int64_t id_count, int64_t merchant_count)
      : random_(random), id_count_(id_count), merchant_count_(merchant_count) {}

  // Makes random puts, updates and deletes here and, as one bulk, on each server.
  void Write(int count, const std::vector<Api*>& servers);

  [[nodiscard]] Random& random() const { return random_; }
  [[nodiscard]] const std::map<std::pair<std::string, std::string>, Order>& orders() const {
    return orders_;
  }
  [[nodiscard]] std::string RandomMerchant() const;
  [[nodiscard]] Scalar RandomValue(const FieldKind& field) const;
  [[nodiscard]] std::string RandomWords(int64_t most) const;

 private:
  [[nodiscard]] std::vector<Scalar> RandomValues(const FieldKind& field) const;
  void AddWrite(std::string& bulk, std::vector<std::string>& statuses);

  Random& random_;
  int64_t id_count_;
  int64_t merchant_count_;
  int64_t bulk_count_ = 0;
  std::map<std::pair<std::string, std::string>, Order> orders_;
};

// The order's members in a fixed form, from the model or from a reply.
[[nodiscard]] std::string Describe(const Order& order);
[[nodiscard]] std::string Describe(const Json& source);

// Sends a random search with a sort, a page and aggregations, and compares the whole answer.
void CheckRandomSearch(const Model& model, const std::vector<Api*>& servers);
// Walks all the hits of a random search with search_after.
void CheckRandomWalk(const Model& model, Api& server);

}  // namespace ordex::model

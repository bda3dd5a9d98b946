#include "index/schema/document.h"

#include <absl/container/flat_hash_set.h>

#include "index/analysis/fold.h"
#include "index/schema/dynamic_fields.h"
#include "index/schema/scalar.h"

namespace ordex {
namespace {

bool IsImplausibleDate(std::string_view text) {
  constexpr int64_t kMarch1973 = 100'000'000'000;
  const std::optional<int64_t> number = ParseNumber<int64_t>(text);
  return number && *number < kMarch1973;
}

class DocumentParser {
 public:
  DocumentParser(DocumentRules rules, Document& document) : rules_(rules), document_(document) {}

  [[nodiscard]] const absl::Status& status() const { return status_; }

  void ReadMembers(const Field& object, const Json& json) {
    for (const Json& member : json) {
      if (!status_.ok()) return;
      ReadMember(object, member.key, member);
    }
  }

 private:
  void Refuse(const Field& field, const absl::Status& cause) {
    if (rules_.lenient || !status_.ok()) return;
    const std::string_view hint =
        field.is_dynamic ? " (its type was guessed from the first value stored)" : "";
    status_ = AboutField(field.path, Error(Fault::kBadDocument, "{}{}", MessageOf(cause), hint));
  }

  // A name with dots in it, as in {"receiver.city": ...}, is a path.
  void ReadMember(const Field& object, std::string_view name, const Json& value) {
    if (const auto known = object.members.find(name); known != object.members.end()) {
      return Read(*known->second, value);
    }
    const size_t dot = name.find('.');
    if (const auto step = object.members.find(name.substr(0, dot)); step != object.members.end()) {
      const Field& next = *step->second;
      if (next.type == FieldType::kOpaque) return;
      if (next.is_nested) BeginItem(next, nullptr);
      if (next.type == FieldType::kObject) return ReadMember(next, name.substr(dot + 1), value);
      return Refuse(next, BadArgument("it is not an object, so it cannot hold {}", Quoted(name)));
    }
    if (object.dynamic == Field::Dynamic::kRefuse && !rules_.lenient && status_.ok()) {
      status_ = Error(Fault::kStrictMapping, "the mapping is strict, and has no field {} in {}",
                      Quoted(name), object.path.empty() ? "the document" : object.path);
    }
    if (!rules_.propose_fields || object.dynamic != Field::Dynamic::kMap) return;
    const std::string path =
        object.path.empty() ? std::string(name) : fmt::format("{}.{}", object.path, name);
    ProposeFields(path, value, document_.proposed_fields);
  }

  void Read(const Field& field, const Json& value) {
    if (field.type == FieldType::kOpaque) return;
    if (value.is_null()) {
      if (field.null_value) ReadScalar(field, *field.null_value);
    } else if (value.is_array()) {
      if (field.role != Field::Role::kNone)
        return Refuse(field, BadArgument("it cannot be a list"));
      for (const Json& element : value) Read(field, element);
    } else if (value.is_object() != (field.type == FieldType::kObject)) {
      Refuse(field,
             value.is_object()
                 ? BadArgument("it is mapped as {}, but this is an object", NameOf(field.type))
                 : BadArgument("it is an object, but this is {}", Quoted(value.text)));
    } else if (value.is_object()) {
      if (field.is_nested) BeginItem(field, &value);
      ReadMembers(field, value);
    } else {
      ReadScalar(field, value.text);
      for (const Field* copy : field.multi_fields) ReadScalar(*copy, value.text);
      for (const Field* target : field.copy_to) {
        ReadScalar(*target, value.text);
        for (const Field* copy : target->multi_fields) ReadScalar(*copy, value.text);
      }
    }
  }

  // The number, among all of the order's, of the item that the field is being read for.
  int64_t ItemOf(const Field& field) {
    return field.nested_in == nullptr ? 0 : item_counts_[field.nested_in] - 1;
  }

  void BeginItem(const Field& nested, const Json* item) {
    document_.items.emplace_back(&nested, item);
    document_.entries.push_back({.column = nested.column, .number = ItemOf(nested)});
    ++item_counts_[&nested];
  }

  void Add(const Field& field, int64_t number, std::string_view term) {
    // In place: a copy would wait for the stores that have just made it.
    Document::Entry& entry = document_.entries.emplace_back();
    entry.column = field.column;
    entry.number = number;
    entry.term = term;
    if (field.nested_in != nullptr)
      document_.entries.push_back({OwnersOf(field.column), ItemOf(field)});
  }

  void ReadScalar(const Field& field, std::string_view text) {
    switch (field.type) {
      case FieldType::kKeyword: return ReadKeyword(field, text);
      case FieldType::kText: return ReadText(field, text);
      case FieldType::kOpaque: return;
      case FieldType::kFolded:
        folded_.clear();
        AppendFolded(text, folded_);
        return AddTerm(field, document_.tokens.Copy(folded_));
      default: return ReadNumber(field, text);
    }
  }

  void AddTerm(const Field& field, std::string_view term) { Add(field, 0, term); }

  template <typename T>
  void SetOnce(const Field& field, std::optional<T>& slot, T value) {
    if (slot) return Refuse(field, BadArgument("it is given more than once"));
    slot = value;
  }

  void ReadKeyword(const Field& field, std::string_view text) {
    if (field.role == Field::Role::kMerchant) return SetOnce(field, document_.merchant, text);
    if (field.role == Field::Role::kId) return SetOnce(field, document_.id, text);
    if (field.Ignores(text)) return;
    if (field.analyzer.tokenizer) text = document_.tokens.Copy(field.analyzer.Normalize(text));
    if (text.size() <= kMaxKeywordBytes) return AddTerm(field, text);
    Refuse(field, BadArgument("it has {} bytes; the most for a keyword is {}", text.size(),
                              kMaxKeywordBytes));
  }

  // A boundary keeps a phrase from spanning two values, and shows that an empty text exists.
  void ReadText(const Field& field, std::string_view text) {
    const bool is_first = started_texts_.emplace(field.column.id, ItemOf(field)).second;
    if (!is_first) AddTerm(field, kValueBoundary);
    const size_t before = document_.entries.size();
    field.analyzer.Run(text, [&](std::string_view token, std::string_view) {
      AddTerm(field, document_.tokens.Copy(token));
    });
    if (is_first && document_.entries.size() == before) AddTerm(field, kValueBoundary);
  }

  void ReadNumber(const Field& field, std::string_view text) {
    const bool is_date = field.type == FieldType::kDate;
    // Elasticsearch takes an empty string for a missing number.
    if (text.empty() && !is_date && field.type != FieldType::kBoolean) return;
    if (is_date && rules_.plausible_dates && field.date_format.is_default() &&
        IsImplausibleDate(text)) {
      return Refuse(field, BadArgument("{} is too small for milliseconds since 1970; write it like "
                                       "2026-03-01T08:00:00+08:00",
                                       text));
    }
    const absl::StatusOr<int64_t> number = ParseValue(field, text);
    if (number.ok()) {
      if (field.role == Field::Role::kTime) {
        if (document_.time) return Refuse(field, BadArgument("it is given more than once"));
        document_.time = *number;
      }
      Add(field, *number, {});
    } else if (field.is_dynamic && field.type == FieldType::kLong && rules_.propose_fields &&
               ParseScalar(FieldType::kDouble, text).ok()) {
      document_.proposed_fields.push_back(
          {.path = field.path, .type = FieldType::kDouble, .is_dynamic = true});
    } else if (!field.ignore_malformed) {
      Refuse(field, number.status());
    }
  }

  DocumentRules rules_;
  Document& document_;
  absl::Status status_;
  absl::flat_hash_set<std::pair<uint32_t, int64_t>> started_texts_;
  absl::flat_hash_map<const Field*, int64_t> item_counts_;
  std::string folded_;
};

}  // namespace

absl::Status ParseDocument(const Schema& schema, const Json& source, DocumentRules rules,
                           Document& document) {
  document.entries.clear();
  document.items.clear();
  document.proposed_fields.clear();
  document.merchant = document.id = std::nullopt;
  document.time = std::nullopt;
  document.tokens.Clear();
  DocumentParser parser(rules, document);
  parser.ReadMembers(schema.root(), source);
  return parser.status();
}

}  // namespace ordex

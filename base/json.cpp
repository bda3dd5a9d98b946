#include "base/json.h"

#include <simdjson.h>

#include <algorithm>
#include <string>

#include "base/text.h"

namespace ordex {
namespace {

namespace ondemand = simdjson::ondemand;

constexpr bool IsSpace(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }

// simdjson checks a number only by converting it, which fails past 64 bits.
bool IsJsonNumber(std::string_view text) {
  size_t at = 0;
  const auto take = [&](std::string_view any) {
    const bool found = at < text.size() && any.find(text[at]) != std::string_view::npos;
    at += found ? 1 : 0;
    return found;
  };
  const auto take_digits = [&] {
    const size_t begin = at;
    while (at < text.size() && IsDigit(text[at])) ++at;
    return at > begin;
  };
  take("-");
  if (!take("0") && !take_digits()) return false;
  if (at == text.size()) return true;
  if (take(".") && !take_digits()) return false;
  if (take("eE")) {
    take("+-");
    if (!take_digits()) return false;
  }
  return at == text.size();
}

// Walks simdjson's tokens over a padded copy of the text, and records views of the original.
class TreeBuilder {
 public:
  TreeBuilder(std::string_view text, const char* copy, std::vector<Json>& values, Arena& arena,
              const JsonLimits& limits)
      : limits_(limits),
        text_(text),
        copy_(copy),
        has_escapes_(text.contains('\\')),
        values_(values),
        arena_(arena) {}

  [[nodiscard]] const absl::Status& status() const { return status_; }

  bool Add(ondemand::value value, std::string_view key, int depth) {
    const std::string_view token = value.raw_json_token();
    if (values_.size() == limits_.values) {
      return Fail(Error(Fault::kTooLarge, "JSON holds more than {} values", limits_.values));
    }
    const size_t slot = values_.size();
    const size_t begin = token.data() - copy_;
    if (begin >= text_.size()) return Check(simdjson::INCOMPLETE_ARRAY_OR_OBJECT);
    values_.emplace_back().key = key;
    if (token[0] != '{' && token[0] != '[') {
      size_t size = token.size();
      while (IsSpace(token[size - 1])) --size;
      return AddScalar(value, text_.substr(begin, size));
    }
    if (depth == limits_.depth) {
      return Fail(BadArgument("JSON is nested more than {} levels deep", limits_.depth));
    }
    const bool is_object = token[0] == '{';
    values_[slot].type = is_object ? JsonType::kObject : JsonType::kArray;
    end_ = begin + 1;
    if (!(is_object ? AddMembers(value, slot, depth) : AddElements(value, slot, depth))) {
      return false;
    }
    while (IsSpace(copy_[end_])) ++end_;
    if (copy_[end_++] != (is_object ? '}' : ']')) return Check(simdjson::TAPE_ERROR);
    Json& json = values_[slot];
    json.span = static_cast<uint32_t>(values_.size() - slot);
    json.raw = text_.substr(begin, end_ - begin);
    return true;
  }

  bool Check(simdjson::error_code error) {
    return error == simdjson::SUCCESS ||
           Fail(Error(Fault::kBadSyntax, "not valid JSON: {}", simdjson::error_message(error)));
  }

 private:
  bool Fail(absl::Status status) {
    status_ = std::move(status);
    return false;
  }

  [[nodiscard]] bool IsEscaped(std::string_view text) const {
    return has_escapes_ && text.contains('\\');
  }

  bool AddScalar(ondemand::value value, std::string_view raw) {
    Json& json = values_.back();
    json.raw = json.text = raw;
    end_ = raw.data() - text_.data() + raw.size();
    if (raw[0] == '"') {
      json.type = JsonType::kString;
      json.text = raw.substr(1, raw.size() - 2);
      if (!IsEscaped(raw)) return Check(value.get_raw_json_string().error());
      if (!Check(value.get_string().get(json.text))) return false;
      json.text = arena_.Copy(json.text);
    } else if (IsJsonNumber(raw)) {
      json.type = JsonType::kNumber;
    } else if (raw == "true" || raw == "false") {
      json.type = JsonType::kBoolean;
    } else if (raw == "null") {
      json.text = {};
    } else {
      return Fail(Error(Fault::kBadSyntax, "not valid JSON: {} is not a value", Quoted(raw)));
    }
    return true;
  }

  bool AddElements(ondemand::value value, size_t slot, int depth) {
    ondemand::array array;
    if (!Check(value.get_array().get(array))) return false;
    for (auto element : array) {
      if (!Check(element.error()) || !Add(element.value_unsafe(), {}, depth + 1)) return false;
      ++values_[slot].size;
    }
    return true;
  }

  bool AddMembers(ondemand::value value, size_t slot, int depth) {
    ondemand::object object;
    if (!Check(value.get_object().get(object))) return false;
    for (auto member : object) {
      if (!Check(member.error())) return false;
      ondemand::field& field = member.value_unsafe();
      const char* quote = field.value().raw_json_token().data() - 1;
      while (*quote != '"') --quote;
      std::string_view key = text_.substr(field.key().raw() - copy_, quote - field.key().raw());
      if (IsEscaped(key)) {
        if (!Check(field.unescaped_key().get(key))) return false;
        key = arena_.Copy(key);
      }
      if (!Add(field.value(), key, depth + 1)) return false;
      ++values_[slot].size;
    }
    values_[slot].span = static_cast<uint32_t>(values_.size() - slot);
    const std::optional<std::string_view> repeated = RepeatedKey(values_[slot]);
    return !repeated ||
           Fail(Error(Fault::kBadSyntax, "the name {} appears twice", Quoted(*repeated)));
  }

  static std::optional<std::string_view> RepeatedKey(const Json& object) {
    constexpr uint32_t kFewMembers = 48;
    if (object.size > kFewMembers) {
      std::vector<std::string_view> keys;
      for (const Json& member : object) keys.push_back(member.key);
      std::ranges::sort(keys);
      const auto twin = std::ranges::adjacent_find(keys);
      return twin == keys.end() ? std::nullopt : std::optional(*twin);
    }
    uint64_t seen = 0;  // One bit for each rough shape of name, so that few need a search.
    for (const Json& member : object) {
      const size_t shape = member.key.empty() ? 0 : (member.key.size() * 11) + member.key[0];
      const uint64_t bit = uint64_t{1} << (shape % 64);
      if ((seen & bit) != 0 && object.Find(member.key) != &member) return member.key;
      seen |= bit;
    }
    return std::nullopt;
  }

  JsonLimits limits_;
  std::string_view text_;
  const char* copy_;
  bool has_escapes_;
  std::vector<Json>& values_;
  Arena& arena_;
  size_t end_ = 0;  // Just past the last value read.
  absl::Status status_;
};

}  // namespace

const Json* Json::Find(std::string_view name) const {
  if (!is_object()) return nullptr;
  for (const Json& member : *this) {
    if (member.key == name) return &member;
  }
  return nullptr;
}

const Json& Json::operator[](std::string_view name) const {
  static constexpr Json kNull;
  const Json* member = Find(name);
  return member != nullptr ? *member : kNull;
}

const Json& Json::At(std::string_view path) const {
  const Json* found = &(*this)[path];
  for (size_t dot = path.find('.');
       found->is_null() && is_object() && dot != std::string_view::npos;
       dot = path.find('.', dot + 1))
    found = &(*this)[path.substr(0, dot)].At(path.substr(dot + 1));
  return *found;
}

std::vector<const Json*> Json::OneOrMany() const {
  if (!is_array()) return {this};
  std::vector<const Json*> elements;
  elements.reserve(size);
  for (const Json& element : *this) elements.push_back(&element);
  return elements;
}

absl::StatusOr<const Json*> JsonDocument::Parse(std::string_view text) {
  if (text.size() > limits_.bytes) {
    return Error(Fault::kTooLarge, "a JSON document of {} bytes; the most allowed is {}",
                 text.size(), limits_.bytes);
  }
  text = Trim(text);
  if (!text.starts_with('{') && !text.starts_with('[')) {
    return Error(Fault::kBadSyntax, "expected a JSON object, which starts with {{");
  }
  thread_local ondemand::parser parser;
  thread_local std::string copy;
  copy.reserve(text.size() + simdjson::SIMDJSON_PADDING);
  copy.assign(text);
  values_.clear();
  unescaped_.Clear();

  TreeBuilder builder(text, copy.data(), values_, unescaped_, limits_);
  ondemand::document document;
  ondemand::value root;
  if (!builder.Check(parser.iterate(copy.data(), copy.size(), copy.capacity()).get(document)) ||
      !builder.Check(document.get_value().get(root)) || !builder.Add(root, {}, 0)) {
    return builder.status();
  }
  if (values_[0].raw.size() != text.size()) {
    return Error(Fault::kBadSyntax, "not valid JSON: more text follows the closing bracket");
  }
  return values_.data();
}

absl::StatusOr<const Json*> JsonDocument::ParseObject(std::string_view text) {
  ASSIGN_OR_RETURN(const Json* root, Parse(text));
  if (!root->is_object()) return Error(Fault::kBadSyntax, "expected a JSON object, not an array");
  return root;
}

}  // namespace ordex

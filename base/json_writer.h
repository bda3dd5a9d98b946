#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace ordex {

// Appends compact JSON to a string, placing the commas. The caller keeps the brackets balanced.
class JsonWriter {
 public:
  explicit JsonWriter(std::string& out) : out_(out) {}

  JsonWriter& BeginObject() { return Open('{'); }
  JsonWriter& EndObject() { return Close('}'); }
  JsonWriter& BeginArray() { return Open('['); }
  JsonWriter& EndArray() { return Close(']'); }

  JsonWriter& Key(std::string_view name) {
    String(name);
    out_ += ':';
    needs_comma_ = false;
    return *this;
  }

  // Requires: `text` is UTF-8.
  JsonWriter& String(std::string_view text);
  JsonWriter& Integer(int64_t value);
  // Always with a point or an exponent. An infinity becomes a string, as on Elasticsearch.
  JsonWriter& Double(double value);
  JsonWriter& Boolean(bool value) { return Raw(value ? "true" : "false"); }
  JsonWriter& Null() { return Raw("null"); }

  // Text that is JSON already: a value, or whole members.
  JsonWriter& Raw(std::string_view json) {
    Separate();
    out_ += json;
    return *this;
  }

  template <typename Strings>
  JsonWriter& StringArray(const Strings& strings) {
    BeginArray();
    for (const auto& text : strings) String(text);
    return EndArray();
  }

  // A place to go back to, for dropping a member that turns out to be empty.
  struct Mark {
    size_t size;
    bool needs_comma;
  };
  [[nodiscard]] Mark mark() const { return {out_.size(), needs_comma_}; }
  void Rewind(Mark mark) {
    out_.resize(mark.size);
    needs_comma_ = mark.needs_comma;
  }

 private:
  void Separate() {
    if (needs_comma_) out_ += ',';
    needs_comma_ = true;
  }
  JsonWriter& Open(char bracket) {
    Separate();
    out_ += bracket;
    needs_comma_ = false;
    return *this;
  }
  JsonWriter& Close(char bracket) {
    out_ += bracket;
    needs_comma_ = true;
    return *this;
  }

  std::string& out_;
  bool needs_comma_ = false;
};

}  // namespace ordex

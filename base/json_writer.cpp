#include "base/json_writer.h"

#include <fmt/format.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <cmath>

namespace ordex {

JsonWriter& JsonWriter::String(std::string_view text) {
  bool plain = true;
  for (const char c : text) plain &= static_cast<uint8_t>(c) >= ' ' && c != '"' && c != '\\';
  if (!plain) {
    rapidjson::StringBuffer escaped;
    rapidjson::Writer<rapidjson::StringBuffer> writer(escaped);
    writer.String(text.data(), static_cast<rapidjson::SizeType>(text.size()));
    return Raw({escaped.GetString(), escaped.GetSize()});
  }
  Separate();
  out_ += '"';
  out_ += text;
  out_ += '"';
  return *this;
}

JsonWriter& JsonWriter::Integer(int64_t value) {
  const fmt::format_int digits(value);
  return Raw({digits.data(), digits.size()});
}

JsonWriter& JsonWriter::Double(double value) {
  if (std::isnan(value)) return String("NaN");
  if (std::isinf(value)) return String(value > 0 ? "Infinity" : "-Infinity");
  const std::string digits = fmt::format("{}", value);
  Raw(digits);
  if (digits.find_first_of(".e") == std::string::npos) out_ += ".0";
  return *this;
}

}  // namespace ordex

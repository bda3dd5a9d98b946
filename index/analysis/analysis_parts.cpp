#include "index/analysis/analysis_parts.h"

#include <algorithm>

#include "base/text.h"

namespace ordex {

PartSettings::PartSettings(const Json& settings, std::string_view kind, std::string_view name)
    : settings_(settings), name_(name), prefix_(fmt::format("analysis.{}.{}.", kind, name)) {}

bool PartSettings::is_defined() const {
  for (const Json& setting : settings_) {
    if (setting.key.starts_with(prefix_)) return true;
  }
  return false;
}

std::string_view PartSettings::type() const {
  return (*this)["type"].is_null() ? name_ : (*this)["type"].text;
}

absl::Status PartSettings::Expect(std::initializer_list<std::string_view> options) const {
  for (const Json& setting : settings_) {
    if (!setting.key.starts_with(prefix_) || (setting.is_array() && setting.size == 0)) continue;
    const std::string_view option = setting.key.substr(prefix_.size());
    if (option != "type" && !std::ranges::contains(options, option))
      return BadArgument("the setting {} is not supported", Quoted(setting.key));
  }
  return absl::OkStatus();
}

}  // namespace ordex

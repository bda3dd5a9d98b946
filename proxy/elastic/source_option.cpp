#include "proxy/elastic/source_option.h"

#include "base/json_read.h"

namespace ordex {

absl::StatusOr<std::optional<JsonFilter>> ReadWantedSource(const Json& option,
                                                           const Target& target) {
  JsonFilter filter;
  bool wanted = option.text != "false";
  if (option.is_object()) {
    RETURN_IF_ERROR(
        ExpectMembers(option, "_source", {"includes", "excludes", "include", "exclude"}));
    ASSIGN_OR_RETURN(filter.includes,
                     ReadTexts(option[option.Find("include") != nullptr ? "include" : "includes"]));
    ASSIGN_OR_RETURN(filter.excludes,
                     ReadTexts(option[option.Find("exclude") != nullptr ? "exclude" : "excludes"]));
  } else if (option.type != JsonType::kBoolean) {
    ASSIGN_OR_RETURN(filter.includes, ReadTexts(option));
  }
  for (const auto& [name, value] : target.parameters) {
    if (!name.starts_with("_source")) continue;
    if (name == "_source" && (value == "true" || value == "false" || value.empty())) {
      wanted = value != "false";
      continue;
    }
    const std::vector<std::string_view> paths = Split(value, ',');
    (name == "_source_excludes" ? filter.excludes : filter.includes)
        .assign(paths.begin(), paths.end());
  }
  RETURN_IF_ERROR(AboutField("_source", filter.CheckSize()));
  return wanted ? std::optional(std::move(filter)) : std::nullopt;
}

absl::StatusOr<std::optional<JsonFilter>> ReadSourceOption(const IndexView& index,
                                                           const Json& option,
                                                           const Target& target) {
  ASSIGN_OR_RETURN(std::optional<JsonFilter> filter, ReadWantedSource(option, target));
  return filter ? std::optional(index.SourceFilter(*std::move(filter))) : std::nullopt;
}

}  // namespace ordex

#include "proxy/elastic/highlighter.h"

#include <absl/strings/str_replace.h>

#include <algorithm>

#include "base/json_read.h"
#include "index/analysis/passages.h"
#include "index/query/field_queries.h"
#include "index/search/word_marks.h"
#include "proxy/elastic/query_parser.h"

namespace ordex {
namespace {

constexpr size_t kMaxTagBytes = 200;  // It is repeated for every word.

// The position of the member's text among `choices`.
absl::StatusOr<int64_t> ReadChoice(const Json& json,
                                   std::initializer_list<std::string_view> choices,
                                   int64_t fallback) {
  if (json.is_null()) return fallback;
  if (const auto* found = std::ranges::find(choices, json.text); found != choices.end())
    return found - choices.begin();
  return BadArgument("[highlight] does not support {} as its [{}]", Quoted(json.text), json.key);
}

absl::Status ReadTag(const Json& json, std::string& tag) {
  ASSIGN_OR_RETURN(const std::vector<std::string> tags, ReadTexts(json));
  if (!tags.empty()) tag = tags[0];
  if (tag.size() <= kMaxTagBytes) return absl::OkStatus();
  return BadArgument("[{}] has more than {} bytes", json.key, kMaxTagBytes);
}

std::string EscapeHtml(std::string_view text) {
  return absl::StrReplaceAll(ToAbsl(text), {{"&", "&amp;"},
                                            {"<", "&lt;"},
                                            {">", "&gt;"},
                                            {"\"", "&quot;"},
                                            {"'", "&#x27;"},
                                            {"/", "&#x2F;"}});
}

}  // namespace

absl::Status Highlighter::ReadStyle(QueryScope scope, const Json& json, Style& style) {
  RETURN_IF_ERROR(ExpectMembers(json, "highlight",
                                {"fields", "type", "pre_tags", "post_tags", "tags_schema",
                                 "encoder", "order", "require_field_match", "fragment_size",
                                 "number_of_fragments", "no_match_size", "highlight_query"}));
  RETURN_IF_ERROR(ReadChoice(json["type"], {"unified", "plain", "fvh"}, 0).status());
  ASSIGN_OR_RETURN(const bool is_styled, ReadChoice(json["tags_schema"], {"default", "styled"}, 0));
  if (is_styled) style.pre_tag = R"(<em class="hlt1">)";
  if (json["pre_tags"].is_null() != json["post_tags"].is_null())
    return BadArgument("[pre_tags] and [post_tags] go together");
  RETURN_IF_ERROR(ReadTag(json["pre_tags"], style.pre_tag));
  RETURN_IF_ERROR(ReadTag(json["post_tags"], style.post_tag));
  ASSIGN_OR_RETURN(style.escapes_html,
                   ReadChoice(json["encoder"], {"default", "html"}, style.escapes_html));
  ASSIGN_OR_RETURN(style.is_best_first,
                   ReadChoice(json["order"], {"none", "score"}, style.is_best_first));
  ASSIGN_OR_RETURN(style.needs_field_match,
                   ReadBoolean(json["require_field_match"], style.needs_field_match));
  ASSIGN_OR_RETURN(style.passage_size,
                   ReadInteger(json["fragment_size"], style.passage_size, 0, INT32_MAX));
  ASSIGN_OR_RETURN(style.passage_count,
                   ReadInteger(json["number_of_fragments"],
                               static_cast<int64_t>(style.passage_count), 0, INT32_MAX));
  ASSIGN_OR_RETURN(style.no_match_size,
                   ReadInteger(json["no_match_size"], style.no_match_size, 0, INT32_MAX));
  if (const Json* query = json.Find("highlight_query")) {
    scope.details = nullptr;
    ASSIGN_OR_RETURN(const Query parsed, ParseFilter(scope, *query));
    style.conditions = std::make_shared<std::vector<Query>>(ConditionsOnTerms(parsed));
  }
  return absl::OkStatus();
}

absl::StatusOr<Highlighter> Highlighter::Read(const QueryScope& scope, const Json& json) {
  Highlighter highlighter;
  if (json.is_null()) return highlighter;
  Style common;
  RETURN_IF_ERROR(ReadStyle(scope, json, common));
  size_t count = 0;
  for (const Json* group : json["fields"].OneOrMany()) {
    RETURN_IF_ERROR(ExpectObject(*group, "fields"));
    for (const Json& entry : *group) {
      if (++count > kMaxClauses)
        return BadArgument("[highlight] takes at most {} fields", kMaxClauses);
      Style style = common;
      RETURN_IF_ERROR(ReadStyle(scope, entry, style));
      ASSIGN_OR_RETURN(const std::vector<SourceField> fields, SourceField::Find(scope, entry.key));
      for (const SourceField& found : fields) {
        if (HasTerms(found.field->column.kind) &&
            std::ranges::count(highlighter.wanted_, found.field, &Wanted::field) == 0)
          highlighter.wanted_.push_back({found, style});
      }
    }
  }
  return highlighter;
}

void Highlighter::Aim(const Query& query) {
  if (wanted_.empty()) return;
  const auto conditions = std::make_shared<std::vector<Query>>(ConditionsOnTerms(query));
  for (Wanted& wanted : wanted_) {
    if (wanted.style.conditions == nullptr) wanted.style.conditions = conditions;
  }
}

std::vector<std::string> Highlighter::PassagesOf(const Wanted& wanted, const Json& source) {
  const Style& style = wanted.style;
  const std::vector<std::string_view> values = wanted.ValuesIn(source);
  std::vector<std::vector<std::string_view>> marks(values.size());
  std::vector<Passage> passages;
  for (size_t i = 0; i < values.size(); ++i) {
    marks[i] = MarkWords(*wanted.field, values[i], *style.conditions, !style.needs_field_match);
    if (style.passage_count > 0 && wanted.field->type == FieldType::kText) {
      std::ranges::copy(FindPassages(values[i], marks[i], style.passage_size),
                        std::back_inserter(passages));
    } else if (!marks[i].empty()) {
      passages.push_back({values[i], marks[i]});
    }
  }
  if (passages.empty() && style.no_match_size > 0 && !values.empty() && !values[0].empty())
    passages.push_back({BeginningOf(values[0], style.no_match_size), {}});

  std::vector<const Passage*> chosen;
  chosen.reserve(passages.size());
  for (const Passage& passage : passages) chosen.push_back(&passage);
  std::ranges::stable_sort(chosen, std::greater(),
                           [](const Passage* passage) { return passage->marks.size(); });
  if (style.passage_count > 0) chosen.resize(std::min(chosen.size(), style.passage_count));
  if (!style.is_best_first) std::ranges::sort(chosen);
  const auto encode = [&style](std::string_view text) {
    return style.escapes_html ? EscapeHtml(text) : std::string(text);
  };
  std::vector<std::string> texts;
  for (const Passage* passage : chosen) {
    std::string& text = texts.emplace_back();
    const char* done = passage->text.begin();
    for (const std::string_view mark : passage->marks) {
      text.append(encode({done, mark.begin()}))
          .append(style.pre_tag)
          .append(encode(mark))
          .append(style.post_tag);
      done = mark.end();
    }
    text += encode({done, passage->text.end()});
  }
  return texts;
}

void Highlighter::Write(const Json& source, JsonWriter& out) const {
  bool is_open = false;
  for (const Wanted& wanted : wanted_) {
    const std::vector<std::string> passages = PassagesOf(wanted, source);
    if (passages.empty()) continue;
    if (!std::exchange(is_open, true)) out.Key("highlight").BeginObject();
    out.Key(wanted.field->path).StringArray(passages);
  }
  if (is_open) out.EndObject();
}

}  // namespace ordex

#include <array>

#include "base/json_read.h"
#include "base/utf8.h"
#include "index/schema/definition.h"
#include "proxy/elastic/elastic_routes.h"

namespace ordex {
namespace {

constexpr int64_t kMaxTokens = 10'000;  // As on Elasticsearch.
constexpr size_t kMaxTextBytes = size_t{256} << 10;
constexpr int64_t kPositionGap = 100;  // Between the values of a text.

// An analyzer that the request puts together, of parts that it names or defines.
absl::StatusOr<Analyzer> Assemble(const Json& body, const Json& settings) {
  std::string definition;
  JsonWriter out(definition);
  out.BeginObject();
  for (const Json& setting : settings) out.Key(setting.key).Raw(setting.raw);
  const auto name_of = [&out](std::string_view kind, const Json& part, size_t number) {
    if (!part.is_object()) return std::string(part.text);
    out.Key(fmt::format("analysis.{}._{}", kind, number)).Raw(part.raw);
    return fmt::format("_{}", number);
  };
  const std::string tokenizer =
      body["tokenizer"].is_null() ? "keyword" : name_of("tokenizer", body["tokenizer"], 0);
  std::vector<std::string> filters;
  for (const Json* filter : body["filter"].OneOrMany()) {
    if (!filter->is_null()) filters.push_back(name_of("filter", *filter, filters.size()));
  }
  out.Key("analysis.analyzer._.tokenizer")
      .String(tokenizer)
      .Key("analysis.analyzer._.filter")
      .StringArray(filters)
      .EndObject();
  JsonDocument json;
  ASSIGN_OR_RETURN(const Json* nested, json.ParseObject(definition));
  const std::string flat = FlattenSettings(*nested);
  ASSIGN_OR_RETURN(const Json* parsed, json.ParseObject(flat));
  return FindAnalyzer("_", *parsed);
}

absl::StatusOr<Analyzer> ChooseAnalyzer(const Call& call, const Json& body) {
  static constexpr Json kNoSettings;
  const Json* settings = &kNoSettings;
  const Field* field = nullptr;
  if (!call.path.empty()) {
    ASSIGN_OR_RETURN(const IndexView index, IndexView::Open(call.map, call.path[0], call.caller));
    settings = &index.schema().settings();
    ASSIGN_OR_RETURN(field, index.FindField(body["field"].text));
  } else if (!body["field"].is_null()) {
    return BadArgument("[field] needs an index");
  }
  if (!body["tokenizer"].is_null() || !body["filter"].is_null()) return Assemble(body, *settings);
  if (!body["normalizer"].is_null()) return FindNormalizer(body["normalizer"].text, *settings);
  if (field == nullptr || !body["analyzer"].is_null())
    return FindAnalyzer(body["analyzer"].text, *settings);
  if (!HasTerms(field->column.kind))
    return BadArgument("the field {} holds no text", Quoted(field->path));
  return field->analyzer.tokenizer ? field->analyzer : FindAnalyzer("keyword", kNoSettings);
}

Reply Analyze(const Call& call) {
  JsonDocument json;
  CO_ASSIGN_OR_RETURN(const Json* request, call.ParseBody(json));
  CO_RETURN_IF_ERROR(ExpectMembers(
      *request, "_analyze", {"text", "analyzer", "field", "tokenizer", "filter", "normalizer"}));
  CO_ASSIGN_OR_RETURN(const std::vector<std::string> texts, ReadTexts((*request)["text"]));
  if (texts.empty()) co_return BadArgument("[_analyze] needs a [text]");
  co_await ResumeOn(call.services.workers);
  CO_ASSIGN_OR_RETURN(const Analyzer analyzer, ChooseAnalyzer(call, *request));
  std::string body;
  JsonWriter out(body);
  out.BeginObject().Key("tokens").BeginArray();
  int64_t count = 0;
  int64_t position = 0;
  int64_t offset = 0;  // Of `counted`, in all the texts.
  for (const std::string_view text : texts) {
    const char* counted = text.begin();
    analyzer.Run(text, [&](std::string_view token, std::string_view origin) {
      ++position;
      if (token == kRemovedWord || ++count > kMaxTokens) return;
      offset += origin.begin() >= counted
                    ? static_cast<int64_t>(CountUtf16Units({counted, origin.begin()}))
                    : -static_cast<int64_t>(CountUtf16Units({origin.begin(), counted}));
      counted = origin.begin();
      out.BeginObject().Key("token").String(token).Key("start_offset").Integer(offset);
      out.Key("end_offset").Integer(offset + static_cast<int64_t>(CountUtf16Units(origin)));
      out.Raw(R"("type":"word")").Key("position").Integer(position - 1).EndObject();
    });
    offset += static_cast<int64_t>(CountUtf16Units({counted, text.end()})) + 1;
    position += kPositionGap;
  }
  if (count > kMaxTokens) co_return BadArgument("the text has more than {} tokens", kMaxTokens);
  out.EndArray().EndObject();
  co_return JsonResponse(std::move(body));
}

constexpr std::array kRoutes = {
    Route{"GET POST", "/_analyze", Access::kAnyKey, Analyze, "", kMaxTextBytes},
    Route{"GET POST", "/{}/_analyze", Access::kAnyKey, Analyze, "", kMaxTextBytes},
};

}  // namespace

std::span<const Route> AnalyzeRoutes() { return kRoutes; }

}  // namespace ordex

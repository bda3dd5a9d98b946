#include "proxy/elastic/search_parser.h"

#include <algorithm>

#include "base/json_read.h"
#include "proxy/elastic/aggregation_parser.h"
#include "proxy/elastic/bucket_options.h"
#include "proxy/elastic/query_parser.h"
#include "proxy/elastic/source_option.h"
#include "proxy/sort_values.h"

namespace ordex {
namespace {

constexpr int64_t kDefaultSize = 10;
constexpr int64_t kMaxResultWindow = 10'000;
constexpr size_t kMaxSortKeys = 16;

// `options` is null, "asc", "desc" or an object.
absl::StatusOr<SortKey> ReadSortKey(const IndexView& index, std::string_view path,
                                    const Json& options) {
  if (path == "_score" || path == "_doc")
    return BadArgument("sorting by {} is not supported", path);
  if (options.is_object())
    RETURN_IF_ERROR(ExpectMembers(options, "sort", {"order", "mode", "missing", "unmapped_type"}));
  ASSIGN_OR_RETURN(const Field* field, index.FindField(path));
  SortKey key;
  if (field != nullptr) {
    RETURN_IF_ERROR(IndexView::CheckWholeValues(*field));
    key = {field->column, field->type};
  } else if (const std::optional<FieldType> type = FieldTypeNamed(options["unmapped_type"].text)) {
    key = {{kAbsentColumn.id, KindOf(*type)}, *type};
  } else {
    return BadArgument("No mapping found for [{}] in order to sort on", path);
  }
  if (const Json& order = options.is_object() ? options["order"] : options; !order.is_null()) {
    ASSIGN_OR_RETURN(key.descending, ReadDescending(order));
  }
  ASSIGN_OR_RETURN(const std::string_view mode,
                   ReadText(options["mode"], key.descending ? "max" : "min"));
  if (mode != "min" && mode != "max")
    return BadArgument("the sort mode {} is not supported; use min or max", Quoted(mode));
  key.by_largest = mode == "max";
  ASSIGN_OR_RETURN(const std::string_view missing, ReadText(options["missing"], "_last"));
  if (missing != "_last" && missing != "_first")
    return BadArgument("[missing] in a sort must be _last or _first");
  key.missing_first = missing == "_first";
  return key;
}

absl::StatusOr<std::vector<SortKey>> ReadSort(const IndexView& index, const Json& json,
                                              const std::string* parameter) {
  std::vector<SortKey> keys;
  keys.reserve(4);
  const auto add = [&](std::string_view path, const Json& options) -> absl::Status {
    if (keys.size() == kMaxSortKeys)
      return BadArgument("a sort takes at most {} keys", kMaxSortKeys);
    ASSIGN_OR_RETURN(keys.emplace_back(), ReadSortKey(index, path, options));
    return absl::OkStatus();
  };
  if (parameter != nullptr) {
    for (const std::string_view entry : Split(*parameter, ',')) {
      const size_t colon = entry.rfind(':');
      const std::string_view order =
          colon == std::string_view::npos ? "asc" : entry.substr(colon + 1);
      RETURN_IF_ERROR(
          add(entry.substr(0, colon), {.type = JsonType::kString, .text = order, .raw = order}));
    }
  } else if (!json.is_null()) {
    for (const Json* entry : json.OneOrMany()) {
      if (!entry->is_object()) RETURN_IF_ERROR(add(entry->text, Json()));
      for (const Json& member : *entry) RETURN_IF_ERROR(add(member.key, member));
    }
  }
  return keys;
}

// A scalar option that may stand in the URL or in the body.
Json Option(const Json& body, const Target& target, std::string_view name) {
  if (const std::string* text = target.Find(name)) {
    return {.type = JsonType::kString,
            .key = name,
            .text = text->empty() ? "true" : std::string_view(*text)};
  }
  Json option = body[name];
  option.span = 1;  // The copy has nothing after it to iterate over.
  return option;
}

absl::Status ReadPage(const Json& body, const Target& target, OrderSearch& search) {
  ASSIGN_OR_RETURN(search.offset, ReadInteger(Option(body, target, "from"), 0, 0, INT32_MAX));
  ASSIGN_OR_RETURN(search.size,
                   ReadInteger(Option(body, target, "size"), kDefaultSize, 0, INT32_MAX));
  if (search.offset + search.size > kMaxResultWindow) {
    return BadArgument(
        "Result window is too large: from + size must be at most {}; use search_after to go "
        "further",
        kMaxResultWindow);
  }
  if (const Json& after = body["search_after"]; !after.is_null()) {
    if (search.offset > 0) return BadArgument("[from] must be 0 when [search_after] is used");
    absl::StatusOr<SortValues> values = ReadSortValues(search.request.sort, after);
    RETURN_IF_ERROR(AboutField("search_after", values.status()));
    search.request.after = *std::move(values);
  }
  return absl::OkStatus();
}

absl::Status ReadReplyOptions(const Json& body, const Target& target, ElasticSearch& parsed) {
  const Json total = Option(body, target, "track_total_hits");
  if (total.text == "false") {
    parsed.total_up_to = -1;
  } else if (total.text != "true") {
    ASSIGN_OR_RETURN(parsed.total_up_to, ReadInteger(total, kHighest, -1, kHighest));
  }
  ASSIGN_OR_RETURN(parsed.total_as_integer,
                   ReadBoolean(Option(body, target, "rest_total_hits_as_int"), false));
  ASSIGN_OR_RETURN(parsed.with_version, ReadBoolean(Option(body, target, "version"), false));
  ASSIGN_OR_RETURN(parsed.with_seq_no,
                   ReadBoolean(Option(body, target, "seq_no_primary_term"), false));
  return absl::OkStatus();
}

void ReadRouting(const IndexView& index, const Target& target, OrderSearch& search) {
  const std::string* routing = target.Find("routing");
  if (routing == nullptr || routing->empty()) return;
  const std::vector<std::string_view> values = Split(*routing, ',');
  if (!index.schema().is_order_index()) {
    search.routing.assign(values.begin(), values.end());
    return;
  }
  std::vector<std::string>& merchants =
      search.request.merchants.emplace(values.begin(), values.end());
  std::ranges::sort(merchants);
  merchants.erase(std::unique(merchants.begin(), merchants.end()), merchants.end());
}

}  // namespace

absl::StatusOr<ElasticSearch> ParseSearch(const IndexView& index, const Json& body,
                                          const Target& target) {
  if (!body.is_null()) {
    RETURN_IF_ERROR(ExpectMembers(
        body, "search",
        {"query", "size", "sort", "track_total_hits", "aggs", "aggregations", "from",
         "search_after", "post_filter", "_source", "version", "seq_no_primary_term"}));
  }
  ElasticSearch parsed;
  SearchRequest& request = parsed.search.request;
  if (const Json* query = body.Find("query")) {
    ASSIGN_OR_RETURN(request.query, ParseQuery(index, *query));
  }
  if (const Json* filter = body.Find("post_filter")) {
    ASSIGN_OR_RETURN(request.post_filter, ParseQuery(index, *filter));
  }
  ASSIGN_OR_RETURN(request.aggregations, ParseAggregations(index, body));
  ASSIGN_OR_RETURN(request.sort, ReadSort(index, body["sort"], target.Find("sort")));
  parsed.sort_key_count = request.sort.size();
  RETURN_IF_ERROR(ReadPage(body, target, parsed.search));
  RETURN_IF_ERROR(ReadReplyOptions(body, target, parsed));
  ASSIGN_OR_RETURN(parsed.source, ReadSourceOption(index, body["_source"], target));
  parsed.search.with_source = parsed.source.has_value();
  ReadRouting(index, target, parsed.search);
  return parsed;
}

}  // namespace ordex

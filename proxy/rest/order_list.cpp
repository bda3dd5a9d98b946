#include "proxy/rest/order_list.h"

#include <algorithm>
#include <map>

#include "base/crypto.h"
#include "base/json_read.h"
#include "base/timestamp.h"
#include "proxy/rest/list_filters.h"
#include "proxy/sort_values.h"
#include "proxy/sql/pushdown.h"

namespace ordex {
namespace {

constexpr int64_t kDefaultLimit = 20;
constexpr int64_t kMaxLimit = 500;
constexpr int64_t kMaxPagedRows = 100'000;
constexpr std::array<std::string_view, 9> kOptions = {"where",  "sort",   "limit", "cursor", "page",
                                                      "fields", "counts", "tz",    "pretty"};

using Parameters = std::map<std::string_view, std::string>;

absl::StatusOr<Parameters> Collect(std::span<const std::pair<std::string, std::string>> given) {
  Parameters parameters;
  for (const auto& [name, value] : given) {
    if (!IsListFilter(name) && !std::ranges::contains(kOptions, name)) {
      return AboutField(name, BadArgument("the order list has no such parameter"));
    }
    const auto [entry, is_new] = parameters.try_emplace(name, value);
    if (is_new) continue;
    if (FieldOfListFilter(name).empty() && name != "fields" && name != "missing") {
      return AboutField(name, BadArgument("it is given more than once"));
    }
    entry->second.append(",").append(value);
  }
  return parameters;
}

class ListParser {
 public:
  ListParser(const IndexView& index, Parameters parameters, Undated undated)
      : index_(index), parameters_(std::move(parameters)), undated_(undated) {}

  absl::StatusOr<OrderList> Parse() {
    RETURN_IF_ERROR(AboutField("counts", ReadCounts()));
    RETURN_IF_ERROR(ReadFilters());
    RETURN_IF_ERROR(AboutField("sort", ReadSort()));
    RETURN_IF_ERROR(ReadPage());
    RETURN_IF_ERROR(AboutField("cursor", ReadCursor()));
    RETURN_IF_ERROR(AboutField("fields", ReadFields()));
    return std::move(list_);
  }

 private:
  [[nodiscard]] const std::string* Find(std::string_view name) const {
    const auto found = parameters_.find(name);
    return found == parameters_.end() ? nullptr : &found->second;
  }

  SearchRequest& request() { return list_.search.request; }

  absl::Status ReadCounts() {
    const std::string* name = Find("counts");
    if (name == nullptr) return absl::OkStatus();
    if (*name != "status" && *name != "order_type" && *name != "channel" &&
        *name != "invoice_status" && *name != "after_sale_status" && *name != "tags") {
      return BadArgument(
          "{} cannot be counted; use status, order_type, channel, invoice_status, "
          "after_sale_status or tags",
          Quoted(*name));
    }
    ASSIGN_OR_RETURN(const Field* field, index_.RequireField(FieldOfListFilter(*name)));
    request().aggregations.push_back({.name = *name, .column = field->column, .type = field->type});
    return absl::OkStatus();
  }

  absl::Status ReadFilters() {
    absl::StatusOr<absl::TimeZone> zone = absl::UTCTimeZone();
    if (const std::string* name = Find("tz"))
      zone = ParseTimeZone(name->starts_with(' ') ? '+' + name->substr(1) : *name);
    RETURN_IF_ERROR(AboutField("tz", zone.status()));
    std::vector<Query> filters;
    if (undated_ == Undated::kLeftOut)
      filters.push_back({NumberRangeQuery{index_.schema().time_column()}});
    const std::string* counted = Find("counts");
    for (const auto& [name, value] : parameters_) {
      if (!IsListFilter(name)) continue;
      absl::StatusOr<Query> filter = ParseListFilter(index_, name, value, *zone);
      RETURN_IF_ERROR(AboutField(name, filter.status()));
      // Tabs count every status, whichever tab is open.
      if (counted != nullptr && *counted == name) {
        request().post_filter = *std::move(filter);
      } else {
        filters.push_back(*std::move(filter));
      }
    }
    request().query = AllOf(std::move(filters));
    list_.search.uses_cache = true;
    const std::string* condition = Find("where");
    return condition == nullptr
               ? absl::OkStatus()
               : AboutField("where", AddSqlCondition(index_, *condition, request()));
  }

  absl::Status ReadSort() {
    const std::string* given = Find("sort");
    list_.sort = given != nullptr ? *given : "-created_at";
    const bool descending = list_.sort.starts_with('-');
    const std::string name = list_.sort.substr(descending ? 1 : 0);
    if (name != "created_at" && name != "updated_at" && name != "amount") {
      return BadArgument(
          "{} is not created_at, updated_at or amount, with a - before it for descending",
          Quoted(list_.sort));
    }
    ASSIGN_OR_RETURN(
        const Field* field,
        index_.RequireField(name == "created_at" ? index_.schema().mapping().time_field : name));
    RETURN_IF_ERROR(IndexView::CheckWholeValues(*field));
    request().sort.push_back({field->column, field->type, descending, descending});
    CompleteSort(index_.schema(), request().sort);
    return absl::OkStatus();
  }

  absl::Status ReadPage() {
    int64_t limit = kDefaultLimit;
    if (const std::string* text = Find("limit")) {
      ASSIGN_OR_RETURN(limit, ParseInteger("limit", *text, 0, kMaxLimit));
    }
    list_.search.size = static_cast<uint32_t>(limit);
    const std::string* text = Find("page");
    if (text == nullptr) return absl::OkStatus();
    ASSIGN_OR_RETURN(const int64_t page, ParseInteger("page", *text, 1, INT32_MAX));
    if (page * limit > kMaxPagedRows) {
      return AboutField(
          "page", BadArgument("pages reach the first {} orders; follow next_cursor to go further",
                              kMaxPagedRows));
    }
    list_.search.offset = static_cast<uint32_t>((page - 1) * limit);
    return absl::OkStatus();
  }

  // A cursor holds the sort and the last order's values for it, and nothing of the server's.
  absl::Status ReadCursor() {
    const std::string* cursor = Find("cursor");
    if (cursor == nullptr || cursor->empty()) return absl::OkStatus();
    if (Find("page") != nullptr) return BadArgument("it cannot be used together with page");
    const std::string text = DecodeBase64Url(*cursor).value_or("");
    JsonDocument json;
    const absl::StatusOr<const Json*> parsed = json.ParseObject(text);
    if (parsed.ok()) {
      const Json& sort = (**parsed)["sort"];
      if (sort.is_string() && sort.text != list_.sort)
        return BadArgument("it was made for sort={}", Quoted(sort.text));
      if (absl::StatusOr<SortValues> after = ReadSortValues(request().sort, (**parsed)["after"]);
          after.ok()) {
        request().after = *std::move(after);
        return absl::OkStatus();
      }
    }
    return BadArgument("this is not a next_cursor from the order list");
  }

  absl::Status ReadFields() {
    JsonFilter wanted;
    if (const std::string* list = Find("fields")) {
      ASSIGN_OR_RETURN(const std::vector<std::string_view> paths, SplitList(*list));
      wanted.includes.assign(paths.begin(), paths.end());
    }
    RETURN_IF_ERROR(wanted.CheckSize());
    list_.fields = index_.SourceFilter(std::move(wanted));
    return absl::OkStatus();
  }

  const IndexView& index_;
  Parameters parameters_;
  Undated undated_;
  OrderList list_;
};

std::string MakeCursor(const OrderList& list, const SortValues& last) {
  std::string text;
  JsonWriter out(text);
  out.BeginObject().Key("sort").String(list.sort).Key("after");
  WriteSortValues(list.search.request.sort, last, out);
  out.EndObject();
  return EncodeBase64Url(text);
}

}  // namespace

absl::StatusOr<OrderList> ParseOrderList(
    const IndexView& index, std::span<const std::pair<std::string, std::string>> parameters,
    Undated undated) {
  ASSIGN_OR_RETURN(Parameters collected, Collect(parameters));
  return ListParser(index, std::move(collected), undated).Parse();
}

void WriteOrderList(const OrderList& list, const OrderPage& page, JsonWriter& out) {
  out.BeginObject().Key("orders").BeginArray();
  for (const StoredOrder& order : page.orders) WriteSource(order.source, list.fields, out);
  out.EndArray().Key("total").Integer(static_cast<int64_t>(page.total)).Key("next_cursor");
  if (page.has_more && !page.orders.empty()) {
    out.String(MakeCursor(list, page.sort_values.back()));
  } else {
    out.Null();
  }
  if (!page.aggregates.empty()) {
    out.Key("counts").BeginObject().Key(list.search.request.aggregations[0].name).BeginObject();
    for (const Bucket& bucket : page.aggregates[0].buckets) {
      const auto* term = std::get_if<std::string>(&bucket.key);
      out.Key(term != nullptr ? *term : std::to_string(std::get<int64_t>(bucket.key)));
      out.Integer(static_cast<int64_t>(bucket.count));
    }
    out.EndObject().EndObject();
  }
  out.EndObject();
}

}  // namespace ordex

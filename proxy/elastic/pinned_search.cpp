#include "proxy/elastic/pinned_search.h"

#include "base/crypto.h"
#include "proxy/elastic/search_run.h"
#include "proxy/pins.h"
#include "proxy/value_json.h"

// A scroll's note is its request, which is read again for each page, and its cursor has the sort
// values of the last hit that was given out of each index.
namespace ordex {
namespace {

constexpr std::string_view kShowsPlaces = "places";  // The note of such a point in time.

absl::StatusOr<int64_t> ReadKeepAlive(const Json& json, bool is_needed) {
  constexpr int64_t kMaxMillis = int64_t{24} * 3600 * 1000;  // As on Elasticsearch.
  ASSIGN_OR_RETURN(const int64_t millis, ReadDuration(json, 0, kMaxMillis));
  if (millis == 0 && is_needed)
    return BadArgument("this needs a time to be kept alive for, such as 1m");
  return millis;
}

std::string TokenMember(std::string_view name, const Pin& pin) {
  return fmt::format(R"("{}":"{}")", name, TokenOf(pin));
}

absl::Status AddShards(const IndexView& index, OrderSearch& search, Pin& pin) {
  RETURN_IF_ERROR(Confine(index, search.request));
  std::ranges::copy(ShardsFor(index, search), std::back_inserter(pin.shards));
  return absl::OkStatus();
}

std::string NoteOf(const Call& call, const SearchOptions& options) {
  std::string note;
  JsonWriter out(note);
  out.BeginObject().Key("now").Integer(options.now).Key("parameters").BeginObject();
  for (const auto& [name, value] : call.target.parameters) {
    if (name != "rest_total_hits_as_int") out.Key(name).String(value);
  }
  out.EndObject()
      .Key("body")
      .Raw(Trim(call.request.body).empty() ? "null" : Trim(call.request.body))
      .EndObject();
  return note;
}

// `old` is the cursor before this page, or null.
std::string CursorAfter(const HitList& list, const Json& old) {
  std::string cursor;
  JsonWriter out(cursor);
  // Two requests for the same page must not both get it.
  out.BeginObject()
      .Key("request")
      .String(RandomHex(8))
      .Key("total")
      .Integer(static_cast<int64_t>(list.total));
  if (list.max_score) out.Key("max_score").Integer(SortableBits(*list.max_score));
  std::vector<const SortValues*> last(list.sources.size());
  for (const HitList::Hit hit : list.hits) last[hit.source] = &list.ValuesOf(hit);
  out.Key("after").BeginObject();
  for (size_t i = 0; i < last.size(); ++i) {
    if (last[i] != nullptr) {
      out.Key(std::to_string(i)).BeginArray();
      for (const Value& value : *last[i]) WriteValue(value, FieldType::kLong, out);
      out.EndArray();
    } else if (const Json* before = old["after"].Find(std::to_string(i))) {
      out.Key(before->key).Raw(before->raw);
    }
  }
  out.EndObject().EndObject();
  return cursor;
}

int64_t NumberIn(const Json& json) { return ParseNumber<int64_t>(json.text).value_or(0); }

void SkipToCursor(const Json& cursor, std::vector<ElasticSearch>& searches) {
  for (size_t i = 0; i < searches.size(); ++i) {
    SearchRequest& request = searches[i].search.request;
    request.aggregations.clear();
    request.needs_total = false;
    for (const Json& value : cursor["after"][std::to_string(i)]) {
      Value& after = request.after.emplace_back();
      if (value.is_string()) after.emplace<std::string>(value.text);
      if (value.type == JsonType::kNumber) after.emplace<int64_t>(NumberIn(value));
    }
  }
}

SearchReply NextPage(const Call& call, const Pin& pin) {
  JsonDocument note_json(kReplyLimits);
  JsonDocument cursor_json;
  CO_ASSIGN_OR_RETURN(const Json* note, note_json.ParseObject(pin.note));
  CO_ASSIGN_OR_RETURN(
      const Json* cursor,
      cursor_json.ParseObject(pin.cursor.empty() ? "{}" : std::string_view(pin.cursor)));
  Target target;
  for (const Json& parameter : (*note)["parameters"])
    target.parameters.emplace_back(parameter.key, parameter.text);
  if (const std::string* as_integer = call.target.Find("rest_total_hits_as_int"))
    target.parameters.emplace_back("rest_total_hits_as_int", *as_integer);
  CO_ASSIGN_OR_RETURN(SearchOptions options, SearchOptions::Read((*note)["body"], target));
  options.now = NumberIn((*note)["now"]);
  options.is_scroll = true;

  CO_ASSIGN_OR_RETURN(const std::vector<IndexView> indexes, IndexesOf(call, pin));
  SearchRun run(call, indexes, options);
  CO_RETURN_IF_ERROR(run.Parse((*note)["body"], target));
  if (!pin.cursor.empty()) SkipToCursor(*cursor, run.searches());
  CO_RETURN_IF_ERROR(co_await run.Run());
  if (!pin.cursor.empty()) {
    run.list().total = NumberIn((*cursor)["total"]);
    run.list().max_score.reset();
    if (const Json* best = cursor->Find("max_score"))
      run.list().max_score = FromSortableBits(NumberIn(*best));
  }
  auto write = run.Write(TokenMember("_scroll_id", pin));
  CO_ASSIGN_OR_RETURN(std::string body, co_await write);
  auto move = MoveCursor(call, pin, CursorAfter(run.list(), *cursor));
  CO_RETURN_IF_ERROR(co_await move);
  co_return body;
}

}  // namespace

SearchReply BeginScroll(const Call& call, std::vector<IndexView> indexes, const Json& body,
                        SearchOptions options) {
  for (const std::string_view name : {"collapse", "search_after", "pit"}) {
    if (body.Find(name) != nullptr)
      co_return BadArgument("cannot use [{}] in a scroll context", name);
  }
  if (options.offset > 0 || options.size == 0)
    co_return BadArgument("a scroll needs a [size] above 0, and no [from]");
  Pin wanted{.is_scroll = true, .note = NoteOf(call, options)};
  CO_ASSIGN_OR_RETURN(wanted.keep_alive_millis,
                      ReadKeepAlive(OptionOf({}, call.target, "scroll"), true));
  for (const IndexView& index : indexes) {
    CO_ASSIGN_OR_RETURN(OrderSearch search, ParseSelection(index, body, call.target));
    CO_RETURN_IF_ERROR(AddShards(index, search, wanted));
  }
  auto open = OpenPin(call, indexes, std::move(wanted));
  CO_ASSIGN_OR_RETURN(const Pin pin, co_await open);
  absl::StatusOr<std::string> page = co_await NextPage(call, pin);
  if (page.ok()) co_return page;
  const std::string token = TokenOf(pin);
  (co_await ClosePin(call, token, true)).IgnoreError();
  co_return page;
}

SearchReply ContinueScroll(const Call& call, std::string_view token, const Json& keep_alive) {
  CO_ASSIGN_OR_RETURN(const int64_t millis, ReadKeepAlive(keep_alive, false));
  CO_ASSIGN_OR_RETURN(const Pin pin, co_await ResumePin(call, token, true, millis));
  co_return co_await NextPage(call, pin);
}

Future<absl::StatusOr<Pin>> OpenPointInTime(const Call& call, const std::vector<IndexView>& indexes,
                                            bool shows_places) {
  Pin wanted{.note = std::string(shows_places ? kShowsPlaces : "")};
  CO_ASSIGN_OR_RETURN(wanted.keep_alive_millis,
                      ReadKeepAlive(OptionOf({}, call.target, "keep_alive"), true));
  // With no routing, as a later search could not be held to it.
  for (const IndexView& index : indexes) {
    OrderSearch everything;
    CO_RETURN_IF_ERROR(AddShards(index, everything, wanted));
  }
  auto open = OpenPin(call, indexes, std::move(wanted));
  co_return co_await open;
}

SearchReply SearchPointInTime(const Call& call, const Json& body, const Target& target,
                              SearchOptions options) {
  const Json& pit = body["pit"];
  CO_RETURN_IF_ERROR(ExpectMembers(pit, "pit", {"id", "keep_alive"}));
  CO_ASSIGN_OR_RETURN(const int64_t millis, ReadKeepAlive(pit["keep_alive"], false));
  CO_ASSIGN_OR_RETURN(const Pin pin, co_await ResumePin(call, pit["id"].text, false, millis));
  CO_ASSIGN_OR_RETURN(const std::vector<IndexView> indexes, IndexesOf(call, pin));
  options.shows_places = pin.note == kShowsPlaces;
  SearchRun run(call, indexes, options);
  CO_RETURN_IF_ERROR(run.Parse(body, target));
  CO_RETURN_IF_ERROR(co_await run.Run());
  auto write = run.Write(TokenMember("pit_id", pin));
  co_return co_await write;
}

}  // namespace ordex

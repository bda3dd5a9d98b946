#include "migration/live/source_cluster.h"

#include <algorithm>

#include "base/json_writer.h"
#include "base/text.h"

namespace ordex {

absl::StatusOr<ParsedReply> ParsedReply::Of(absl::StatusOr<std::string> body) {
  ParsedReply reply;
  State& state = *reply.state_;
  ASSIGN_OR_RETURN(state.body, std::move(body));
  ASSIGN_OR_RETURN(state.root, state.json.ParseObject(state.body));
  return reply;
}

int64_t IntegerIn(const Json& json) { return ParseNumber<int64_t>(json.text).value_or(0); }

absl::StatusOr<ParsedReply> GetDocuments(JsonClient& client, std::string_view index,
                                         const std::vector<DocumentKey>& keys) {
  std::string body;
  JsonWriter out(body);
  out.BeginObject().Key("docs").BeginArray();
  for (const DocumentKey& key : keys) {
    out.BeginObject().Key("_id").String(key.id);
    if (!key.routing.empty()) out.Key("routing").String(key.routing);
    out.EndObject();
  }
  out.EndArray().EndObject();
  ASSIGN_OR_RETURN(
      ParsedReply reply,
      ParsedReply::Of(client.Insist("POST", fmt::format("/{}/_mget", PercentEncode(index)), body)));
  if (reply["docs"].size != keys.size())
    return Error(Fault::kUnavailable, "_mget did not answer for every document");
  for (const Json& document : reply["docs"]) {
    if (document["found"].type != JsonType::kBoolean)
      return Error(Fault::kUnavailable, "{} cannot be read: {}", Quoted(document["_id"].text),
                   document["error"]["reason"].text);
  }
  return reply;
}

ShardPager::ShardPager(JsonClient& client, std::string_view index, int64_t shard, int64_t after,
                       bool with_source)
    : client_(client),
      target_(fmt::format("/{}/_search?preference=_shards:{}&allow_partial_search_results=false",
                          PercentEncode(index), shard)),
      after_(after),
      with_source_(with_source) {}

absl::StatusOr<ParsedReply> ShardPager::Search(int64_t up_to, int64_t size, std::string_view order,
                                               bool with_source) {
  const std::string body = fmt::format(
      R"({{"query":{{"range":{{"_seq_no":{{"gt":{},"lte":{}}}}}}},"sort":{{"_seq_no":"{}"}},)"
      R"("size":{},"_source":{},"seq_no_primary_term":true,"track_total_hits":false}})",
      after_, up_to, order, size, with_source);
  ASSIGN_OR_RETURN(ParsedReply reply, ParsedReply::Of(client_.Insist("POST", target_, body)));
  if (reply["timed_out"].text != "false" || IntegerIn(reply["_shards"]["failed"]) > 0 ||
      !reply["hits"]["hits"].is_array())
    return Error(Fault::kUnavailable, "a search of the source gave only part of its answer");
  return reply;
}

absl::StatusOr<ParsedReply> ShardPager::Next() {
  const auto last_of = [](const ParsedReply& reply) {
    return IntegerIn((*reply["hits"]["hits"].OneOrMany().back())["_seq_no"]);
  };
  if (!last_) {
    ASSIGN_OR_RETURN(ParsedReply latest, Search(INT64_MAX, 1, "desc", false));
    last_ = latest["hits"]["hits"].size > 0 ? last_of(latest) : after_;
    if (done()) return latest;
  }
  // Only a window of numbers is sorted, so a page costs the source the same however many follow. It
  // widens where most numbers are of writes that were replaced.
  const int64_t size = with_source_ ? 1000 : 5000;
  window_ = std::max(window_, size);
  const int64_t up_to = std::min(after_ + window_, last_.value_or(after_));
  ASSIGN_OR_RETURN(ParsedReply page, Search(up_to, size, "asc", with_source_));
  const bool is_full = page["hits"]["hits"].size >= size;
  after_ = is_full ? last_of(page) : up_to;
  window_ = is_full ? window_ / 2 : window_ * 2;
  return page;
}

}  // namespace ordex

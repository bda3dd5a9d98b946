#include <ranges>

#include "proxy/elastic/aggregations/kinds.h"
#include "proxy/elastic/sort_parser.h"
#include "proxy/value_json.h"

namespace ordex {
namespace {

using Kind = Aggregation::Kind;

constexpr size_t kMaxKeyParts = 16;

struct KeyPart {
  std::string name;
  ValueSource source;
  bool is_printed = false;

  void Write(const Value& value, JsonWriter& out) const {
    if (value.index() != 0 && source.type == FieldType::kBoolean) {
      out.Boolean(std::get<int64_t>(value) != 0);
    } else if (value.index() != 0 && is_printed) {
      out.String(source.Print(value));
    } else {
      WriteValue(value, source.type, out);
    }
  }
};

absl::Status ExpectParts(const Json& list, size_t least) {
  if (list.is_array() && list.size >= least && list.size <= kMaxKeyParts) return absl::OkStatus();
  return BadArgument("its key needs a list of {} to {} parts", least, kMaxKeyParts);
}

// Puts each part inside the one before, and the aggregation's children inside the last.
void Chain(std::vector<Aggregation> parts, Aggregation& aggregation) {
  std::vector<Aggregation> inside = std::move(aggregation.children);
  for (Aggregation& part : parts | std::views::reverse) {
    part.children = std::exchange(inside, {});
    inside.push_back(std::move(part));
  }
  inside[0].name = std::move(aggregation.name);
  aggregation = std::move(inside[0]);
  aggregation.key_parts = parts.size();
}

const SortValues& KeyOf(const Shown& shown, const Bucket& bucket) {
  return shown.result.hits[std::get<int64_t>(bucket.key)];
}

absl::StatusOr<KeyPart> ReadCompositePart(const QueryScope& scope, const Json& entry,
                                          Aggregation& part) {
  ASSIGN_OR_RETURN(const Json* named, OnlyMember(entry, "sources"));
  ASSIGN_OR_RETURN(const Json* json, OnlyMember(*named, named->key));
  KeyPart key{.name = std::string(named->key), .is_printed = !(*json)["format"].is_null()};
  if (json->key == "terms") {
    RETURN_IF_ERROR(
        ExpectMembers(*json, json->key, {"field", "order", "missing_bucket", "format"}));
    ASSIGN_OR_RETURN(key.source, ValueSource::Attach(scope, *json, FieldType::kKeyword, part));
  } else if (json->key == "histogram" || json->key == "date_histogram") {
    RETURN_IF_ERROR(ExpectMembers(*json, json->key,
                                  {"field", "order", "missing_bucket", "format", "interval",
                                   "calendar_interval", "fixed_interval", "time_zone", "offset"}));
    part.kind = json->key == "histogram" ? Kind::kHistogram : Kind::kDateHistogram;
    ASSIGN_OR_RETURN(key.source, ReadSteps(scope, *json, part));
  } else {
    return BadArgument("the composite source {} is not supported", Quoted(json->key));
  }
  ASSIGN_OR_RETURN(part.keeps_missing, ReadBoolean((*json)["missing_bucket"], false));
  ASSIGN_OR_RETURN(part.order.emplace_back().descending, ReadDescending((*json)["order"], false));
  return key;
}

void WriteNamedKey(const std::vector<KeyPart>& parts, const SortValues& key, JsonWriter& out) {
  out.BeginObject();
  for (size_t i = 0; i < parts.size(); ++i) parts[i].Write(key[i], out.Key(parts[i].name));
  out.EndObject();
}

}  // namespace

absl::Status ReadMultiTerms(const Json& json, const Draft& draft) {
  RETURN_IF_ERROR(
      ExpectMembers(json, json.key, {"terms", "size", "order", "min_doc_count", "shard_size"}));
  RETURN_IF_ERROR(AboutField(json.key, ExpectParts(json["terms"], 2)));
  std::vector<Aggregation> parts;
  std::vector<KeyPart> keys;
  for (const Json& entry : json["terms"]) {
    RETURN_IF_ERROR(ExpectMembers(entry, json.key, {"field", "missing", "format"}));
    ASSIGN_OR_RETURN(
        const ValueSource source,
        ValueSource::Attach(draft.scope, entry, FieldType::kKeyword, parts.emplace_back()));
    keys.push_back({"", source, source.type == FieldType::kDate});
  }
  Chain(std::move(parts), draft.aggregation);
  draft.presenter.write = [keys](const Shown& shown) {
    WriteLeftOut(shown);
    JsonWriter& out = shown.out.Key("buckets").BeginArray();
    for (const Bucket& bucket : shown.result.buckets) {
      std::string joined;
      out.BeginObject().Key("key").BeginArray();
      for (size_t i = 0; i < keys.size(); ++i) {
        keys[i].Write(KeyOf(shown, bucket)[i], out);
        joined += (i == 0 ? "" : "|") + keys[i].source.Print(KeyOf(shown, bucket)[i]);
      }
      out.EndArray().Key("key_as_string").String(joined);
      shown.WriteContents(bucket);
      out.EndObject();
    }
    out.EndArray();
  };
  return ReadRanking(json, draft.aggregation);
}

absl::Status ReadComposite(const Json& json, const Draft& draft) {
  constexpr int64_t kDefaultSize = 10;
  RETURN_IF_ERROR(ExpectMembers(json, json.key, {"sources", "size", "after"}));
  RETURN_IF_ERROR(AboutField(json.key, ExpectParts(json["sources"], 1)));
  std::vector<Aggregation> parts;
  std::vector<KeyPart> keys;
  for (const Json& entry : json["sources"]) {
    ASSIGN_OR_RETURN(KeyPart key, ReadCompositePart(draft.scope, entry, parts.emplace_back()));
    keys.push_back(std::move(key));
  }
  Aggregation& aggregation = draft.aggregation;
  Chain(std::move(parts), aggregation);
  aggregation.is_paged = true;
  ASSIGN_OR_RETURN(aggregation.size, ReadInteger(json["size"], kDefaultSize, 1, kMaxBuckets));
  if (const Json& after = json["after"]; !after.is_null()) {
    for (const KeyPart& key : keys) {
      const Json* value = after.Find(key.name);
      if (value == nullptr) return BadArgument("[after] has no value for {}", Quoted(key.name));
      ASSIGN_OR_RETURN(Value part, key.source.Read(*value));
      aggregation.after.push_back(std::move(part));
    }
    aggregation.first_key = aggregation.after[0];
  }
  draft.presenter.write = [keys](const Shown& shown) {
    JsonWriter& out = shown.out;
    if (!shown.result.buckets.empty())
      WriteNamedKey(keys, KeyOf(shown, shown.result.buckets.back()), out.Key("after_key"));
    out.Key("buckets").BeginArray();
    for (const Bucket& bucket : shown.result.buckets) {
      WriteNamedKey(keys, KeyOf(shown, bucket), out.BeginObject().Key("key"));
      shown.WriteContents(bucket);
      out.EndObject();
    }
    out.EndArray();
  };
  return absl::OkStatus();
}

}  // namespace ordex

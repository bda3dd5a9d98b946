#include "proxy/elastic/hit_writer.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <ranges>

#include "proxy/elastic/hit_details.h"
#include "proxy/elastic/sort_parser.h"
#include "proxy/elastic/source_option.h"
#include "proxy/order_search.h"
#include "proxy/value_json.h"

namespace ordex {
namespace {

// With a float's digits, not a double's.
void WriteScore(float score, JsonWriter& out) {
  std::array<char, 64> buffer{};
  const std::string_view text(
      buffer.data(),
      std::to_chars(buffer.begin(), buffer.end(), score, std::chars_format::fixed).ptr);
  if (!text.contains('.')) {
    out.Double(score);
  } else {
    out.Raw(text);
  }
}

// Where an item stands in its order, from the outermost nested field inwards.
void WriteItemPath(SingleOrder& order, const Field* nested, uint32_t row, JsonWriter& out) {
  std::vector<std::pair<std::string_view, uint32_t>> steps;
  for (; nested != nullptr; nested = nested->nested_in) {
    const Level& level = order.LevelOf(nested);
    const uint32_t parent = level.ParentOf(row);
    steps.emplace_back(
        std::string_view(nested->path)
            .substr(nested->nested_in != nullptr ? nested->nested_in->path.size() + 1 : 0),
        row - level.ItemsOf({parent, parent + 1}).begin);
    row = parent;
  }
  for (const auto& [name, offset] : steps | std::views::reverse)
    out.Key("_nested").BeginObject().Key("field").String(name).Key("offset").Integer(offset);
  for (size_t i = 0; i < steps.size(); ++i) out.EndObject();
}

}  // namespace

Json OptionOf(const Json& body, const Target& target, std::string_view name) {
  if (const std::string* text = target.Find(name))
    return {.type = JsonType::kString,
            .key = name,
            .text = text->empty() ? "true" : std::string_view(*text)};
  Json option = body[name];
  option.span = 1;  // The copy has nothing after it to iterate over.
  return option;
}

absl::StatusOr<Span> ReadInnerPage(const Json& json) {
  constexpr int64_t kMaxHits = 100;  // As on Elasticsearch.
  ASSIGN_OR_RETURN(const uint32_t offset, ReadInteger(json["from"], 0, 0, kMaxHits));
  ASSIGN_OR_RETURN(const uint32_t size, ReadInteger(json["size"], 3, 0, kMaxHits - offset));
  return Span{offset, offset + size};
}

absl::StatusOr<HitWriter> HitWriter::Read(const QueryScope& scope, const Json& body,
                                          const Target& target) {
  HitWriter writer;
  writer.nested_ = scope.nested;
  ASSIGN_OR_RETURN(writer.given_sort_, ParseSort(scope, body["sort"], target.Find("sort")));
  ASSIGN_OR_RETURN(writer.source_, ReadSourceOption(scope.index, body["_source"], target));
  ASSIGN_OR_RETURN(writer.fields_, FieldValues::Read(scope, body, target.Find("docvalue_fields")));
  ASSIGN_OR_RETURN(writer.highlighter_, Highlighter::Read(scope, body["highlight"]));
  ASSIGN_OR_RETURN(writer.with_version_, ReadBoolean(OptionOf(body, target, "version"), false));
  ASSIGN_OR_RETURN(writer.with_seq_no_,
                   ReadBoolean(OptionOf(body, target, "seq_no_primary_term"), false));
  ASSIGN_OR_RETURN(writer.tracks_scores_,
                   ReadBoolean(OptionOf(body, target, "track_scores"), false));
  const std::vector<SortKey>& sort = writer.given_sort_;
  writer.tracks_scores_ |= sort.empty() || (sort[0].column == kScoreColumn && sort[0].descending);
  writer.shows_scores_ =
      writer.tracks_scores_ || std::ranges::contains(sort, kScoreColumn, &SortKey::column);
  return writer;
}

void HitWriter::BreakTies(SortKey key) {
  if (!given_sort_.empty() && std::ranges::count(given_sort_, key.column, &SortKey::column) == 0)
    given_sort_.push_back(std::move(key));
}

std::vector<SortKey> HitWriter::ChooseSort(const Schema& schema, bool scores_differ) {
  const SortKey best_first{.column = kScoreColumn, .type = FieldType::kFloat, .descending = true};
  std::vector<SortKey> sort = given_sort_;
  if (sort.empty() && scores_differ) {
    CompleteSort(schema, sort);
    sort.insert(sort.begin(), best_first);
  }
  CompleteSort(schema, sort);
  item_position_ = std::ranges::find(sort, kItemColumn, &SortKey::column) - sort.begin();
  if (nested_ != nullptr && item_position_ == sort.size()) sort.push_back({kItemColumn});
  score_position_ = std::ranges::find(sort, kScoreColumn, &SortKey::column) - sort.begin();
  if (scores_differ && shows_scores_ && score_position_ == sort.size()) sort.push_back(best_first);
  return sort;
}

float HitWriter::ScoreOf(const HitContext& context, const SortValues& values) const {
  if (!shows_scores_ || context.uniform_score >= 0) return context.uniform_score;
  return static_cast<float>(FromSortableBits(std::get<int64_t>(values[score_position_])));
}

void HitWriter::WriteSummary(const HitContext& context, uint64_t total,
                             std::optional<float> max_score, JsonWriter& out) const {
  const auto count = static_cast<int64_t>(total);
  if (context.total_as_integer) {
    out.Key("total").Integer(context.total_up_to < 0 ? -1 : count);
  } else if (context.total_up_to >= 0) {
    out.Key("total").BeginObject().Key("value").Integer(std::min(count, context.total_up_to));
    out.Key("relation").String(count > context.total_up_to ? "gte" : "eq").EndObject();
  }
  if (max_score && tracks_scores_) return WriteScore(*max_score, out.Key("max_score"));
  out.Key("max_score").Null();
}

void HitWriter::WriteMembers(const HitContext& context, SingleOrder& order,
                             const SortValues& values, JsonWriter& out) const {
  const StoredOrder& stored = order.stored();
  out.Key("_index").String(context.index->name()).Key("_id").String(stored.id);
  const auto row =
      static_cast<uint32_t>(nested_ != nullptr ? std::get<int64_t>(values[item_position_]) : 0);
  if (nested_ != nullptr) WriteItemPath(order, nested_, row, out);
  const float score = ScoreOf(context, values);
  if (shows_scores_) {
    WriteScore(score, out.Key("_score"));
  } else {
    out.Raw(R"("_score":null)");
  }
  if (!stored.merchant.empty()) out.Key("_routing").String(stored.merchant);
  if (with_version_) out.Key("_version").Integer(stored.stamp.version);
  if (with_seq_no_)
    out.Key("_seq_no").Integer(stored.stamp.seq).Key("_primary_term").Integer(stored.stamp.term);
  if (source_ && nested_ == nullptr) WriteSource(stored.source, *source_, out.Key("_source"));
  if (source_ && nested_ != nullptr)
    source_->ApplyAt(nested_->path, order.SourceOf(nested_, row), out.Key("_source"));
  if (!fields_.empty()) fields_.Write(stored, order.SourceOf(nested_, row), out);
  if (!highlighter_.empty()) highlighter_.Write(order.SourceOf(nested_, row), out);
  if (!given_sort_.empty()) {
    out.Key("sort").BeginArray();
    for (size_t i = 0; i < given_sort_.size(); ++i)
      given_sort_[i].column == kScoreColumn ? WriteScore(score, out)
                                            : WriteValue(values[i], given_sort_[i].type, out);
    out.EndArray();
  }
  context.details->WriteNames(order, nested_, row, out);
}

}  // namespace ordex

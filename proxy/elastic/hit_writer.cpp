#include "proxy/elastic/hit_writer.h"

#include <algorithm>

#include "proxy/elastic/sort_parser.h"
#include "proxy/elastic/source_option.h"
#include "proxy/order_search.h"
#include "proxy/value_json.h"

namespace ordex {
namespace {

// With a float's digits, not a double's.
void WriteScore(float score, JsonWriter& out) {
  out.Double(ParseNumber<double>(fmt::format("{}", score)).value_or(score));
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

absl::StatusOr<HitWriter> HitWriter::Read(const IndexView& index, const Json& body,
                                          const Target& target) {
  HitWriter writer;
  ASSIGN_OR_RETURN(writer.given_sort_, ParseSort(index, body["sort"], target.Find("sort")));
  ASSIGN_OR_RETURN(writer.source_, ReadSourceOption(index, body["_source"], target));
  ASSIGN_OR_RETURN(writer.fields_, FieldValues::Read(index, body));
  ASSIGN_OR_RETURN(writer.with_version_, ReadBoolean(OptionOf(body, target, "version"), false));
  ASSIGN_OR_RETURN(writer.with_seq_no_,
                   ReadBoolean(OptionOf(body, target, "seq_no_primary_term"), false));
  ASSIGN_OR_RETURN(writer.tracks_scores_,
                   ReadBoolean(OptionOf(body, target, "track_scores"), false));
  const std::vector<SortKey>& sort = writer.given_sort_;
  writer.tracks_scores_ |=
      sort.empty() || (sort.size() == 1 && sort[0].column == kScoreColumn && sort[0].descending);
  writer.shows_scores_ =
      writer.tracks_scores_ || std::ranges::count(sort, kScoreColumn, &SortKey::column) > 0;
  return writer;
}

std::vector<SortKey> HitWriter::ChooseSort(const Schema& schema, bool scores_differ) {
  const SortKey best_first{.column = kScoreColumn, .type = FieldType::kFloat, .descending = true};
  std::vector<SortKey> sort = given_sort_;
  if (sort.empty() && scores_differ) {
    CompleteSort(schema, sort);
    sort.insert(sort.begin(), best_first);
  }
  CompleteSort(schema, sort);
  score_position_ = std::ranges::find(sort, kScoreColumn, &SortKey::column) - sort.begin();
  if (scores_differ && shows_scores_ && score_position_ == sort.size()) sort.push_back(best_first);
  return sort;
}

void HitWriter::WriteMembers(std::string_view index_name, const StoredOrder& order,
                             const SortValues& values, float uniform_score, JsonWriter& out) const {
  out.Key("_index").String(index_name).Key("_id").String(order.id);
  const float score =
      shows_scores_ && uniform_score < 0
          ? static_cast<float>(FromSortableBits(std::get<int64_t>(values[score_position_])))
          : uniform_score;
  if (shows_scores_) {
    WriteScore(score, out.Key("_score"));
  } else {
    out.Raw(R"("_score":null)");
  }
  if (!order.merchant.empty()) out.Key("_routing").String(order.merchant);
  if (with_version_) out.Key("_version").Integer(order.stamp.version);
  if (with_seq_no_)
    out.Key("_seq_no").Integer(order.stamp.seq).Key("_primary_term").Integer(order.stamp.term);
  if (source_) WriteSource(order.source, *source_, out.Key("_source"));
  if (!fields_.empty()) fields_.Write(order, out);
  if (given_sort_.empty()) return;
  out.Key("sort").BeginArray();
  for (size_t i = 0; i < given_sort_.size(); ++i)
    given_sort_[i].column == kScoreColumn ? WriteScore(score, out)
                                          : WriteValue(values[i], given_sort_[i].type, out);
  out.EndArray();
}

void HitWriter::WriteMaxScore(bool has_hits, float score, JsonWriter& out) const {
  if (has_hits && tracks_scores_) return WriteScore(score, out.Key("max_score"));
  out.Key("max_score").Null();
}

}  // namespace ordex

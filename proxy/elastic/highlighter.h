#pragma once

#include <string>
#include <vector>

#include "base/json_writer.h"
#include "proxy/elastic/source_field.h"

namespace ordex {

// What "highlight" asks for: passages of a hit's texts, with the words that matched in tags.
class Highlighter {
 public:
  // `json` may be a JSON null.
  [[nodiscard]] static absl::StatusOr<Highlighter> Read(const QueryScope& scope, const Json& json);
  // Says what to look for, where no highlight_query does.
  void Aim(const Query& query);

  [[nodiscard]] bool empty() const { return wanted_.empty(); }
  // The member "highlight", unless nothing is marked. `source` is an order's or an item's.
  void Write(const Json& source, JsonWriter& out) const;

 private:
  struct Style {
    std::string pre_tag = "<em>";
    std::string post_tag = "</em>";
    bool escapes_html = false;
    bool needs_field_match = true;
    bool is_best_first = false;
    int passage_size = 100;
    size_t passage_count = 5;  // 0 asks for whole values.
    int no_match_size = 0;
    std::shared_ptr<const std::vector<Query>> conditions;
  };
  struct Wanted : SourceField {
    Style style;
  };

  // What `json` does not say stays as it is in `style`.
  static absl::Status ReadStyle(QueryScope scope, const Json& json, Style& style);
  static std::vector<std::string> PassagesOf(const Wanted& wanted, const Json& source);

  std::vector<Wanted> wanted_;
};

}  // namespace ordex

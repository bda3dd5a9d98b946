#include "proxy/elastic/aggregations/presenter.h"

#include <array>
#include <charconv>
#include <cmath>

namespace ordex {

void Shown::WriteContents(const Bucket& bucket) const {
  out.Key("doc_count").Integer(static_cast<int64_t>(bucket.count));
  WriteAggregations(presenter.children, aggregation.last_part().children, bucket.children,
                    presentation);
}

void WriteAggregations(const std::vector<Presenter>& presenters,
                       const std::vector<Aggregation>& aggregations,
                       const std::vector<Aggregate>& results, const Presentation& presentation) {
  JsonWriter& out = presentation.out;
  for (size_t i = 0; i < presenters.size(); ++i) {
    const Presenter& presenter = presenters[i];
    out.Key(presentation.has_typed_keys ? presenter.type + '#' + aggregations[i].name
                                        : aggregations[i].name)
        .BeginObject();
    if (!presenter.meta.empty()) out.Key("meta").Raw(presenter.meta);
    presenter.write({presenter, aggregations[i], results[i], presentation, out});
    out.EndObject();
  }
}

std::string PrintAsKey(double number) {
  const bool is_plain = number == 0 || (std::abs(number) >= 1e-3 && std::abs(number) < 1e7);
  std::array<char, 32> buffer{};
  const std::string_view text(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), number,
                                                           is_plain ? std::chars_format::fixed
                                                                    : std::chars_format::scientific)
                                                 .ptr);
  const size_t exponent = text.find('e');
  std::string key(text.substr(0, exponent));
  if (!key.contains('.')) key += ".0";
  if (exponent != std::string_view::npos)
    key += 'E' + std::to_string(std::stoi(std::string(text.substr(exponent + 1))));
  return key;
}

}  // namespace ordex

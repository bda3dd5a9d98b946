#include "index/report/report.h"

#include "index/segment/bytes.h"

// One walk over a report's members serves to write them and to read them.
namespace ordex {
namespace {

class Codec {
 public:
  Codec() = default;
  explicit Codec(std::string_view bytes) : in_(bytes) {}

  template <typename... Members>
  void operator()(Members&... members) {
    (Visit(members), ...);
  }
  [[nodiscard]] std::string Take() { return std::move(out_); }

 private:
  template <typename Scalar>
  void Visit(Scalar& scalar) {
    if (in_) {
      scalar = Load<Scalar>(in_->Take(sizeof(scalar)).data());
    } else {
      out_.append(reinterpret_cast<const char*>(&scalar), sizeof(scalar));
    }
  }
  void Visit(std::string& text) {
    auto size = static_cast<uint32_t>(text.size());
    Visit(size);
    in_ ? text.assign(in_->Take(size)) : out_.append(text);
  }
  template <typename Element>
  void Visit(std::vector<Element>& list) {
    auto size = static_cast<uint32_t>(list.size());
    Visit(size);
    if (in_) list.resize(size);
    for (Element& element : list) Visit(element);
  }
  void Visit(Expr& expr) { (*this)(expr.op, expr.type, expr.args, expr.number, expr.text); }
  void Visit(Measure& measure) { (*this)(measure.kind, measure.value); }
  void Visit(Report::Order& order) { (*this)(order.value, order.descending, order.nulls_first); }
  void Visit(Report::Join& join) {
    (*this)(join.keeps_unmatched, join.keys, join.paths, join.rows);
  }
  void Visit(Report& report) {
    (*this)(report.shape, report.unnest, report.keeps_empty, report.joins, report.filter,
            report.columns, report.measures, report.order, report.limit, report.max_bytes);
  }

  std::optional<ByteReader> in_;
  std::string out_;
};

}  // namespace

std::string EncodeReport(const Report& report) {
  Codec codec;
  codec(const_cast<Report&>(report));  // NOLINT(*-const-cast): writing changes nothing.
  return codec.Take();
}

Report DecodeReport(std::string_view bytes) {
  Report report;
  Codec codec(bytes);
  codec(report);
  return report;
}

}  // namespace ordex

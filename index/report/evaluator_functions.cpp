#include <unicode/uchar.h>

#include "base/text.h"
#include "base/utf8.h"
#include "index/report/arithmetic.h"
#include "index/report/evaluator.h"
#include "index/report/report.h"

namespace ordex {
namespace {

using Op = Expr::Op;

template <typename Function>
void Map(Data& values, Function function) {
  for (Datum& value : values) {
    if (value != kNull) value = function(value);
  }
}

template <typename Function>
void Map(Data& values, const Data& others, Function function) {
  for (size_t i = 0; i < values.size(); ++i)
    values[i] = values[i] == kNull || others[i] == kNull ? kNull : function(values[i], others[i]);
}

std::string InOtherCase(std::string_view text, bool is_lower) {
  std::string changed;
  for (size_t at = 0; at < text.size();) {
    const int32_t c = NextCodePoint(text, at);
    AppendCodePoint(changed, is_lower ? u_tolower(c) : u_toupper(c));
  }
  return changed;
}

}  // namespace

Datum Evaluator::Checked(std::optional<Datum> result, SqlType type) {
  if (!result && status_.ok())
    status_ = BadArgument("a result is out of the range of the type {}", NameOf(type));
  return result.value_or(kNull);
}

Datum Evaluator::Keep(std::string_view first, std::string_view second) {
  text_bytes_ += first.size() + second.size();
  if (text_bytes_ <= kMaxReportBytes) return TextDatum(texts_.Join(first, second));
  status_.Update(Error(Fault::kTooLarge, "the texts that the query makes are too long"));
  return kNull;
}

Datum Evaluator::Shift(const Expr& expr, Datum time, Datum interval) {
  constexpr int64_t kTenThousandYears = 3'652'425 * kDayMillis;
  if (expr.op == Op::kSubtract) interval = -interval;
  const int64_t months = MonthsOf(interval);
  const Datum shifted =
      Datum{months == 0 ? static_cast<int64_t>(time)
                        : AddMonths(static_cast<int64_t>(time), months % 120'000)} +
      static_cast<int64_t>(interval);
  const bool fits =
      std::abs(months) < 120'000 && shifted < kTenThousandYears && shifted > -kTenThousandYears;
  return Checked(fits ? std::optional(shifted) : std::nullopt, expr.type);
}

void Evaluator::ApplyBinary(const Expr& expr, Data& values, const Data& others) {
  const bool is_text = IsText(expr.args[0].type);
  if (expr.op == Op::kEqual) {
    Map(values, others,
        [is_text](Datum a, Datum b) -> Datum { return is_text ? TextOf(a) == TextOf(b) : a == b; });
  } else if (expr.op == Op::kLess) {
    Map(values, others,
        [is_text](Datum a, Datum b) -> Datum { return is_text ? TextOf(a) < TextOf(b) : a < b; });
  } else if (expr.op == Op::kConcat) {
    Map(values, others, [this](Datum a, Datum b) { return Keep(TextOf(a), TextOf(b)); });
  } else if (IsTime(expr.type)) {
    Map(values, others, [&](Datum time, Datum interval) { return Shift(expr, time, interval); });
  } else {
    Map(values, others, [&](Datum a, Datum b) {
      if (expr.op >= Op::kDivide && b == 0 && status_.ok())
        status_ = BadArgument("division by zero");
      return Checked(Calculate(expr.op, expr.type, a, b), expr.type);
    });
  }
}

Datum Evaluator::Cast(SqlType from, SqlType to, Datum value) {
  if (IsText(to)) return Keep(PrintDatum(from, value));
  if (!IsText(from)) return Checked(ConvertNumber(from, to, value), to);
  const absl::StatusOr<Datum> parsed = ParseDatum(to, TextOf(value));
  status_.Update(parsed.status());
  return parsed.value_or(kNull);
}

void Evaluator::ApplyToNumbers(const Expr& expr, Data& values) {
  const SqlType type = expr.type;
  switch (expr.op) {
    case Op::kNot: return Map(values, [](Datum value) { return 1 - value; });
    case Op::kRound:
      return Map(values, [&](Datum value) {
        return Checked(Round(type, value, static_cast<int>(expr.number)), type);
      });
    case Op::kFloor:
      return Map(values, [&](Datum value) { return Checked(Floor(type, value), type); });
    default: return Map(values, [&](Datum value) { return Cast(expr.args[0].type, type, value); });
  }
}

void Evaluator::ApplyToTexts(const Expr& expr, Data& values) {
  if (expr.op == Op::kLength)
    return Map(values, [](Datum text) -> Datum { return CountCodePoints(TextOf(text)); });
  if (expr.op != Op::kLike)
    return Map(values,
               [&](Datum text) { return Keep(InOtherCase(TextOf(text), expr.op == Op::kLower)); });
  std::shared_ptr<const TermPattern>& pattern = patterns_[&expr];
  if (pattern == nullptr) {
    const auto compiled = TermPattern::Compile(TermPattern::Kind::kWildcard, expr.text);
    status_.Update(compiled.status());
    pattern = compiled.value_or(nullptr);
  }
  Map(values, [&pattern](Datum text) -> Datum {
    return pattern != nullptr && pattern->Matches(TextOf(text));
  });
}

void Evaluator::ApplyToTimes(const Expr& expr, Data& values) {
  const auto map = [&values](auto function) {
    Map(values, [&](Datum time) -> Datum { return function(static_cast<int64_t>(time)); });
  };
  const auto part = static_cast<TimePart>(expr.number);
  if (expr.op == Op::kExtract)
    return map([part](int64_t time) { return Datum{Extract(part, time)} * (kNumericOne / 1000); });
  if (expr.op == Op::kTruncate && part == TimePart::kDay)
    return map([](int64_t time) { return FloorTo(time, kDayMillis); });
  if (expr.op == Op::kTruncate) return map([part](int64_t time) { return Truncate(part, time); });
  auto known = clocks_.find(expr.text);
  if (known == clocks_.end()) {
    absl::TimeZone zone;
    if (!absl::LoadTimeZone(expr.text, &zone))
      status_.Update(BadArgument("a node lacks the time zone {}", expr.text));
    known = clocks_.emplace(expr.text, zone).first;
  }
  ZoneClock& clock = known->second;
  if (expr.op == Op::kToLocal) {
    return map([&clock, last = ZoneClock::Stretch()](int64_t time) mutable {
      if (!last.Has(time)) [[unlikely]]
        last = clock.StretchOf(time);
      return time + last.offset;
    });
  }
  // These are mostly the starts of days, and neighbouring rows have the same.
  map([&clock, last = std::pair(kLowest, kLowest)](int64_t time) mutable {
    if (time != last.first) last = {time, clock.FromLocal(time)};
    return last.second;
  });
}

}  // namespace ordex

#include "index/segment/scan.h"

// Highway compiles this file once for each instruction set, by including it again.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "index/segment/scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ordex::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <typename Code>
void KeepBetweenAs(const char* bytes, uint64_t low, uint64_t high, uint64_t* words,
                   size_t word_count) {
  const hn::CappedTag<Code, 64> tag;
  const size_t lanes = hn::Lanes(tag);
  const auto origin = hn::Set(tag, static_cast<Code>(low));
  const auto reach = hn::Set(tag, static_cast<Code>(high - low));
  for (size_t i = 0; i < word_count; ++i) {
    if (words[i] == 0) continue;
    const Code* codes = reinterpret_cast<const Code*>(bytes) + (i * 64);
    uint64_t inside = 0;
    for (size_t lane = 0; lane < 64; lane += lanes) {
      // A code below `low` wraps around, so one comparison checks both ends.
      const auto distance = hn::Sub(hn::LoadU(tag, codes + lane), origin);
      uint64_t bits = 0;
      hn::StoreMaskBits(tag, hn::Eq(hn::Min(distance, reach), distance),
                        reinterpret_cast<uint8_t*>(&bits));
      inside |= bits << lane;
    }
    words[i] &= inside;
  }
}

auto Digit(uint64_t number, int place) {
  return hn::Set(hn::CappedTag<uint8_t, 64>(), static_cast<uint8_t>(number >> (8 * place)));
}

// No lane has three bytes, so it takes the codes apart into bytes and compares them as digits.
void KeepTriplesBetween(const char* bytes, uint64_t low, uint64_t high, uint64_t* words,
                        size_t word_count) {
  const hn::CappedTag<uint8_t, 64> tag;
  for (size_t i = 0; i < word_count; ++i) {
    if (words[i] == 0) continue;
    uint64_t outside = 0;
    for (size_t lane = 0; lane < 64; lane += hn::Lanes(tag)) {
      auto units = hn::Zero(tag);
      auto middle = units;
      auto top = units;
      hn::LoadInterleaved3(tag, reinterpret_cast<const uint8_t*>(bytes) + (3 * ((i * 64) + lane)),
                           units, middle, top);
      const auto below = hn::Or(
          hn::Lt(top, Digit(low, 2)),
          hn::And(hn::Eq(top, Digit(low, 2)),
                  hn::Or(hn::Lt(middle, Digit(low, 1)),
                         hn::And(hn::Eq(middle, Digit(low, 1)), hn::Lt(units, Digit(low, 0))))));
      const auto above = hn::Or(
          hn::Gt(top, Digit(high, 2)),
          hn::And(hn::Eq(top, Digit(high, 2)),
                  hn::Or(hn::Gt(middle, Digit(high, 1)),
                         hn::And(hn::Eq(middle, Digit(high, 1)), hn::Gt(units, Digit(high, 0))))));
      uint64_t bits = 0;
      hn::StoreMaskBits(tag, hn::Or(below, above), reinterpret_cast<uint8_t*>(&bits));
      outside |= bits << lane;
    }
    words[i] &= ~outside;
  }
}

void KeepBetween(const char* bytes, uint32_t width, uint64_t low, uint64_t high, uint64_t* words,
                 size_t word_count) {
  switch (width) {
    case 1: return KeepBetweenAs<uint8_t>(bytes, low, high, words, word_count);
    case 2: return KeepBetweenAs<uint16_t>(bytes, low, high, words, word_count);
    case 3: return KeepTriplesBetween(bytes, low, high, words, word_count);
    case 4: return KeepBetweenAs<uint32_t>(bytes, low, high, words, word_count);
    default: return KeepBetweenAs<uint64_t>(bytes, low, high, words, word_count);
  }
}

template <typename Code>
bool HasSequenceAs(const char* bytes, size_t count, const CodeTest* tests, size_t test_count) {
  const hn::CappedTag<Code, 64> tag;
  const Code* codes = reinterpret_cast<const Code*>(bytes);
  for (size_t start = 0; start + test_count <= count; start += hn::Lanes(tag)) {
    auto passed = hn::FirstN(tag, std::min(hn::Lanes(tag), count - test_count - start + 1));
    for (size_t i = 0; i < test_count; ++i) {
      const auto equal =
          hn::Eq(hn::LoadU(tag, codes + start + i), hn::Set(tag, static_cast<Code>(tests[i].code)));
      if (tests[i].kind == CodeTest::kEqual) passed = hn::And(equal, passed);
      if (tests[i].kind == CodeTest::kOther) passed = hn::AndNot(equal, passed);
    }
    if (!hn::AllFalse(tag, passed)) return true;
  }
  return false;
}

bool HasSequenceOf(const char* bytes, uint32_t width, size_t count, const CodeTest* tests,
                   size_t test_count) {
  switch (width) {
    case 1: return HasSequenceAs<uint8_t>(bytes, count, tests, test_count);
    case 2: return HasSequenceAs<uint16_t>(bytes, count, tests, test_count);
    default: return HasSequenceAs<uint32_t>(bytes, count, tests, test_count);
  }
}

}  // namespace ordex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ordex {

HWY_EXPORT(KeepBetween);
HWY_EXPORT(HasSequenceOf);

bool HasSequence(const PackedInts& codes, Span entries, std::span<const CodeTest> tests) {
  if (codes.width() == 0) return entries.size() >= tests.size();
  return HWY_DYNAMIC_DISPATCH(HasSequenceOf)(codes.address(entries.begin), codes.width(),
                                             entries.size(), tests.data(), tests.size());
}

bool MayHavePiece(std::string_view bytes, std::string_view piece) {
  std::array<CodeTest, 6> tests;
  const size_t count = std::min(piece.size(), tests.size());
  for (size_t i = 0; i < count; ++i) tests[i].code = static_cast<uint8_t>(piece[i]);
  return HWY_DYNAMIC_DISPATCH(HasSequenceOf)(bytes.data(), 1, bytes.size(), tests.data(), count);
}

void KeepCodesBetween(const PackedInts& codes, uint64_t low, uint64_t high, RowSet& rows) {
  if (codes.width() == 0) return;
  HWY_DYNAMIC_DISPATCH(KeepBetween)
  (codes.address(rows.base()), codes.width(), low, high, rows.words().data(), rows.words().size());
}

}  // namespace ordex
#endif

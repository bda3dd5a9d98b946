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
HWY_INLINE bool HasSequence(const Code* codes, size_t count, std::span<const CodeTest> tests) {
  // A wider load would mostly fetch the neighbours' lines.
  const hn::CappedTag<Code, 32 / sizeof(Code)> tag;
  for (size_t start = 0; start + tests.size() <= count; start += hn::Lanes(tag)) {
    auto passed = hn::FirstN(tag, std::min(hn::Lanes(tag), count - tests.size() - start + 1));
    for (size_t i = 0; i < tests.size(); ++i) {
      const auto equal =
          hn::Eq(hn::LoadU(tag, codes + start + i), hn::Set(tag, static_cast<Code>(tests[i].code)));
      if (tests[i].kind == CodeTest::kEqual) passed = hn::And(equal, passed);
      if (tests[i].kind == CodeTest::kOther) passed = hn::AndNot(equal, passed);
    }
    if (!hn::AllFalse(tag, passed)) return true;
  }
  return false;
}

template <typename Code>
void KeepSequencesAs(const char* bytes, std::span<const CodeTest> tests, std::span<Span> lists) {
  // The lists lie far apart, and each would otherwise wait for memory in turn.
  constexpr size_t kAhead = 24;
  const Code* codes = reinterpret_cast<const Code*>(bytes);
  for (size_t i = 0; i < lists.size(); ++i) {
    const Span ahead = lists[std::min(i + kAhead, lists.size() - 1)];
    __builtin_prefetch(codes + ahead.begin);
    __builtin_prefetch(codes + ahead.begin + (48 / sizeof(Code)));
    if (!HasSequence(codes + lists[i].begin, lists[i].size(), tests)) lists[i] = {};
  }
}

void KeepSequencesOf(const char* bytes, uint32_t width, std::span<const CodeTest> tests,
                     std::span<Span> lists) {
  switch (width) {
    case 1: return KeepSequencesAs<uint8_t>(bytes, tests, lists);
    case 2: return KeepSequencesAs<uint16_t>(bytes, tests, lists);
    default: return KeepSequencesAs<uint32_t>(bytes, tests, lists);
  }
}

// Looks for three of its bytes in their places, and compares the rest where it finds those.
bool HasPieceIn(std::string_view bytes, std::string_view piece) {
  const hn::CappedTag<uint8_t, 64> tag;
  const auto* text = reinterpret_cast<const uint8_t*>(bytes.data());
  const size_t last = piece.size() - 1;
  const size_t middle = last / 2;
  for (size_t start = 0; start + last < bytes.size(); start += hn::Lanes(tag)) {
    auto passed = hn::FirstN(tag, std::min(hn::Lanes(tag), bytes.size() - last - start));
    for (const size_t i : {size_t{0}, middle, last}) {
      passed = hn::And(passed, hn::Eq(hn::LoadU(tag, text + start + i),
                                      hn::Set(tag, static_cast<uint8_t>(piece[i]))));
    }
    uint64_t places = 0;
    hn::StoreMaskBits(tag, passed, reinterpret_cast<uint8_t*>(&places));
    for (; places != 0; places &= places - 1) {
      if (bytes.substr(start + std::countr_zero(places)).starts_with(piece)) return true;
    }
  }
  return false;
}

}  // namespace ordex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ordex {

HWY_EXPORT(KeepBetween);
HWY_EXPORT(KeepSequencesOf);
HWY_EXPORT(HasPieceIn);

void KeepSequences(const PackedInts& codes, std::span<const CodeTest> tests,
                   std::span<Span> lists) {
  if (codes.width() > 0)
    return HWY_DYNAMIC_DISPATCH(KeepSequencesOf)(codes.address(0), codes.width(), tests, lists);
  std::ranges::replace_if(lists, [&](Span list) { return list.size() < tests.size(); }, Span());
}

bool HasPiece(std::string_view bytes, std::string_view piece) {
  return HWY_DYNAMIC_DISPATCH(HasPieceIn)(bytes, piece);
}

void KeepCodesBetween(const PackedInts& codes, uint64_t low, uint64_t high, RowSet& rows) {
  if (codes.width() == 0) return;
  HWY_DYNAMIC_DISPATCH(KeepBetween)
  (codes.address(rows.base()), codes.width(), low, high, rows.words().data(), rows.words().size());
}

}  // namespace ordex
#endif

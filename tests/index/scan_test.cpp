#include "index/segment/scan.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "index/search/keyed_rows.h"
#include "index/segment/source_codec.h"
#include "tests/support/random.h"

namespace ordex {
namespace {

void CheckSequences(Random& random) {
  const uint64_t max = random.Pick({255, 65'535, 70'000});
  std::vector<uint64_t> codes(1 + random.Below(200));
  for (uint64_t& code : codes) code = max - random.Below(3);
  ByteWriter out;
  PackedInts::Write(out, codes.size(), max, PackedInts::Packing::kInLanes,
                    [&](size_t i) { return codes[i]; });
  ByteReader in(out.buffer().append(kReadSlackBytes, '\0'));
  std::vector<CodeTest> tests(1 + random.Below(5));
  for (CodeTest& test : tests)
    test = {max - random.Below(3),
            random.Pick({CodeTest::kEqual, CodeTest::kEqual, CodeTest::kOther, CodeTest::kAny})};
  const auto [begin, end] =
      std::minmax({random.Below(std::ssize(codes)), 1 + random.Below(std::ssize(codes))});
  const auto passes = [](uint64_t code, CodeTest test) {
    return test.kind == CodeTest::kAny || (code == test.code) == (test.kind == CodeTest::kEqual);
  };
  Span list{static_cast<uint32_t>(begin), static_cast<uint32_t>(end)};
  KeepSequences(PackedInts(in), tests, {&list, 1});
  ASSERT_EQ(list.empty(), std::search(codes.begin() + begin, codes.begin() + end, tests.begin(),
                                      tests.end(), passes) == codes.begin() + end);
}

TEST(ScanTest, SequencesAndPiecesAreFoundAsByAPlainSearchInEveryInstructionSet) {
  Random random(1);
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (int i = 0; i < 2000 && !HasFailure(); ++i) {
      CheckSequences(random);
      std::string text(400, ' ');
      for (char& c : text) c = random.Pick({'a', 'b', '\xE4'});
      const std::string_view bytes = std::string_view(text).substr(0, random.Below(200));
      const std::string piece = text.substr(random.Below(300), 1 + random.Below(8));
      ASSERT_EQ(HasPiece(bytes, piece), bytes.contains(piece)) << hwy::TargetName(target);
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(ScanTest, SortByKeyEqualsAPlainSort) {
  Random random(2);
  for (int i = 0; i < 200; ++i) {
    const int shift = random.Pick({0, 40, 55, 63});
    const int64_t step = shift == 0 ? 1 : random.Pick({1, 1024, 86'400});
    std::vector<KeyedRow<int64_t>> entries(random.Below(3000));
    for (uint32_t row = 0; row < entries.size(); ++row)
      entries[row] = {(static_cast<int64_t>(random.Bits()) >> shift) * step, row};
    std::vector<KeyedRow<int64_t>> expected = entries;
    std::sort(expected.begin(), expected.end());
    SortByKey(entries);
    ASSERT_TRUE(entries == expected);
  }
}

TEST(ScanTest, ASourceOfAnySizeUnpacksAsItWasPacked) {
  Random random(3);
  const auto draw = [&random](size_t size, int64_t alphabet) {
    std::string text;
    while (text.size() < size)
      text.append(R"("status":)").append(1, static_cast<char>(random.Below(alphabet)));
    for (char& c : text) c = alphabet == 256 ? static_cast<char>(random.Bits()) : c;
    return text.substr(0, size);
  };
  SourceCodec::Samples samples;
  for (int i = 0; i < 500; ++i) samples.whole.push_back(draw(300, 50));
  samples.scrubbed = samples.whole;
  const auto codec = SourceCodec::Train(samples, SourceCodec::Effort::kQuick);
  for (const size_t size : {1, 2, 30, 255, 256, 32'767, 32'768, 65'792, 300'000}) {
    for (const int64_t alphabet : {1, 50, 256}) {
      const std::string source = draw(size, alphabet);
      std::string buffer;
      std::string unpacked;
      const StoredSource stored{codec->Pack(source, buffer), codec.get()};
      stored.Read(unpacked);
      EXPECT_TRUE(unpacked == source && stored.size() == size) << size;
    }
  }
}

}  // namespace
}  // namespace ordex

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <set>

#include "index/segment/column_writer.h"
#include "tests/support/random.h"

namespace ordex {
namespace {

// Writes random values of up to `bits` bits, and checks a range scan of a random window.
void CheckScan(Random& random, int bits, int odds, int max_values) {
  const auto row_count = static_cast<uint32_t>(1 + random.Below(700));
  const auto draw = [&] {
    return bits == 64 && random.OneIn(9) ? random.Pick({kLowest, kHighest})
                                         : static_cast<int64_t>(random.Bits()) >> (64 - bits);
  };
  ColumnValues values;
  for (uint32_t row = row_count; row-- > 0;) {
    for (int64_t left = row == 0 || random.OneIn(odds) ? 1 + random.Below(max_values) : 0; left > 0;
         --left)
      values.Add(row, draw());
  }
  ByteWriter out;
  WriteColumn(out, {kFirstFieldColumn, ValueKind::kInteger}, row_count, values);
  ByteReader in(out.buffer().append(kReadSlackBytes, '\0'));
  const Column column(in);

  const auto [low, high] = std::minmax({draw(), draw()});
  const auto begin = static_cast<uint32_t>(random.Below(row_count));
  const Span window{begin, begin + 1 + static_cast<uint32_t>(random.Below(row_count - begin))};
  std::set<uint32_t> expected;
  for (size_t i = 0; i < values.rows.size(); ++i) {
    const bool in_window = values.rows[i] >= window.begin && values.rows[i] < window.end;
    if (in_window && values.values[i] >= low && values.values[i] <= high)
      expected.insert(values.rows[i]);
  }
  std::set<uint32_t> found;
  if (const auto codes = column.CodesBetween(low, high)) {
    RowSet rows = RowSet::All(window);
    column.KeepRows(rows, *codes);
    rows.ForEach([&](uint32_t row) { found.insert(row); });
  }
  ASSERT_EQ(found, expected) << bits << " bits";
}

TEST(ColumnTest, ARangeScanEqualsAPlainLoopInEveryLayoutWidthAndInstructionSet) {
  Random random(1);
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    SCOPED_TRACE(hwy::TargetName(target));
    for (int i = 0; i < 1500 && !HasFailure(); ++i) {
      CheckScan(random, random.Pick({1, 3, 8, 9, 16, 17, 24, 25, 32, 33, 64}),
                random.Pick({1, 1, 2, 40}), random.Pick({1, 1, 3}));
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(ColumnTest, TermsThatSharePrefixesAreReadAndFoundAsInASortedList) {
  Random random(2);
  const auto draw = [&random] {
    std::string term(random.Pick({0, 3, 3, 3, 300}), 'p');
    for (int64_t left = random.Below(7); left > 0; --left)
      term += random.Pick({'a', 'b', '\0', '\xE4'});
    return term;
  };
  for (int round = 0; round < 40; ++round) {
    std::set<std::string> distinct;
    for (int64_t left = 1 + random.Below(900); left > 0; --left) distinct.insert(draw());
    const std::vector<std::string_view> terms(distinct.begin(), distinct.end());
    ByteWriter out;
    Dictionary::Write(out, terms, {.shares_prefixes = true});
    ByteReader in(out.buffer().append(kReadSlackBytes, '\0'));
    const Dictionary dictionary(in);
    for (size_t i = 0; i < terms.size(); ++i) {
      ASSERT_EQ(dictionary[i], terms[i]);
      const std::string other = draw();
      ASSERT_EQ(dictionary.LowerBound(other),
                std::ranges::lower_bound(terms, other) - terms.begin());
      ASSERT_EQ(dictionary.Find(other).has_value(), distinct.contains(other));
    }
  }
}

}  // namespace
}  // namespace ordex

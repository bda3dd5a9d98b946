#include "tests/support/model.h"

#include "cluster/map_store.h"
#include "tests/support/test_server.h"

namespace ordex {
namespace {

using namespace std::chrono_literals;

struct Shape {
  uint64_t seed;
  int id_count;
  int merchant_count;
  int rounds;
  int largest_bulk;
  size_t flush_bytes;
  int searches_a_round;

  friend std::ostream& operator<<(std::ostream& out, const Shape& shape) {
    return out << "seed_" << shape.seed;
  }
};

class ModelTest : public testing::TestWithParam<Shape> {};

// Flushes and merges run in the background all the while, on segments down to a single row.
TEST_P(ModelTest, EveryAnswerEqualsABruteForceSearchThroughWritesFlushesMergesAndRestarts) {
  const Shape shape = GetParam();
  Random random(shape.seed);
  TestServer server({.flush_bytes = shape.flush_bytes, .settle_after = 20ms},
                    shape.seed % 2 == 0 ? 1 : 3);
  // The busiest merchant is spread over every shard by the second hash.
  ASSERT_TRUE(server.maps()
                  .Update([](ClusterMap& map) {
                    map.placements["m0"] = map.clusters["hot-1"].shards;
                    return absl::OkStatus();
                  })
                  .ok());
  model::Model model(random, shape.id_count, shape.merchant_count);
  model.Write(60, {&server.api()});

  for (int round = 0; round < shape.rounds && !HasFailure(); ++round) {
    for (int64_t left = 1 + random.Below(4); left > 0; --left) {
      model.Write(static_cast<int>(1 + random.Below(random.OneIn(2) ? 3 : shape.largest_bulk)),
                  {&server.api()});
    }
    if (random.OneIn(8)) {
      ASSERT_EQ(server.api().Post("/orders/_flush").status(), 200);
    }
    if (random.OneIn(10)) server.Restart();
    for (int i = 0; i < shape.searches_a_round && !HasFailure(); ++i)
      model::CheckRandomSearch(model, {&server.api()});
    model::CheckRandomWalk(model, server.api());
  }
  EXPECT_GT(model.orders().size(), shape.id_count / 2);
}

INSTANTIATE_TEST_SUITE_P(TinySegments, ModelTest,
                         testing::Values(Shape{1, 40, 3, 120, 20, 3000, 12},
                                         Shape{2, 100, 8, 120, 40, 8000, 12}));
// Large enough for postings, skip data, sparse columns and trained dictionaries.
INSTANTIATE_TEST_SUITE_P(MiddlingSegments, ModelTest,
                         testing::Values(Shape{3, 2000, 4, 30, 900, 200'000, 20},
                                         Shape{4, 3000, 6, 30, 900, 400'000, 20}));

TEST(LargeModelTest, AnswersHoldWhereOneRunSpansSeveralWindows) {
  Random random(5);
  TestServer server({}, 1);
  model::Model model(random, 200'000, 2);
  model.Write(60, {&server.api()});
  for (int i = 0; i < 12; ++i) model.Write(12'000, {&server.api()});
  ASSERT_EQ(server.api().Post("/orders/_flush").status(), 200);
  model.Write(3000, {&server.api()});
  for (int i = 0; i < 60 && !HasFailure(); ++i) model::CheckRandomSearch(model, {&server.api()});
  model::CheckRandomWalk(model, server.api());
  EXPECT_GT(model.orders().size(), 50'000);
}

}  // namespace
}  // namespace ordex

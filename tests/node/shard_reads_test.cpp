#include "node/shard_reads.h"

#include <gtest/gtest.h>

#include "base/network.h"
#include "tests/support/process.h"

namespace ordex {
namespace {

TEST(ShardReadsTest, AReadThatHasLeftTheEventLoopFinishesWithoutIt) {
  FairPool pool("test", 1);
  const ReadScope scope{std::make_shared<Snapshot>(), pool, {}};
  const SearchRequest request{.is_scan = true};
  const absl::StatusOr<ShardHits> scan = SearchSnapshot(scope, request).Get();
  ASSERT_TRUE(scan.ok());
  Promise<bool> finished;
  Future<bool> outcome = finished.future();
  EventLoop loop("test");
  loop.Post([&] {
    const auto read = scan->reader->Read({0, 10}, true);
    finished.Set(Eventually([&] { return read.await_ready(); }));
  });
  EXPECT_TRUE(outcome.Get());
}

}  // namespace
}  // namespace ordex

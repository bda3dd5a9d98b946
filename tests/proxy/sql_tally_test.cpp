#include "base/timestamp.h"
#include "tests/support/random.h"
#include "tests/support/test_server.h"

namespace ordex {
namespace {

// A max() in a query keeps it from CellTally, and so makes it its own slow twin.
TEST(SqlTallyTest, CellsGiveTheRowsThatEvaluatingEveryOrderGives) {
  Random random(1);
  // In the first, St John's set its clocks back at a minute past midnight.
  for (const char* start : {"2010-11-06", "2026-10-03", "2026-10-24"}) {
    const TestServer server({}, 1);
    const auto some_time = [&] {
      return ParseTimestamp(start)->millis + (random.Below(3 * 24 * 120) * 30'000);
    };
    for (const int count : {6000, 1500, 300}) {
      std::string lines;
      for (int i = 0; i < count; ++i) {
        lines += fmt::format(
            R"({{"merchant_id":"m{}","order_id":"{}","created_at":{},"paid_at":{},"status":{},"rating":{},"amount":{}}})"
            "\n",
            random.Below(3), random.Below(3000), some_time(),
            random.OneIn(3) ? "null" : std::to_string(some_time()),
            random.Pick({"\"paid\"", "\"done\"", "null"}), random.Pick({"1", "3", "5", "null"}),
            random.OneIn(9) ? "null"
                            : std::to_string((count == 300 ? INT64_MAX - 30'000 : -700) +
                                             (10 * random.Below(3000))));
      }
      server.api().Import(lines);
      if (count != 300) server.api().Post("/_flush");
    }
    for (int round = 0; round < 120; ++round) {
      const char* zone = random.Pick(
          {"UTC", "Europe/Berlin", "America/St_Johns", "Australia/Lord_Howe", "Asia/Kathmandu"});
      const std::string local =
          fmt::format("({} AT TIME ZONE '{}')", random.Pick({"created_at", "paid_at"}), zone);
      const auto some_key = [&] {
        return random.Pick<std::string>(
            {local + "::date",
             fmt::format("date_trunc('{}', {})", random.Pick({"minute", "hour", "day", "week"}),
                         local),
             fmt::format("date_trunc('day', created_at, '{}')", zone),
             fmt::format("extract({} FROM {})", random.Pick({"hour", "dow", "minute"}), local),
             "status", "rating % 3", "coalesce(channel, merchant_id)"});
      };
      const std::string query = fmt::format(
          "SELECT {}, {}, count(*), sum(amount), count(rating), avg(rating) FROM orders WHERE {} "
          "GROUP BY 1, 2",
          some_key(), some_key(),
          random.Pick<std::string>({"true", "amount > 5000", "rating * 2 > 3",
                                    "extract(hour FROM " + local + ") < 5", "rating + 1 = 0"}));
      const auto rows = [&](std::string_view having) {
        const Answer answer = server.api().Post(
            "/v1/sql", fmt::format(R"({{"query":"{} {} ORDER BY 1, 2"}})", query, having));
        EXPECT_EQ(answer.status(), 200) << answer.body();
        return answer.At("rows");
      };
      ASSERT_TRUE(rows("") == rows("HAVING max(created_at) IS NOT NULL")) << query;
    }
  }
}

}  // namespace
}  // namespace ordex

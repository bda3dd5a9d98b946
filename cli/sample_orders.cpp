#include "cli/sample_orders.h"

#include <array>
#include <cstdio>

#include "base/json_writer.h"
#include "base/timestamp.h"
#include "cli/commands.h"

namespace ordex {
namespace {

constexpr int64_t kHour = 3'600'000;
constexpr int64_t kDay = 24 * kHour;

struct Product {
  std::string_view title;
  std::string_view category;
  int64_t price;
};

constexpr std::array kProducts = {
    Product{"Cast iron teapot", "kitchen", 4590},
    Product{"Café crème cup set", "kitchen", 2250},
    Product{"Linen apron", "kitchen", 1890},
    Product{"Trail running shoes", "sport", 8900},
    Product{"Yoga mat", "sport", 2400},
    Product{"Bicycle lamp", "sport", 1550},
    Product{"USB-C desk charger", "electronics", 3290},
    Product{"Wireless earbuds", "electronics", 5990},
    Product{"龙井绿茶 250g", "food", 3800},
    Product{"手工陶瓷花瓶", "home", 6600},
    Product{"Wool throw blanket", "home", 7400},
    Product{"Dotted notebook A5", "office", 790},
};
constexpr std::array<std::string_view, 6> kColours = {"black", "white", "green",
                                                      "red",   "blue",  "grey"};
constexpr std::array<std::string_view, 4> kChannels = {"app", "app", "web", "store"};
// An order has moved one step on for each day of its age, give or take.
constexpr std::array<std::string_view, 5> kProgress = {"unpaid", "paid", "shipped", "delivered",
                                                       "completed"};

}  // namespace

std::string SampleOrders::Next() {
  const int64_t age = (90 * kDay / 1000) * (count_ - made_) / count_ * 1000;
  const int64_t created = end_millis_ - age;
  const uint64_t shop = Below(4) == 0 ? 1 : 2 + Below(1 + Below(99));
  const uint64_t buyer = Below((count_ / 2) + 1);
  const bool is_cancelled = Below(15) == 0;
  const size_t step =
      is_cancelled ? 0 : std::min<size_t>(Below(2 + (age / kDay)), kProgress.size() - 1);

  std::string json;
  JsonWriter out(json);
  out.BeginObject().Key("order_id").String(std::to_string(1'000'000 + ++made_));
  out.Key("merchant_id")
      .String(fmt::format("shop-{}", shop))
      .Key("buyer_id")
      .String(fmt::format("buyer-{}", buyer));
  out.Key("status")
      .String(is_cancelled ? "cancelled" : kProgress[step])
      .Key("channel")
      .String(kChannels[Below(kChannels.size())]);
  out.Key("created_at").String(FormatTimestamp(created));
  out.Key("updated_at")
      .String(FormatTimestamp(created + std::min(age, static_cast<int64_t>(step) * 20 * kHour)));
  if (step >= 1) out.Key("paid_at").String(FormatTimestamp(created + std::min(age, kHour / 6)));
  if (step >= 2) out.Key("tracking_no").String(fmt::format("TR{:010}", Below(10'000'000'000)));
  out.Key("receiver").BeginObject().Key("name").String(fmt::format("Buyer {}", buyer));
  out.Key("phone").String(fmt::format("555-{:03}-{:04}", buyer % 1000, buyer * 7919 % 10'000));
  out.Key("city").String(fmt::format("City {}", buyer % 40));
  out.Key("address").String(fmt::format("{} Sample Street", 1 + (buyer % 300))).EndObject();

  int64_t amount = 0;
  out.Key("items").BeginArray();
  for (uint64_t left = 1 + Below(1 + Below(4)); left > 0; --left) {
    const size_t product = Below(kProducts.size());
    const size_t colour = Below(kColours.size());
    const auto quantity = static_cast<int64_t>(1 + Below(1 + Below(3)));
    amount += quantity * kProducts[product].price;
    out.BeginObject().Key("sku_id").String(fmt::format("sku-{}-{}", product, colour));
    out.Key("title").String(fmt::format("{}, {}", kProducts[product].title, kColours[colour]));
    out.Key("category").String(kProducts[product].category).Key("quantity").Integer(quantity);
    out.Key("price").Integer(kProducts[product].price).EndObject();
  }
  out.EndArray().Key("amount").Integer(amount).Key("currency").String("EUR").EndObject();
  return json;
}

absl::Status RunSample(const SampleFlags& flags) {
  SampleOrders orders(flags.count, flags.seed, NowMillis() / kDay * kDay);
  for (uint32_t i = 0; i < flags.count; ++i) {
    if (std::puts(orders.Next().c_str()) < 0)
      return Error(Fault::kUnavailable, "cannot write the orders");
  }
  return absl::OkStatus();
}

}  // namespace ordex

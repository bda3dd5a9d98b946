#include "tests/benchmarks/order_maker.h"

#include <absl/strings/str_replace.h>

#include <array>
#include <cmath>

#include "base/hash.h"
#include "base/text.h"
#include "base/timestamp.h"
#include "base/utf8.h"

namespace ordex::bench {
namespace {

constexpr int64_t kDay = 86'400;
constexpr int64_t kEnd = 1'798'675'200;  // 2026-12-31.

std::string_view OneOf(std::string_view words, uint64_t bits) {
  const std::vector<std::string_view> all = Split(words, ' ');
  return all[bits % all.size()];
}

std::string Word(uint64_t bits) {
  constexpr std::string_view kSyllables = "bacodufegihakilumenopiresotavuzi";
  return fmt::format("{}{}{}", kSyllables.substr(bits % 16 * 2, 2),
                     kSyllables.substr(bits / 16 % 16 * 2, 2), bits / 256 % 2 == 0 ? "r" : "n");
}

// Two of 3,000 characters, so that a text of them has words that recur.
std::string HanWord(uint64_t bits) {
  std::string word;
  for (const uint64_t place : {0, 1})
    AppendCodePoint(word, static_cast<int32_t>(0x4E00 + (Scatter(bits % 2000, place) % 3000)));
  return word;
}

double Share(uint64_t bits) { return static_cast<double>(bits >> 11) / 0x1p53; }

std::string Time(int64_t seconds) { return FormatTimestamp(1000 * seconds).replace(19, 4, ""); }

struct Facts {
  Facts(const OrderMaker& maker, int64_t number)
      : merchant(static_cast<int64_t>(std::pow(static_cast<double>(maker.merchant_count + 3) / 4,
                                               Share(Scatter(number, 1))) *
                                      4) -
                 3),
        id(std::to_string(520'000'000'000 + (number * 29) +
                          static_cast<int64_t>(Scatter(number, 2) % 29))),
        buyer(Scatter(number, 3) % ((maker.count / 3) + 1)),
        phone(fmt::format("1{:010}", Scatter(buyer, 4) % 10'000'000'000)),
        tracking(fmt::format("SF{:013}", Scatter(number, 5) % 10'000'000'000'000)),
        created(kEnd - (180 * kDay) + (180 * kDay * number / maker.count)) {
    if (Scatter(number, 6) % 4 == 0) merchant = 0;
    if (maker.has_even_merchants) merchant = number % maker.merchant_count;
  }

  int64_t merchant;
  std::string id;
  uint64_t buyer;
  std::string phone;
  std::string tracking;
  int64_t created;
};

std::string TitleOf(uint64_t product, bool is_long) {
  std::string title = is_long ? ""
                              : fmt::format("{} {} {} {}", Word(product), Word(product >> 10),
                                            Word(product >> 20), (product >> 30) % 900);
  const int han_words = (product >> 40) % 3 == 0 ? 2 : 0;
  for (int i = 0; i < (is_long ? 30 : han_words); ++i) title += HanWord(Scatter(product, i));
  return title;
}

}  // namespace

uint64_t Scatter(uint64_t number, uint64_t purpose) {
  return StableHash({reinterpret_cast<const char*>(&number), sizeof(number)}, purpose);
}

std::string OrderMaker::Order(int64_t number) const {
  const Facts facts(*this, number);
  const uint64_t bits = Scatter(number, 7);
  const uint64_t lines = line_count > 0 ? line_count : std::array{1, 1, 1, 2, 2, 3, 5}[bits % 7];
  std::string items;
  uint64_t amount = 0;
  for (uint64_t line = 0; line < lines; ++line) {
    const auto sku =
        static_cast<uint64_t>((20 + (50'000.0 / static_cast<double>(facts.merchant + 1))) *
                              std::pow(Share(Scatter(bits, line)), 3));
    const uint64_t product = Scatter(sku, facts.merchant + 100);
    const uint64_t price = 99 + (product % 40'000);
    amount += price;
    items += fmt::format(
        R"({}{{"sku_id":"{}-{}","title":"{}","category":"{}","price":{},"quantity":1}})",
        line > 0 ? "," : "", facts.merchant, sku, TitleOf(product, has_long_titles),
        Word(product % 12), price);
  }
  std::string custom;
  for (int i = 0; i < 10 && custom_field_count > 0; ++i)
    custom += fmt::format(R"(,"custom_{}":{})",
                          ((bits >> 40) + (i * custom_field_count / 10)) % custom_field_count,
                          Scatter(bits, i) % 1000);
  const bool is_recent = kEnd - facts.created < 7 * kDay;
  return fmt::format(
      R"({{"order_id":"{}","merchant_id":"m{}","buyer_id":"u{}","status":"{}","order_type":"{}","channel":"{}","created_at":"{}",)"
      R"("paid_at":"{}","updated_at":"{}","amount":{},"currency":"CNY","carrier":"{}","tracking_no":"{}","invoice_status":"{}",)"
      R"("receiver":{{"name":"{} {}","phone":"{}","province":"{}","city":"{}","address":"{} {} street, unit {}"}},"items":[{}]{}}})",
      facts.id, facts.merchant, facts.buyer,
      OneOf(is_recent ? "unpaid paid packed shipped"
                      : "done done done done done done refunded closed",
            bits >> 4),
      OneOf("plain plain plain plain presale group", bits >> 8),
      OneOf("app app web store", bits >> 12), Time(facts.created),
      Time(facts.created + static_cast<int64_t>((bits >> 16) % 1800)),
      Time(facts.created + static_cast<int64_t>((bits >> 20) % (5 * kDay))), amount,
      OneOf("sf ems yto", bits >> 32), facts.tracking,
      OneOf("none none none asked sent", bits >> 36), Word(Scatter(facts.buyer, 8)),
      Word(Scatter(facts.buyer, 9)), facts.phone, Word(facts.buyer % 31), Word(facts.buyer % 341),
      facts.buyer % 997, Word(Scatter(facts.buyer, 10)), facts.buyer % 43, items, custom);
}

std::string OrderMaker::Fill(std::string_view text, int64_t number) const {
  const Facts facts(*this, number % count);
  const uint64_t bits = Scatter(number, 11);
  return absl::StrReplaceAll(
      ToAbsl(text), {{"$merchant", fmt::format("m{}", facts.merchant)},
                     {"$id", facts.id},
                     {"$buyer", fmt::format("u{}", facts.buyer)},
                     {"$phone", facts.phone},
                     {"$tracking", facts.tracking},
                     {"$day", Time(facts.created).substr(0, 10)},
                     {"$small", fmt::format("m{}", 1000 + (bits % 1000))},
                     {"$word", Word(bits)},
                     {"$phrase", HanWord(bits)},
                     {"$status", std::string(OneOf("paid packed shipped done", bits >> 20))},
                     {"$digits", fmt::format("{:04}", (bits >> 24) % 10'000)}});
}

}  // namespace ordex::bench

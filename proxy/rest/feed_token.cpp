#include "proxy/rest/feed_token.h"

#include "base/crypto.h"
#include "base/hash.h"

// In base64: the format's version, a hash of the scope, the index, the turn, four numbers for each
// shard, and a hash of all that, with dots between.
namespace ordex {
namespace {

constexpr int64_t kFormatVersion = 1;

int64_t Shorten(uint64_t hash) { return static_cast<int64_t>(hash >> 24); }

int64_t ScopeOf(const IndexView& index, const Merchants& merchants) {
  uint64_t hash = StableHash(index.map().id);
  for (const std::string& merchant : merchants.value_or(std::vector<std::string>()))
    hash = StableHash(merchant, hash);
  return Shorten(hash);
}

}  // namespace

std::string EncodeToken(const FeedToken& token, const IndexView& index,
                        const Merchants& merchants) {
  std::string text = fmt::format("{}.{}.{}.{}.", kFormatVersion, ScopeOf(index, merchants),
                                 index.entry().first_id, token.turn);
  for (const auto& [shard, position] : token.positions)
    text += fmt::format("{}.{}.{}.{}.", shard, position.seq, position.move, position.rewind_seq);
  return EncodeBase64Url(text + std::to_string(Shorten(StableHash(text))));
}

absl::StatusOr<FeedToken> DecodeToken(std::string_view text, const IndexView& index,
                                      const Merchants& merchants) {
  const std::string decoded = DecodeBase64Url(text).value_or("");
  std::vector<int64_t> numbers;
  for (const std::string_view part : Split(decoded, '.'))
    numbers.push_back(ParseNumber<int64_t>(part).value_or(-1));
  if (numbers.size() < 5 || numbers.size() % 4 != 1 || numbers[0] != kFormatVersion ||
      std::ranges::min(numbers) < 0 ||
      numbers.back() != Shorten(StableHash(decoded.substr(0, decoded.rfind('.') + 1)))) {
    return BadArgument("this is not a token of the change feed");
  }
  if (numbers[1] != ScopeOf(index, merchants))
    return BadArgument(
        "it was made for other merchants, or by another installation; start again without it");
  if (numbers[2] != 0 && std::cmp_not_equal(numbers[2], index.entry().first_id))
    return BadArgument(
        "the index was deleted or replaced since it was made; start again without it");
  FeedToken token{.turn = static_cast<uint32_t>(numbers[3])};
  for (size_t i = 4; i + 1 < numbers.size(); i += 4)
    token.positions[static_cast<ShardId>(numbers[i])] = {numbers[i + 1], numbers[i + 2],
                                                         numbers[i + 3]};
  return token;
}

}  // namespace ordex

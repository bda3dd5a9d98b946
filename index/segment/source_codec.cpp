#include "index/segment/source_codec.h"

#define ZDICT_STATIC_LINKING_ONLY
#define ZSTD_STATIC_LINKING_ONLY
#include <zdict.h>
#include <zstd.h>

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "base/status.h"
#include "index/segment/bytes.h"

namespace ordex {
namespace {

constexpr size_t kDictionaryBytes = size_t{64} << 10;

constexpr size_t kDenseDictionaryBytes = size_t{256} << 10;
constexpr int kLevel = 3;  // 4% smaller than 1, and a tenth slower to pack.
constexpr int kDenseLevel = 9;

// Nearly every source makes a frame of one compressed block, whose 11 bytes of headers say no more
// than its size. It is packed as two bytes, twice that size plus one, and the block's content.
// Any other is a zero and the whole frame.
constexpr size_t kMaxShortBytes = 32'767;
constexpr uint32_t kLastCompressedBlock = 0b101;

bool IsShort(std::string_view packed) { return (packed[0] & 1) != 0; }

size_t SizeOf(std::string_view packed) {
  return IsShort(packed) ? Load<uint16_t>(packed.data()) / 2
                         : ZSTD_getFrameContentSize(&packed[1], packed.size() - 1);
}

std::string_view FrameOf(std::string_view packed, std::string& frame) {
  if (!IsShort(packed)) return packed.substr(1);
  // RFC 8878: the magic number, and a descriptor for one segment with four bytes of size.
  const std::array<uint32_t, 2> sizes = {
      static_cast<uint32_t>(SizeOf(packed)),
      static_cast<uint32_t>((packed.size() - 2) << 3) | kLastCompressedBlock};
  return frame.assign("\x28\xB5\x2F\xFD\xA0")
      .append(reinterpret_cast<const char*>(sizes.data()), 7)
      .append(packed.substr(2));
}

struct Joined {
  explicit Joined(std::span<const std::string> samples) {
    for (const std::string_view sample : samples) {
      bytes += sample;
      sizes.push_back(sample.size());
    }
  }

  std::string bytes;
  std::vector<size_t> sizes;
};

template <auto Create, auto Free>
auto* ThreadContext() {
  using Context = std::remove_pointer_t<decltype(Create())>;
  thread_local const std::unique_ptr<Context, decltype(Free)> context(Create(), Free);
  return context.get();
}

}  // namespace

SourceCodec::SourceCodec(std::string_view dictionary)
    : dictionary_(dictionary),
      is_dense_(ZDICT_getDictID(dictionary.data(), dictionary.size()) ==
                static_cast<unsigned>(Effort::kDense)),
      unpacking_(ZSTD_createDDict(dictionary.data(), dictionary.size())) {}

SourceCodec::~SourceCodec() {
  ZSTD_freeDDict(unpacking_);
  ZSTD_freeCDict(packing_);
}

std::shared_ptr<const SourceCodec> SourceCodec::For(std::string_view dictionary) {
  static std::mutex mutex;  // Guards `known`.
  static std::vector<std::weak_ptr<const SourceCodec>> known;
  const std::lock_guard lock(mutex);
  std::erase_if(known, [](const auto& codec) { return codec.expired(); });
  for (const auto& entry : known) {
    if (auto codec = entry.lock(); codec && codec->dictionary_ == dictionary) return codec;
  }
  std::shared_ptr<const SourceCodec> codec(new SourceCodec(dictionary));
  known.push_back(codec);
  return codec;
}

std::shared_ptr<const SourceCodec> SourceCodec::Train(const Samples& samples, Effort effort) {
  const bool is_dense = effort == Effort::kDense;
  const Joined scrubbed(samples.scrubbed);
  // Fixed parameters: zstd's search for the best ones trains five times over.
  const ZDICT_fastCover_params_t parameters{
      .k = 800,
      .d = 8,
      .f = 18,
      .zParams = {.compressionLevel = is_dense ? kDenseLevel : kLevel,
                  .dictID = static_cast<unsigned>(effort)}};
  const auto count = static_cast<unsigned>(samples.scrubbed.size());
  std::string draft(is_dense ? std::min(kDenseDictionaryBytes, scrubbed.bytes.size() / 64)
                             : std::min(kDictionaryBytes, scrubbed.bytes.size() / 8),
                    '\0');
  const size_t draft_size = ZDICT_trainFromBuffer_fastCover(
      draft.data(), draft.size(), scrubbed.bytes.data(), scrubbed.sizes.data(), count, parameters);
  if (ZDICT_isError(draft_size) != 0) return nullptr;
  // Its text is settled. Its tables, which hold only how often each byte and length occurs, are
  // worked out again for the sources as they really are.
  const size_t header_size = ZDICT_getDictHeaderSize(draft.data(), draft_size);
  const Joined whole(samples.whole);
  std::string dictionary(draft.size(), '\0');
  const size_t size = ZDICT_finalizeDictionary(
      dictionary.data(), dictionary.size(), &draft[header_size], draft_size - header_size,
      whole.bytes.data(), whole.sizes.data(), count, parameters.zParams);
  if (ZDICT_isError(size) != 0) return nullptr;
  dictionary.resize(size);
  return For(dictionary);
}

std::string_view SourceCodec::Pack(std::string_view source, std::string& buffer) const {
  std::call_once(packing_made_, [this] {
    packing_ =
        ZSTD_createCDict(dictionary_.data(), dictionary_.size(), is_dense_ ? kDenseLevel : kLevel);
  });
  buffer.resize(std::max(buffer.size(), 1 + ZSTD_compressBound(source.size())));
  const size_t size =
      ZSTD_compress_usingCDict(ThreadContext<ZSTD_createCCtx, ZSTD_freeCCtx>(), &buffer[1],
                               buffer.size() - 1, source.data(), source.size(), packing_);
  Require(ZSTD_isError(size) == 0, "zstd packs into a buffer of its own bound");
  buffer[0] = 0;
  const std::string_view whole(buffer.data(), 1 + size);
  const size_t block = 1 + ZSTD_frameHeaderSize(&buffer[1], size);
  if (source.size() > kMaxShortBytes || (buffer[block] & 0b111) != kLastCompressedBlock)
    return whole;
  const auto header = static_cast<uint16_t>((2 * source.size()) + 1);
  std::memcpy(&buffer[block + 1], &header, sizeof(header));
  return whole.substr(block + 1);
}

void SourceCodec::Unpack(std::string_view packed, std::string& source) const {
  thread_local std::string frame;
  const uint64_t expected = SizeOf(packed);
  packed = FrameOf(packed, frame);
  Require(expected <= UINT32_MAX, "a verified segment holds whole sources");
  // With room to spare, zstd copies in whole vectors up to the last byte.
  constexpr size_t kSpareBytes = 64;
  source.resize(expected + kSpareBytes);
  const size_t size =
      ZSTD_decompress_usingDDict(ThreadContext<ZSTD_createDCtx, ZSTD_freeDCtx>(), source.data(),
                                 source.size(), packed.data(), packed.size(), unpacking_);
  Require(size == expected, "a verified segment holds whole sources");
  source.resize(size);
}

size_t StoredSource::size() const { return codec == nullptr ? bytes.size() : SizeOf(bytes); }

}  // namespace ordex

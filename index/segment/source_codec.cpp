#include "index/segment/source_codec.h"

#define ZDICT_STATIC_LINKING_ONLY
#include <zdict.h>
#include <zstd.h>

#include <algorithm>
#include <vector>

#include "base/status.h"

namespace ordex {
namespace {

constexpr size_t kDictionaryBytes = size_t{32} << 10;

constexpr size_t kDenseDictionaryBytes = size_t{256} << 10;
constexpr int kLevel = 1;
constexpr int kDenseLevel = 9;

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

std::shared_ptr<const SourceCodec> SourceCodec::Train(std::span<const std::string> samples,
                                                      Effort effort) {
  const bool is_dense = effort == Effort::kDense;
  std::string joined;
  std::vector<size_t> sizes;
  for (const std::string_view sample : samples) {
    joined += sample;
    sizes.push_back(sample.size());
  }
  // Fixed parameters: zstd's search for the best ones trains five times over.
  const ZDICT_fastCover_params_t parameters{
      .k = 800,
      .d = 8,
      .f = 18,
      .zParams = {.compressionLevel = is_dense ? kDenseLevel : kLevel,
                  .dictID = static_cast<unsigned>(effort)}};
  std::string dictionary(is_dense ? std::min(kDenseDictionaryBytes, joined.size() / 64)
                                  : std::min(kDictionaryBytes, joined.size() / 8),
                         '\0');
  const size_t size = ZDICT_trainFromBuffer_fastCover(
      dictionary.data(), dictionary.size(), joined.data(), sizes.data(),
      static_cast<unsigned>(sizes.size()), parameters);
  if (ZDICT_isError(size) != 0) return nullptr;
  dictionary.resize(size);
  return For(dictionary);
}

std::string_view SourceCodec::Pack(std::string_view source, std::string& buffer) const {
  std::call_once(packing_made_, [this] {
    packing_ =
        ZSTD_createCDict(dictionary_.data(), dictionary_.size(), is_dense_ ? kDenseLevel : kLevel);
  });
  buffer.resize(std::max(buffer.size(), ZSTD_compressBound(source.size())));
  const size_t size =
      ZSTD_compress_usingCDict(ThreadContext<ZSTD_createCCtx, ZSTD_freeCCtx>(), buffer.data(),
                               buffer.size(), source.data(), source.size(), packing_);
  Require(ZSTD_isError(size) == 0, "zstd packs into a buffer of its own bound");
  return {buffer.data(), size};
}

void SourceCodec::Unpack(std::string_view packed, std::string& source) const {
  const uint64_t expected = ZSTD_getFrameContentSize(packed.data(), packed.size());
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

size_t StoredSource::size() const {
  return codec == nullptr ? bytes.size() : ZSTD_getFrameContentSize(bytes.data(), bytes.size());
}

}  // namespace ordex

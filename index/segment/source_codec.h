#pragma once

#include <memory>
#include <mutex>

#include <string>
#include <string_view>
#include <vector>

struct ZSTD_CDict_s;  // NOLINT(readability-identifier-naming)
struct ZSTD_DDict_s;  // NOLINT(readability-identifier-naming)

namespace ordex {

// Compresses sources one at a time against a zstd dictionary, so that reading an order unpacks
// that order alone. Thread-safe.
class SourceCodec {
 public:
  enum class Effort : uint8_t {
    kQuick = 1,
    kDense = 2,  // For the cold tier: a larger dictionary, and much slower to pack with.
  };

  static constexpr size_t kMaxSampleBytes = size_t{4} << 10;

  // The same sources twice. A dictionary keeps text only of the scrubbed ones.
  struct Samples {
    std::vector<std::string> whole;
    std::vector<std::string> scrubbed;
  };

  // Equal dictionaries share one codec, which keeps its tables in the processor's cache.
  [[nodiscard]] static std::shared_ptr<const SourceCodec> For(std::string_view dictionary);
  // Null if the samples are too few or too small to learn from.
  [[nodiscard]] static std::shared_ptr<const SourceCodec> Train(const Samples& samples,
                                                                Effort effort);

  SourceCodec(const SourceCodec&) = delete;
  SourceCodec& operator=(const SourceCodec&) = delete;
  ~SourceCodec();

  [[nodiscard]] const std::string& dictionary() const { return dictionary_; }

  [[nodiscard]] bool is_dense() const { return is_dense_; }

  // The result points into `buffer`.
  [[nodiscard]] std::string_view Pack(std::string_view source, std::string& buffer) const;
  // Requires: `packed` came from Pack().
  void Unpack(std::string_view packed, std::string& source) const;

 private:
  explicit SourceCodec(std::string_view dictionary);

  std::string dictionary_;
  bool is_dense_;  // The dictionary's id is its effort.
  ZSTD_DDict_s* unpacking_;
  mutable std::once_flag packing_made_;  // Most codecs only ever unpack.
  mutable ZSTD_CDict_s* packing_ = nullptr;
};

// A source as a segment holds it.
struct StoredSource {
  std::string_view bytes;
  const SourceCodec* codec = nullptr;  // Null if `bytes` is the source itself.

  // Of the source itself.
  [[nodiscard]] size_t size() const;
  // Whether `other` should pack it.
  [[nodiscard]] bool GainsFrom(const SourceCodec* other) const {
    return other != nullptr && !bytes.empty() &&
           (codec == nullptr || (other->is_dense() && !codec->is_dense()));
  }

  void Read(std::string& source) const {
    if (codec == nullptr) {
      source.assign(bytes);
    } else {
      codec->Unpack(bytes, source);
    }
  }
};

}  // namespace ordex

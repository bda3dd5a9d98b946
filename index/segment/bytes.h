#pragma once

#include <cstdint>
#include <cstring>
#include <functional>
#include <string>
#include <string_view>

#include "base/status.h"

// A segment is a sequence of parts, each of which says how long it is. Numbers are little-endian.
namespace ordex {

// Readers may look this far past the end of any part, so that vector loads need no tail loop.
inline constexpr size_t kReadSlackBytes = 512;

template <typename T>
[[nodiscard]] T Load(const char* bytes) {
  T value{};
  std::memcpy(&value, bytes, sizeof(value));
  return value;
}

class ByteWriter {
 public:
  // Takes the bytes written so far. A failure ends the output; Drain() reports it.
  using Outlet = std::function<absl::Status(std::string_view)>;

  // Without an outlet, everything stays in buffer().
  explicit ByteWriter(Outlet outlet = nullptr) : outlet_(std::move(outlet)) {}

  void Append(std::string_view bytes) {
    buffer_ += bytes;
    DrainIfFull();
  }
  void Number(uint64_t value) { Append({reinterpret_cast<const char*>(&value), sizeof(value)}); }
  void Blob(std::string_view bytes) {
    Number(bytes.size());
    Append(bytes);
  }
  // Lets `fill` write `size` bytes in place. It may scribble on eight more.
  template <typename Fill>
  void InPlace(size_t size, Fill fill) {
    const size_t begin = buffer_.size();
    buffer_.resize(begin + size + sizeof(uint64_t));
    fill(&buffer_[begin]);
    buffer_.resize(begin + size);
    DrainIfFull();
  }

  // Hands the buffer to the outlet, if there is one, and returns the first failure so far.
  [[nodiscard]] absl::Status Drain() {
    if (!outlet_) return status_;
    if (status_.ok()) status_ = outlet_(buffer_);
    drained_ += buffer_.size();
    buffer_.clear();
    return status_;
  }

  [[nodiscard]] bool ok() const { return status_.ok(); }
  [[nodiscard]] size_t size() const { return drained_ + buffer_.size(); }
  [[nodiscard]] std::string& buffer() { return buffer_; }

 private:
  void DrainIfFull() {
    constexpr size_t kChunkBytes = size_t{256} << 10;  // Small enough to stay in the L2 cache.
    if (buffer_.size() >= kChunkBytes && outlet_) Drain().IgnoreError();
  }

  Outlet outlet_;
  std::string buffer_;
  size_t drained_ = 0;
  absl::Status status_;
};

// Reads bytes whose checksum has been verified, so running out of them is a bug.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : bytes_(bytes) {}

  std::string_view Take(size_t size) {
    Require(size <= bytes_.size(), "a segment's parts lie inside it");
    const std::string_view taken = bytes_.substr(0, size);
    bytes_.remove_prefix(size);
    return taken;
  }
  uint64_t Number() { return Load<uint64_t>(Take(sizeof(uint64_t)).data()); }
  std::string_view Blob() { return Take(Number()); }

 private:
  std::string_view bytes_;
};

}  // namespace ordex

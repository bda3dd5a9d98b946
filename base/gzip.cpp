#include "base/gzip.h"

#define ZLIB_CONST
#include <absl/cleanup/cleanup.h>
#include <zlib.h>

namespace ordex {

absl::StatusOr<std::string> Gunzip(std::string_view packed, size_t max_bytes) {
  constexpr int kAnyHeader = MAX_WBITS + 32;
  constexpr size_t kStepBytes = size_t{64} << 10;
  z_stream stream{};
  Require(inflateInit2(&stream, kAnyHeader) == Z_OK, "zlib has memory");
  const absl::Cleanup close = [&stream] { inflateEnd(&stream); };
  stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
  stream.avail_in = static_cast<uInt>(packed.size());

  std::string out;
  while (true) {
    out.resize(out.size() + kStepBytes);
    stream.next_out = reinterpret_cast<Bytef*>(&out[out.size() - kStepBytes]);
    stream.avail_out = kStepBytes;
    const int result = inflate(&stream, Z_NO_FLUSH);
    out.resize(out.size() - stream.avail_out);
    if (out.size() > max_bytes) {
      return Error(Fault::kTooLarge, "the body unpacks to more than {} bytes", max_bytes);
    }
    if (result == Z_STREAM_END) {
      if (stream.avail_in == 0) return out;
      inflateReset(&stream);  // Gzip files may be joined end to end.
    } else if (result != Z_OK) {
      return BadArgument("the body is not valid gzip: {}",
                         stream.msg != nullptr ? stream.msg : "it is cut short");
    }
  }
}

}  // namespace ordex

#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "index/store/segment_file.h"
#include "index/store/snapshot.h"

namespace ordex {

// What an index needs to open again: all but its tail.
struct Manifest {
  std::vector<LiveSegment> segments;
  int64_t durable_seq = 0;  // The segments hold every write up to this one.
  std::shared_ptr<const SourceCodec> codec;
  uint32_t codec_samples = 0;  // How many orders `codec` was trained on.
};

[[nodiscard]] std::string EncodeManifest(const Manifest& manifest);

// Opens and verifies the segments. Empty bytes are an empty index.
[[nodiscard]] absl::StatusOr<Manifest> OpenManifest(std::string_view bytes,
                                                    const SegmentFolder& folder);

}  // namespace ordex

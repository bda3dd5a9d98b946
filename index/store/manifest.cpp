#include "index/store/manifest.h"

#include "index/formats.pb.h"

namespace ordex {
namespace {

constexpr uint32_t kFormatVersion = 1;

}  // namespace

std::string EncodeManifest(const Manifest& manifest) {
  pb::Manifest stored;
  stored.set_format_version(kFormatVersion);
  stored.set_durable_seq(manifest.durable_seq);
  if (manifest.codec != nullptr) stored.set_dictionary(manifest.codec->dictionary());
  stored.set_dictionary_samples(manifest.codec_samples);
  for (const LiveSegment& live : manifest.segments) {
    pb::Manifest::Segment& out = *stored.add_segments();
    out.set_number(live.file_number);
    out.set_checksum(live.checksum);
    if (live.dead_rows == nullptr) continue;
    out.set_dead_rows(live.dead_rows->data(), live.dead_rows->size() * sizeof(uint64_t));
  }
  return stored.SerializeAsString();
}

absl::StatusOr<Manifest> OpenManifest(std::string_view bytes, const SegmentFolder& folder) {
  if (bytes.empty()) return Manifest();
  pb::Manifest stored;
  if (!stored.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())) ||
      stored.format_version() != kFormatVersion) {
    return Error(Fault::kDamaged, "the manifest of {} is damaged, or from a newer version of ordex",
                 folder.path());
  }
  Manifest manifest{.durable_seq = stored.durable_seq(),
                    .codec_samples = stored.dictionary_samples()};
  if (!stored.dictionary().empty()) manifest.codec = SourceCodec::For(stored.dictionary());
  for (const pb::Manifest::Segment& entry : stored.segments()) {
    ASSIGN_OR_RETURN(LiveSegment live, folder.Open(entry.number(), entry.checksum()));
    if (!entry.dead_rows().empty()) {
      auto bits =
          std::make_shared<std::vector<uint64_t>>(entry.dead_rows().size() / sizeof(uint64_t));
      std::memcpy(bits->data(), entry.dead_rows().data(), bits->size() * sizeof(uint64_t));
      for (const uint64_t word : *bits) live.dead_count += std::popcount(word);
      live.dead_rows = std::move(bits);
    }
    manifest.segments.push_back(std::move(live));
  }
  return manifest;
}

}  // namespace ordex

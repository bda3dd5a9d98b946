#include "index/store/segment_file.h"

#include <absl/cleanup/cleanup.h>

#include <algorithm>

#include "base/files.h"
#include "base/hash.h"

namespace ordex {
namespace {

// "ORDEXSG" and the format version, as a byte.
constexpr std::string_view kHeader = "ORDEXSG\x01";
constexpr std::string_view kExtension = ".segment";

absl::Status Damaged(const std::string& path, std::string_view cause) {
  return Error(Fault::kDamaged, "the segment {} is damaged: {}", path, cause);
}

absl::Status CheckFile(const std::string& path, std::string_view file, uint64_t checksum) {
  const bool intact = StableHash(file) == checksum;
  ReleasePages(file);
  return intact ? absl::OkStatus() : Damaged(path, "its checksum does not match");
}

LiveSegment Wrap(const std::shared_ptr<const std::string_view>& file, uint64_t number,
                 uint64_t checksum) {
  struct Body {
    std::shared_ptr<const std::string_view> file;
    std::string_view bytes;
  };
  const auto body = std::make_shared<Body>(Body{file, file->substr(kHeader.size())});
  return {.segment = std::make_shared<Segment>(
              std::shared_ptr<const std::string_view>(body, &body->bytes)),
          .file_number = number,
          .checksum = checksum};
}

}  // namespace

BuiltSegment BuildSegmentInMemory(SegmentContent& content, size_t expected_bytes) {
  struct Body {
    ByteWriter out;
    std::string_view bytes;
  };
  const auto body = std::make_shared<Body>();
  body->out.buffer().reserve(expected_bytes);
  std::vector<uint32_t> new_rows = WriteSegment(content, nullptr, body->out);
  body->bytes = body->out.buffer();
  return {{std::make_shared<Segment>(std::shared_ptr<const std::string_view>(body, &body->bytes))},
          std::move(new_rows)};
}

uint64_t FileSizeOf(const LiveSegment& live) {
  return kHeader.size() + live.segment->bytes().size();
}

uint64_t FileChecksumOf(const LiveSegment& live) {
  return live.in_tail() ? StableHash(ReadFilePiece(live, 0, FileSizeOf(live))) : live.checksum;
}

std::string ReadFilePiece(const LiveSegment& live, uint64_t offset, size_t size) {
  std::string piece;
  for (const std::string_view part : {kHeader, live.segment->bytes()}) {
    const size_t skipped = std::min(offset, part.size());
    piece += part.substr(skipped, size - piece.size());
    offset -= skipped;
  }
  return piece;
}

std::string SegmentFolder::PathOf(uint64_t number) const {
  return fmt::format("{}/{:08}{}", path_, number, kExtension);
}

absl::StatusOr<BuiltSegment> SegmentFolder::Write(uint64_t number, SegmentContent& content,
                                                  const SourceCodec* codec,
                                                  const Pacer& pace) const {
  RETURN_IF_ERROR(CreateFolder(path_));
  ASSIGN_OR_RETURN(File file, File::Create(PathOf(number)));
  absl::Cleanup remove = [&] { Remove(number); };
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> hash(XXH3_createState(),
                                                                      XXH3_freeState);
  XXH3_64bits_reset(hash.get());
  ByteWriter out([&](std::string_view bytes) {
    XXH3_64bits_update(hash.get(), bytes.data(), bytes.size());
    RETURN_IF_ERROR(file.Append(bytes));
    return pace ? pace(bytes.size()) : absl::OkStatus();
  });
  out.Append(kHeader);
  std::vector<uint32_t> new_rows = WriteSegment(content, codec, out);
  RETURN_IF_ERROR(out.Drain());
  RETURN_IF_ERROR(file.Sync());
  RETURN_IF_ERROR(SyncFolder(path_));
  ASSIGN_OR_RETURN(const File written, File::Open(PathOf(number)));
  ASSIGN_OR_RETURN(const auto bytes, written.Map());
  std::move(remove).Cancel();
  return BuiltSegment{Wrap(bytes, number, XXH3_64bits_digest(hash.get())), std::move(new_rows)};
}

absl::StatusOr<LiveSegment> SegmentFolder::Open(uint64_t number, uint64_t checksum) const {
  const std::string path = PathOf(number);
  const absl::StatusOr<File> file = File::Open(path);
  if (!file.ok() && FaultOf(file.status()) == Fault::kNotFound)
    return Damaged(path, "it is missing");
  RETURN_IF_ERROR(file.status());
  ASSIGN_OR_RETURN(const auto bytes, file->Map());
  RETURN_IF_ERROR(CheckFile(path, *bytes, checksum));
  if (!bytes->starts_with(kHeader)) return Damaged(path, "a newer version of ordex wrote it");
  return Wrap(bytes, number, checksum);
}

absl::Status SegmentFolder::Verify(const LiveSegment& live) const {
  const std::string_view body = live.segment->bytes();
  return CheckFile(PathOf(live.file_number),
                   {body.data() - kHeader.size(), body.size() + kHeader.size()}, live.checksum);
}

void SegmentFolder::Remove(uint64_t number) const { Discard(PathOf(number)); }

void SegmentFolder::RemoveAllBut(const std::vector<LiveSegment>& kept) const {
  for (const std::string& name : ListFolder(path_)) {
    const std::string path = path_ + '/' + name;
    const auto is_this = [&](const LiveSegment& live) { return PathOf(live.file_number) == path; };
    if (name.ends_with(kExtension) && std::ranges::none_of(kept, is_this)) Discard(path);
  }
}

}  // namespace ordex

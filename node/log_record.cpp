#include "node/log_record.h"

#include "index/store/batch.h"
#include "node/formats.pb.h"

namespace ordex {
namespace {

constexpr uint32_t kFormatVersion = 1;

}  // namespace

// Messages laid end to end read as one, so entries are written singly from one reused message.
struct LogRecord::Scratch {
  pb::LogRecord one_entry;
};

LogRecord::LogRecord() : scratch_(std::make_unique<Scratch>()) {
  pb::LogRecord header;
  header.set_format_version(kFormatVersion);
  header.AppendToString(&bytes_);
  scratch_->one_entry.add_entries();
}

LogRecord::~LogRecord() = default;

void LogRecord::Add(IndexId index, const Change& change) {
  pb::LogRecord::Entry& entry = *scratch_->one_entry.mutable_entries(0);
  entry.set_index(index);
  entry.set_seq(change.stamp.seq);
  entry.set_term(change.stamp.term);
  entry.set_version(change.stamp.version);
  entry.mutable_merchant()->assign(change.merchant);
  entry.mutable_id()->assign(change.id);
  entry.mutable_routing()->assign(change.routing);
  entry.set_deleted(change.deleted);
  entry.mutable_source()->assign(change.source);
  scratch_->one_entry.AppendToString(&bytes_);
  if (empty()) first_seq_ = change.stamp.seq;
  last_seq_ = change.stamp.seq;
}

absl::Status ReadLogRecord(std::string_view bytes,
                           absl::FunctionRef<absl::Status(IndexId, const Change&)> visit) {
  pb::LogRecord record;
  if (!record.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())) ||
      record.format_version() != kFormatVersion) {
    return Error(Fault::kDamaged, "a log record is damaged, or from a newer version of ordex");
  }
  for (const pb::LogRecord::Entry& entry : record.entries()) {
    RETURN_IF_ERROR(visit(entry.index(), {entry.merchant(),
                                          entry.id(),
                                          entry.routing(),
                                          {entry.version(), entry.term(), entry.seq()},
                                          entry.deleted(),
                                          entry.source()}));
  }
  return absl::OkStatus();
}

}  // namespace ordex

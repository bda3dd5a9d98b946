#include "node/log_record.h"

#include "index/store/batch.h"
#include "node/formats.pb.h"

namespace ordex {
namespace {

constexpr uint32_t kFormatVersion = 1;

}  // namespace

// Messages laid end to end read as one, so each part is written singly, and entries reuse a
// message.
struct LogRecordBuilder::Scratch {
  pb::LogRecord one_entry;
};

LogRecordBuilder::LogRecordBuilder(int64_t after_seq)
    : scratch_(std::make_unique<Scratch>()), record_{after_seq} {
  scratch_->one_entry.add_entries();
}

LogRecordBuilder::~LogRecordBuilder() = default;

void LogRecordBuilder::Add(IndexId index, const Change& change) {
  pb::LogRecord::Entry& entry = *scratch_->one_entry.mutable_entries(0);
  entry.set_index(index);
  entry.set_seq(change.stamp.seq);
  entry.set_term(change.stamp.term);
  entry.set_version(change.stamp.version);
  entry.mutable_merchant()->assign(change.merchant);
  entry.mutable_id()->assign(change.id);
  entry.mutable_routing()->assign(change.routing);
  entry.set_presence(static_cast<uint32_t>(change.presence));
  entry.set_move(change.move);
  entry.mutable_source()->assign(change.source);
  scratch_->one_entry.AppendToString(&record_.bytes);
  record_.end = {change.stamp.term, change.stamp.seq};
}

void LogRecordBuilder::Add(const LoggedParcel& parcel) {
  pb::LogRecord part;
  pb::LogRecord::Entry& entry = *part.add_entries();
  entry.set_index(parcel.index);
  entry.set_seq(parcel.end.seq);
  entry.set_term(parcel.end.term);
  entry.set_parcel_rows(static_cast<uint32_t>(parcel.end.seq - parcel.after_seq));
  entry.mutable_source()->assign(parcel.bytes);
  record_.bytes.reserve(parcel.bytes.size() + 1024);  // With room for the receipt and the end.
  part.AppendToString(&record_.bytes);
  record_.end = parcel.end;
}

void LogRecordBuilder::Add(const Receipt& receipt) {
  pb::LogRecord part;
  pb::LogRecord::Receipt& out = *part.add_receipts();
  out.set_request_id(receipt.request_id);
  out.set_first_op(receipt.first_op);
  out.set_results(receipt.results);
  part.AppendToString(&record_.bytes);
}

std::shared_ptr<const LogRecord> LogRecordBuilder::Finish(LogPosition end) {
  pb::LogRecord part;
  part.set_format_version(kFormatVersion);
  part.set_after_seq(record_.after_seq);
  part.set_end_seq(end.seq);
  part.set_end_term(end.term);
  part.AppendToString(&record_.bytes);
  record_.end = end;
  return std::make_shared<LogRecord>(std::move(record_));
}

absl::StatusOr<LogRecord> ReadLogRecord(
    std::string_view bytes, absl::FunctionRef<absl::Status(IndexId, const Change&)> on_change,
    absl::FunctionRef<absl::Status(const LoggedParcel&)> on_parcel,
    absl::FunctionRef<void(Receipt)> on_receipt) {
  pb::LogRecord record;
  if (!record.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())) ||
      record.format_version() != kFormatVersion) {
    return Error(Fault::kDamaged, "a log record is damaged, or from a newer version of ordex");
  }
  for (const pb::LogRecord::Entry& entry : record.entries()) {
    if (entry.parcel_rows() > 0) {
      RETURN_IF_ERROR(on_parcel({entry.index(),
                                 entry.source(),
                                 entry.seq() - entry.parcel_rows(),
                                 {entry.term(), entry.seq()}}));
      continue;
    }
    RETURN_IF_ERROR(on_change(entry.index(), {entry.merchant(),
                                              entry.id(),
                                              entry.routing(),
                                              {entry.version(), entry.term(), entry.seq()},
                                              static_cast<Presence>(entry.presence()),
                                              entry.source(),
                                              entry.move()}));
  }
  for (const pb::LogRecord::Receipt& receipt : record.receipts())
    on_receipt({receipt.request_id(), receipt.first_op(), receipt.results()});
  return LogRecord{record.after_seq(), {record.end_term(), record.end_seq()}};
}

}  // namespace ordex

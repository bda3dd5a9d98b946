#include "migration/file_import.h"

#include "base/json_read.h"
#include "migration/input_file.h"
#include "migration/json_records.h"

namespace ordex {
namespace {

constexpr size_t kBatchBytes = size_t{4} << 20;
constexpr size_t kBatchLines = 10'000;

}  // namespace

absl::Status FileImport::Import(const std::string& path) {
  const absl::Status read = ReadAll(path);
  SendBatch();
  if (server_failure_.ok()) server_failure_ = AwaitAnswer();
  return server_failure_.ok() ? read : Reclassify(server_failure_, Fault::kUnavailable);
}

absl::Status FileImport::ReadAll(const std::string& path) {
  ASSIGN_OR_RETURN(const std::unique_ptr<InputFile> file, InputFile::Open(path));
  JsonRecords records([&](size_t line, const absl::StatusOr<std::string_view>& record) {
    if (!record.ok()) return Reject(line, MessageOf(record.status()));
    batch_.append(*record).append("\n");
    batch_lines_.push_back(line);
    if (batch_.size() < kBatchBytes && batch_lines_.size() < kBatchLines) return;
    SendBatch();
    hooks_.on_progress(file->share_read());
  });
  while (server_failure_.ok()) {
    ASSIGN_OR_RETURN(const std::string_view bytes, file->Read());
    if (bytes.empty()) return records.Finish();
    RETURN_IF_ERROR(records.Feed(bytes));
  }
  return absl::OkStatus();
}

void FileImport::Reject(size_t line, std::string_view cause) {
  ++rejected_count_;
  hooks_.on_reject(line, cause);
}

void FileImport::SendBatch() {
  if (server_failure_.ok()) server_failure_ = AwaitAnswer();
  if (batch_.empty() || !server_failure_.ok()) return;
  sent_lines_ = std::exchange(batch_lines_, {});
  answer_ = hooks_.send(std::exchange(batch_, {}));
}

absl::Status FileImport::AwaitAnswer() {
  if (!answer_) return absl::OkStatus();
  const absl::StatusOr<std::string> body = answer_->Get();
  answer_.reset();
  if (!body.ok())
    return Error(Fault::kUnavailable, "stopped at line {}: {}", sent_lines_[0],
                 MessageOf(body.status()));
  JsonDocument json;
  ASSIGN_OR_RETURN(const Json* reply, json.ParseObject(*body));
  const auto sent = static_cast<int64_t>(sent_lines_.size());
  ASSIGN_OR_RETURN(const int64_t accepted, ReadInteger((*reply)["accepted"], 0, 0, sent));
  if (accepted + (*reply)["rejected"].size != sent) {
    return Error(Fault::kUnavailable,
                 "stopped at line {}: the server did not account for every order", sent_lines_[0]);
  }
  stored_count_ += accepted;
  for (const Json& rejected : (*reply)["rejected"]) {
    ASSIGN_OR_RETURN(const int64_t line, ReadInteger(rejected["line"], 1, 1, sent));
    Reject(sent_lines_[line - 1], rejected["error"].text);
  }
  return absl::OkStatus();
}

}  // namespace ordex

#include "migration/line_sender.h"

#include "base/json_read.h"

namespace ordex {

absl::Status LineSender::Add(std::string_view line, uint64_t tag) {
  constexpr size_t kBatchBytes = size_t{4} << 20;
  constexpr size_t kBatchLines = 10'000;
  batch_.append(line).append("\n");
  batch_tags_.push_back(tag);
  return batch_.size() < kBatchBytes && batch_tags_.size() < kBatchLines ? absl::OkStatus()
                                                                         : SendBatch();
}

absl::Status LineSender::Finish() {
  RETURN_IF_ERROR(SendBatch());
  return AwaitAnswer();
}

absl::Status LineSender::SendBatch() {
  RETURN_IF_ERROR(AwaitAnswer());
  if (batch_.empty()) return absl::OkStatus();
  sent_tags_ = std::exchange(batch_tags_, {});
  answer_ = std::async(std::launch::async, [this, lines = std::exchange(batch_, {})] {
    return server_.Insist("POST", target_, lines);
  });
  return absl::OkStatus();
}

absl::Status LineSender::AwaitAnswer() {
  if (!answer_.valid()) return absl::OkStatus();
  const absl::StatusOr<std::string> body = answer_.get();
  if (!body.ok()) return Reclassify(body.status(), Fault::kUnavailable);
  JsonDocument json(kReplyLimits);
  ASSIGN_OR_RETURN(const Json* reply, json.ParseObject(*body));
  const auto sent = static_cast<int64_t>(sent_tags_.size());
  ASSIGN_OR_RETURN(const int64_t accepted, ReadInteger((*reply)["accepted"], 0, 0, sent));
  if (accepted + (*reply)["rejected"].size != sent)
    return Error(Fault::kUnavailable, "the server did not account for every line");
  accepted_count_ += accepted;
  for (const Json& rejected : (*reply)["rejected"]) {
    ASSIGN_OR_RETURN(const int64_t line, ReadInteger(rejected["line"], 1, 1, sent));
    ASSIGN_OR_RETURN(const int64_t status, ReadInteger(rejected["status"], 400, 400, 599));
    on_refusal_(sent_tags_[line - 1], static_cast<int>(status), rejected["error"].text);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> ImportTarget(JsonClient& server, const std::string& index,
                                         std::string_view mode) {
  std::string target = fmt::format("/v1/import?index={}&mode={}", PercentEncode(index), mode);
  if (mode != "load") return target;
  ASSIGN_OR_RETURN(const std::string body, server.Insist("POST", "/v1/import/start"));
  JsonDocument json;
  ASSIGN_OR_RETURN(const Json* reply, json.ParseObject(body));
  return target.append("&start=").append(PercentEncode((*reply)["start"].text));
}

}  // namespace ordex

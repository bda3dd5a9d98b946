#include "migration/kafka/dead_letters.h"

#include <absl/strings/escaping.h>

#include <filesystem>

#include "base/files.h"
#include "base/json_writer.h"
#include "base/text.h"

namespace ordex {

void DeadLetters::Add(const KafkaMessage& message, std::string_view cause) {
  JsonWriter out(waiting_.emplace_back());
  out.BeginObject().Key("topic").String(message.topic).Key("partition").Integer(message.partition);
  out.Key("offset").Integer(message.offset).Key("cause").String(Printable(cause));
  if (IsUtf8(message.value)) {
    out.Key("message").String(message.value);
  } else {
    out.Key("message_base64").String(absl::Base64Escape(ToAbsl(message.value)));
  }
  out.EndObject();
}

void DeadLetters::AddOrder(std::string_view order, std::string_view cause) {
  JsonWriter(waiting_.emplace_back())
      .BeginObject()
      .Key("cause")
      .String(Printable(cause))
      .Key("order")
      .String(order)
      .EndObject();
}

absl::Status DeadLetters::Sync() {
  if (waiting_.empty()) return absl::OkStatus();
  if (topic_ != nullptr) {
    RETURN_IF_ERROR(topic_->Write(waiting_));
  } else {
    ASSIGN_OR_RETURN(File file, File::OpenToAppend(path_));
    for (const std::string& letter : waiting_) RETURN_IF_ERROR(file.Append(letter + '\n'));
    RETURN_IF_ERROR(file.Sync());
    RETURN_IF_ERROR(SyncFolder(std::filesystem::path(path_).remove_filename() / "."));
  }
  count_ += std::exchange(waiting_, {}).size();
  return absl::OkStatus();
}

}  // namespace ordex

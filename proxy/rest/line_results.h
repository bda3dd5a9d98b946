#pragma once

#include <map>
#include <string>

#include "proxy/errors.h"

namespace ordex {

// How the lines of a JSON Lines body went.
class LineResults {
 public:
  void Add(size_t line, const absl::Status& status) {
    accepted_ += status.ok() ? 1 : 0;
    if (!status.ok()) rejected_.emplace(line, status);
  }

  // Fails with a cause that may pass. A sender takes a rejected line for a bad one, and sending all
  // of them again does no harm.
  [[nodiscard]] absl::Status AddWritten(size_t line, const absl::Status& status) {
    if (!status.ok() && IsPassing(status)) return status;
    Add(line, status);
    return absl::OkStatus();
  }

  [[nodiscard]] std::string ToJson() const {
    std::string body;
    JsonWriter out(body);
    out.BeginObject().Key("accepted").Integer(accepted_).Key("rejected").BeginArray();
    for (const auto& [line, status] : rejected_) {
      out.BeginObject().Key("line").Integer(static_cast<int64_t>(line));
      out.Key("status").Integer(HttpStatusOf(status)).Key("error").String(MessageOf(status));
      if (const std::string field = FieldOf(status); !field.empty()) out.Key("field").String(field);
      out.EndObject();
    }
    out.EndArray().EndObject();
    return body;
  }

 private:
  int64_t accepted_ = 0;
  std::map<size_t, absl::Status> rejected_;
};

}  // namespace ordex

#include "proxy/audit_log.h"

#include "base/files.h"
#include "base/json_writer.h"
#include "base/text.h"
#include "base/timestamp.h"
#include "proxy/monitor/query_shape.h"

namespace ordex {

void Audit(const std::string& path, const std::string& client, RequestId id,
           std::string_view pattern, const HttpRequest& request, int status) {
  constexpr size_t kMaxBodyBytes = 4096;
  std::string line;
  JsonWriter out(line);
  out.BeginObject().Key("at").String(FormatTimestamp(NowMillis())).Key("client").String(client);
  out.Key("method").String(request.method).Key("target").String(Printable(request.target));
  // A patch may name personal values, and a backup's settings have the digests of keys.
  const bool is_private = pattern == "/v1/admin/patch" || pattern.starts_with("/v1/admin/restores");
  const std::string body = is_private ? ShapeOfBody(request.body) : request.body;
  out.Key("body").String(Printable(std::string_view(body).substr(0, kMaxBodyBytes)));
  out.Key("request_id").String(FormatRequestId(id));
  out.Key("status").Integer(status).EndObject();
  absl::StatusOr<File> file = File::OpenToAppend(path);
  absl::Status written = file.ok() ? file->Append(line + '\n') : file.status();
  if (written.ok()) written = file->Sync();
  if (!written.ok()) Log(Severity::kError, "{}; the audit log lacks {}", MessageOf(written), line);
}

}  // namespace ordex

#include "proxy/errors.h"

#include "base/http_reader.h"
#include "proxy/route.h"

namespace ordex {
namespace {

struct Shape {
  int status;
  std::string_view elastic_type;
};

Shape ShapeOf(Fault fault) {
  switch (fault) {
    case Fault::kBadArgument: return {400, "illegal_argument_exception"};
    case Fault::kBadSyntax: return {400, "parsing_exception"};
    case Fault::kBadDocument: return {400, "mapper_parsing_exception"};
    case Fault::kBadIndexName: return {400, "invalid_index_name_exception"};
    case Fault::kIndexExists: return {400, "resource_already_exists_exception"};
    case Fault::kTooManyBuckets: return {400, "too_many_buckets_exception"};
    case Fault::kUnauthenticated: return {401, "security_exception"};
    case Fault::kForbidden: return {403, "security_exception"};
    case Fault::kNotFound: return {404, "resource_not_found_exception"};
    case Fault::kNoIndex: return {404, "index_not_found_exception"};
    case Fault::kNoDocument: return {404, "document_missing_exception"};
    case Fault::kBadMethod: return {405, "illegal_argument_exception"};
    case Fault::kConflict: return {409, "version_conflict_engine_exception"};
    case Fault::kPreconditionFailed: return {412, "version_conflict_engine_exception"};
    case Fault::kTooLarge: return {413, "content_too_long_exception"};
    case Fault::kOverloaded: return {429, "rejected_execution_exception"};
    case Fault::kUnavailable:
    case Fault::kNotReady:
    case Fault::kStaleMap: return {503, "unavailable_shards_exception"};
    // Not 502 to 504, which the official clients repeat by themselves, even for writes.
    case Fault::kUnknownOutcome: return {500, "unknown_outcome_exception"};
    case Fault::kDamaged: return {500, "corrupt_index_exception"};
    case Fault::kStrictMapping: return {400, "strict_dynamic_mapping_exception"};
    case Fault::kNoContext: return {404, "search_context_missing_exception"};
    case Fault::kNoAlias: return {404, "aliases_not_found_exception"};
    case Fault::kTimedOut: return {504, "timeout_exception"};
    case Fault::kNoSpace: return {507, "cluster_block_exception"};
    case Fault::kInternal: break;
  }
  return {500, "exception"};
}

HttpResponse WithAdvice(HttpResponse response) {
  if (response.status == 401)
    response.headers.emplace_back("WWW-Authenticate",
                                  R"(Bearer realm="ordex", Basic realm="ordex")");
  if (response.status == 429 || response.status == 503)
    response.headers.emplace_back("Retry-After", "1");
  return response;
}

}  // namespace

int HttpStatusOf(const absl::Status& error) { return ShapeOf(FaultOf(error)).status; }

void WriteProblem(const absl::Status& error, JsonWriter& out) {
  const int status = HttpStatusOf(error);
  out.BeginObject().Key("type").String("about:blank").Key("title").String(ReasonPhrase(status));
  out.Key("status").Integer(status).Key("detail").String(MessageOf(error));
  if (const std::string field = FieldOf(error); !field.empty()) out.Key("field").String(field);
  out.EndObject();
}

HttpResponse ProblemResponse(const absl::Status& error) {
  HttpResponse response;
  response.status = HttpStatusOf(error);
  response.headers.emplace_back("Content-Type", "application/problem+json");
  JsonWriter out(response.body);
  WriteProblem(error, out);
  return WithAdvice(std::move(response));
}

void WriteElasticCause(const absl::Status& error, JsonWriter& out) {
  out.Key("type")
      .String(ShapeOf(FaultOf(error)).elastic_type)
      .Key("reason")
      .String(MessageOf(error));
}

HttpResponse ElasticErrorResponse(const absl::Status& error) {
  std::string body;
  JsonWriter out(body);
  out.BeginObject().Key("error").BeginObject().Key("root_cause").BeginArray().BeginObject();
  WriteElasticCause(error, out);
  out.EndObject().EndArray();
  WriteElasticCause(error, out);
  out.EndObject().Key("status").Integer(HttpStatusOf(error)).EndObject();
  return WithAdvice(JsonResponse(std::move(body), HttpStatusOf(error)));
}

}  // namespace ordex

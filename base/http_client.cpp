#include "base/http_client.h"

#include "base/http_reader.h"

namespace ordex {
namespace {

using namespace std::chrono_literals;

constexpr size_t kMaxResponseBytes = size_t{1} << 30;
constexpr auto kConnectTimeout = 10s;
// Short, so that the server is not closing the connection just as a request goes out on it.
constexpr auto kReuseWindow = 20s;

}  // namespace

HttpClient::HttpClient(EventLoop& loop, Address address, TlsContext tls)
    : loop_(loop), address_(std::move(address)), tls_(std::move(tls)) {}

HttpClient::~HttpClient() {
  loop_.Post([socket = std::move(socket_)]() mutable { socket.reset(); });
}

Future<absl::StatusOr<HttpResponse>> HttpClient::Send(HttpRequest request,
                                                      std::chrono::milliseconds patience,
                                                      BodyTest is_enough) {
  co_await ResumeOn(loop_);
  if (socket_ == nullptr || std::chrono::steady_clock::now() > reusable_until_) {
    const auto timeout = std::min<std::chrono::milliseconds>(patience, kConnectTimeout);
    CO_ASSIGN_OR_RETURN(socket_, co_await Socket::Connect(loop_, address_, tls_, timeout));
    reader_ = std::make_unique<HttpReader>(*socket_);
  }
  absl::StatusOr<HttpResponse> response = co_await Exchange(request, patience, is_enough);
  if (response.ok() && reader_->is_done() && reader_->keep_alive()) {
    reusable_until_ = std::chrono::steady_clock::now() + kReuseWindow;
    socket_->CloseAfter(2 * kReuseWindow);
  } else {
    socket_.reset();
  }
  if (response.ok()) co_return response;
  co_return Error(Fault::kUnknownOutcome, "no answer from {}: {}", address_.ToString(),
                  MessageOf(response.status()));
}

Future<absl::StatusOr<HttpResponse>> HttpClient::Exchange(const HttpRequest& request,
                                                          std::chrono::milliseconds patience,
                                                          BodyTest is_enough) {
  std::string head = fmt::format("{} {} HTTP/1.1\r\nHost: {}\r\n", request.method, request.target,
                                 address_.ToString());
  request.AppendHeaders(head);
  socket_->CloseAfter(patience);
  CO_RETURN_IF_ERROR(co_await socket_->Write(head, request.body));
  HttpResponse response;
  CO_RETURN_IF_ERROR(co_await reader_->ReadHead(response, request.method != "HEAD"));
  CO_RETURN_IF_ERROR(co_await reader_->ReadBody(kMaxResponseBytes, patience, is_enough));
  co_return response;
}

}  // namespace ordex

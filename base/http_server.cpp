#include "base/http_server.h"

#include <atomic>
#include <vector>

#include "base/http_reader.h"

#include "base/text.h"

namespace ordex {
namespace {

using namespace std::chrono_literals;

// Longer than the minute after which common load balancers and clients drop idle connections.
constexpr auto kIdleTimeout = 5min;
constexpr auto kTransferTimeout = 60s;
constexpr auto kAnswerTimeout = 24h;
constexpr size_t kMaxHeldMebibytes = 1024;
constexpr size_t kFreeBytes = size_t{1} << 20;  // So that a flood of large ones stops no small one.

class HttpSession final : public Session, public HttpExchange {
 public:
  HttpSession(std::shared_ptr<Socket> socket, const HttpHandler& handler,
              std::atomic<size_t>& all_held)
      : socket_(std::move(socket)), handler_(handler), reader_(*socket_), all_held_(all_held) {
    reader_.WatchBodies(std::bind_front(&HttpSession::Hold, this));
  }

  HttpRequest& request() override { return request_; }

  Future<absl::Status> ReadBody(size_t max_bytes) override {
    if (!reader_.is_done() && EqualsIgnoringCase(request_.Header("Expect"), "100-continue")) {
      CO_RETURN_IF_ERROR(co_await socket_->Write("HTTP/1.1 100 Continue\r\n\r\n"));
    }
    const absl::Status status = co_await reader_.ReadBody(max_bytes, kTransferTimeout);
    socket_->CloseAfter(kAnswerTimeout);
    co_return status;
  }

  absl::Status Hold(size_t bytes) override {
    if (bytes <= kFreeBytes) bytes = 0;
    if (bytes == held_) return absl::OkStatus();
    const size_t before = std::exchange(held_, bytes);
    const size_t total = all_held_ += bytes - before;
    if (total <= kMaxHeldMebibytes << 20 || bytes < before) return absl::OkStatus();
    all_held_ -= std::exchange(held_, 0);
    return Error(Fault::kOverloaded, "large requests and replies already take the {} MiB allowed",
                 kMaxHeldMebibytes);
  }

  [[nodiscard]] bool HasClientGone() const override { return socket_->HasPeerGone(); }
  [[nodiscard]] std::string ClientAddress() const override { return socket_->PeerAddress(); }

  Future<Done> Serve() override {
    while (!stopping_) {
      request_.headers.clear();
      request_.method.clear();
      socket_->CloseAfter(kIdleTimeout);
      idle_ = true;
      const absl::Status head = co_await reader_.ReadHead(request_);
      idle_ = false;
      if (!head.ok() && FaultOf(head) == Fault::kUnavailable) break;

      socket_->CloseAfter(kAnswerTimeout);
      HttpResponse response;
      if (head.ok()) {
        response = co_await handler_.answer(*this);
      } else {
        response = handler_.refuse(head);
      }
      const bool consumed = head.ok() && reader_.is_done();
      const bool stays_open = consumed && reader_.keep_alive() && !stopping_ &&
                              (response.stream == nullptr || reader_.takes_chunks());
      const absl::Status sent = co_await Send(response, stays_open);
      std::string().swap(request_.body);
      Hold(0).IgnoreError();
      if (sent.ok() && !consumed) co_await DiscardInput();
      if (!sent.ok() || !stays_open) break;
    }
    co_return Done{};
  }

  void FinishUp() override {
    stopping_ = true;
    if (idle_ && !reader_.has_input()) socket_->Close();
  }

 private:
  Future<absl::Status> Send(const HttpResponse& response, bool stays_open) {
    head_.assign("HTTP/1.1 ").append(std::to_string(response.status)).append(" ");
    head_.append(ReasonPhrase(response.status));
    head_.append(stays_open ? "\r\nConnection: keep-alive\r\n" : "\r\nConnection: close\r\n");
    if (response.stream != nullptr) return Stream(response);
    response.AppendHeaders(head_);
    socket_->CloseAfter(kIdleTimeout);
    return socket_->Write(head_, request_.method == "HEAD" ? std::string_view() : response.body);
  }

  // An HTTP/1.0 client gets no chunks, and knows the end by the connection closing.
  Future<absl::Status> Stream(const HttpResponse& response) {
    const bool is_chunked = reader_.takes_chunks();
    if (is_chunked) head_.append("Transfer-Encoding: chunked\r\n");
    response.AppendHeaders(head_, false);
    for (std::string piece = response.body; request_.method != "HEAD";) {
      if (is_chunked && !piece.empty()) {
        head_ += fmt::format("{:x}\r\n", piece.size());
        piece += "\r\n";
      }
      socket_->CloseAfter(kIdleTimeout);
      CO_RETURN_IF_ERROR(co_await socket_->Write(head_, piece));
      socket_->CloseAfter(kAnswerTimeout);
      auto next = response.stream->Next();
      CO_ASSIGN_OR_RETURN(piece, co_await next);
      head_ = is_chunked && piece.empty() ? "0\r\n\r\n" : "";
      if (piece.empty()) break;
    }
    socket_->CloseAfter(kIdleTimeout);
    co_return co_await socket_->Write(head_);
  }

  // Closing with unread input resets the connection, and the client would lose the answer.
  Future<Done> DiscardInput() {
    socket_->FinishWriting();
    socket_->CloseAfter(5s);
    std::vector<char> sink(size_t{64} << 10);
    while (true) {
      const absl::StatusOr<size_t> size = co_await socket_->Read(sink);
      if (!size.ok()) co_return Done{};
    }
  }

  std::shared_ptr<Socket> socket_;
  const HttpHandler& handler_;
  HttpReader reader_;
  std::atomic<size_t>& all_held_;  // Of the whole server.
  size_t held_ = 0;
  HttpRequest request_;
  std::string head_;
  bool idle_ = true;
  bool stopping_ = false;
};

}  // namespace

absl::StatusOr<std::unique_ptr<TcpServer>> StartHttpServer(const Address& address, TlsContext tls,
                                                           HttpHandler handler) {
  return TcpServer::Start(
      address, std::move(tls),
      [handler = std::move(handler),
       held = std::make_shared<std::atomic<size_t>>()](std::shared_ptr<Socket> socket) {
        return std::make_unique<HttpSession>(std::move(socket), handler, *held);
      });
}

}  // namespace ordex

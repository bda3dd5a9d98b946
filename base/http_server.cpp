#include "base/http_server.h"

#include <array>
#include <atomic>
#include <set>
#include <thread>
#include <vector>

#include "base/http_reader.h"
#include "base/log.h"
#include "base/network.h"
#include "base/text.h"

namespace ordex {
namespace {

using namespace std::chrono_literals;

constexpr size_t kMaxConnections = 10'000;
// Longer than the minute after which common load balancers and clients drop idle connections.
constexpr auto kIdleTimeout = 5min;
constexpr auto kTransferTimeout = 60s;
constexpr auto kAnswerTimeout = 24h;
constexpr auto kShutdownGrace = 20s;

class Connection final : public HttpExchange {
 public:
  explicit Connection(std::unique_ptr<Socket> socket)
      : socket_(std::move(socket)), reader_(*socket_) {}

  HttpRequest& request() override { return request_; }

  Future<absl::Status> ReadBody(size_t max_bytes) override {
    if (!reader_.is_done() && EqualsIgnoringCase(request_.Header("Expect"), "100-continue")) {
      CO_RETURN_IF_ERROR(co_await socket_->Write("HTTP/1.1 100 Continue\r\n\r\n"));
    }
    const absl::Status status = co_await reader_.ReadBody(max_bytes, kTransferTimeout);
    socket_->CloseAfter(kAnswerTimeout);
    co_return status;
  }

  Future<Done> Serve(const HttpHandler& handler) {
    while (!stopping_) {
      request_.headers.clear();
      request_.method.clear();
      std::string().swap(request_.body);
      socket_->CloseAfter(kIdleTimeout);
      idle_ = true;
      const absl::Status head = co_await reader_.ReadHead(request_);
      idle_ = false;
      if (!head.ok() && FaultOf(head) == Fault::kUnavailable) break;

      socket_->CloseAfter(kAnswerTimeout);
      HttpResponse response;
      if (head.ok()) {
        response = co_await handler.answer(*this);
      } else {
        response = handler.refuse(head);
      }
      const bool consumed = head.ok() && reader_.is_done();
      const bool stays_open = consumed && reader_.keep_alive() && !stopping_;
      const absl::Status sent = co_await Send(response, stays_open);
      if (sent.ok() && !consumed) co_await DiscardInput();
      if (!sent.ok() || !stays_open) break;
    }
    co_return Done{};
  }

  void FinishUp() {
    stopping_ = true;
    if (idle_ && !reader_.has_input()) socket_->Close();
  }

  void Abort() { socket_->Close(); }

 private:
  Future<absl::Status> Send(const HttpResponse& response, bool stays_open) {
    head_.assign("HTTP/1.1 ").append(std::to_string(response.status)).append(" ");
    head_.append(ReasonPhrase(response.status));
    head_.append(stays_open ? "\r\nConnection: keep-alive\r\n" : "\r\nConnection: close\r\n");
    response.AppendHeaders(head_);
    socket_->CloseAfter(kIdleTimeout);
    return socket_->Write(head_, request_.method == "HEAD" ? std::string_view() : response.body);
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

  std::unique_ptr<Socket> socket_;
  HttpReader reader_;
  HttpRequest request_;
  std::string head_;
  bool idle_ = true;
  bool stopping_ = false;
};

// An event loop and its connections, which only that loop touches.
struct Lane {
  std::set<Connection*> connections;
  EventLoop loop{"ordex-http"};
};

}  // namespace

struct HttpServer::State {
  HttpHandler handler;
  std::atomic<size_t> connection_count = 0;
  std::atomic<bool> stopping = false;
  std::vector<std::unique_ptr<Lane>> lanes;
  std::unique_ptr<Listener> listener;
  std::optional<Future<Done>> accepting;

  Future<Done> Serve(Lane& lane, std::unique_ptr<Socket> socket) {
    co_await ResumeOn(lane.loop);
    {
      Connection connection(std::move(socket));
      lane.connections.insert(&connection);
      co_await connection.Serve(handler);
      lane.connections.erase(&connection);
    }
    --connection_count;
    co_return Done{};
  }

  Future<Done> AcceptAll() {
    EventLoop& loop = lanes[0]->loop;
    co_await ResumeOn(loop);
    for (size_t turn = 0; !stopping; ++turn) {
      if (connection_count >= kMaxConnections) {  // Newcomers wait in the kernel's backlog.
        co_await loop.Sleep(10ms);
        continue;
      }
      Lane& lane = *lanes[turn % lanes.size()];
      auto socket = co_await listener->Accept(lane.loop);
      if (socket.ok()) {
        ++connection_count;
        Serve(lane, *std::move(socket)).Detach();
      } else if (!stopping) {
        Log(Severity::kWarning, "cannot accept a connection: {}", MessageOf(socket.status()));
        co_await loop.Sleep(200ms);
      }
    }
    co_return Done{};
  }

  void ForEachConnection(void (Connection::*action)()) {
    for (const auto& lane : lanes) {
      lane->loop.Post([&connections = lane->connections, action] {
        for (Connection* connection : connections) (connection->*action)();
      });
    }
  }
};

HttpServer::HttpServer(std::unique_ptr<State> state) : state_(std::move(state)) {}

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::Start(const Address& address,
                                                              HttpHandler handler) {
  auto state = std::make_unique<State>();
  state->handler = std::move(handler);
  for (unsigned i = 0; i < CoreCount(); ++i) state->lanes.push_back(std::make_unique<Lane>());
  ASSIGN_OR_RETURN(state->listener, Listener::Open(state->lanes[0]->loop, address));
  state->accepting = state->AcceptAll();
  return std::unique_ptr<HttpServer>(new HttpServer(std::move(state)));
}

HttpServer::~HttpServer() {
  state_->stopping = true;
  Promise<Done> closed;
  state_->lanes[0]->loop.Post([this, closed]() mutable {
    state_->listener->Close();
    closed.Set({});
  });
  closed.future().Get();
  state_->accepting->Get();
  state_->ForEachConnection(&Connection::FinishUp);
  const auto deadline = std::chrono::steady_clock::now() + kShutdownGrace;
  while (state_->connection_count > 0) {
    if (std::chrono::steady_clock::now() > deadline) state_->ForEachConnection(&Connection::Abort);
    std::this_thread::sleep_for(1ms);
  }
}

const Address& HttpServer::address() const { return state_->listener->address(); }

}  // namespace ordex

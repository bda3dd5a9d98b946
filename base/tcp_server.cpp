#include "base/tcp_server.h"

#include <atomic>
#include <map>
#include <thread>
#include <vector>

#include "base/log.h"

namespace ordex {
namespace {

using namespace std::chrono_literals;

constexpr size_t kMaxConnections = 10'000;
constexpr auto kShutdownGrace = 20s;

// An event loop and its connections, which only that loop touches.
struct Lane {
  std::map<Socket*, Session*> connections;  // The session is null during the TLS handshake.
  EventLoop loop{"ordex-socket"};
};

}  // namespace

struct TcpServer::State {
  TlsContext tls;
  SessionMaker make_session;
  std::atomic<size_t> connection_count = 0;
  std::atomic<bool> stopping = false;
  std::vector<std::unique_ptr<Lane>> lanes;
  std::unique_ptr<Listener> listener;
  std::optional<Future<Done>> accepting;

  Future<Done> Serve(Lane& lane, std::shared_ptr<Socket> socket) {
    co_await ResumeOn(lane.loop);
    lane.connections[socket.get()] = nullptr;
    absl::Status secured;
    if (tls != nullptr) secured = co_await socket->StartTls(tls, "");
    if (secured.ok()) {
      const std::unique_ptr<Session> session = make_session(socket);
      lane.connections[socket.get()] = session.get();
      co_await session->Serve();
    }
    lane.connections.erase(socket.get());
    socket->Close();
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

  void EndConnections(bool at_once) {
    for (const auto& lane : lanes) {
      lane->loop.Post([&connections = lane->connections, at_once] {
        for (const auto& [socket, session] : connections) {
          if (at_once || session == nullptr) {
            socket->Close();
          } else {
            session->FinishUp();
          }
        }
      });
    }
  }
};

TcpServer::TcpServer(std::unique_ptr<State> state) : state_(std::move(state)) {}

absl::StatusOr<std::unique_ptr<TcpServer>> TcpServer::Start(const Address& address, TlsContext tls,
                                                            SessionMaker make_session) {
  auto state = std::make_unique<State>();
  state->tls = std::move(tls);
  state->make_session = std::move(make_session);
  for (unsigned i = 0; i < CoreCount(); ++i) state->lanes.push_back(std::make_unique<Lane>());
  ASSIGN_OR_RETURN(state->listener, Listener::Open(state->lanes[0]->loop, address));
  state->accepting = state->AcceptAll();
  return std::unique_ptr<TcpServer>(new TcpServer(std::move(state)));
}

TcpServer::~TcpServer() {
  state_->stopping = true;
  Promise<Done> closed;
  state_->lanes[0]->loop.Post([this, closed]() mutable {
    state_->listener->Close();
    closed.Set({});
  });
  closed.future().Get();
  state_->accepting->Get();
  state_->EndConnections(false);
  const auto deadline = std::chrono::steady_clock::now() + kShutdownGrace;
  while (state_->connection_count > 0) {
    if (std::chrono::steady_clock::now() > deadline) state_->EndConnections(true);
    std::this_thread::sleep_for(1ms);
  }
}

const Address& TcpServer::address() const { return state_->listener->address(); }

}  // namespace ordex

#include "cluster/rpc/rpc_server.h"

#include <map>

#include "base/log.h"
#include "cluster/rpc/wire_values.h"

namespace ordex {
namespace {

using namespace std::chrono_literals;

constexpr size_t kMaxCallsInFlight = 10'000;
constexpr size_t kMaxBytesInFlight = size_t{1} << 30;
constexpr auto kHandshakeTimeout = 10s;
constexpr auto kSilenceTimeout = 2min;  // Clients ping more often than this.

class RpcSession final : public Session {
 public:
  RpcSession(std::shared_ptr<Socket> socket, const PeerIdentity& identity,
             const RpcHandler& handler)
      : stream_(std::make_shared<FrameStream>(std::move(socket))),
        identity_(identity),
        handler_(handler) {}

  Future<Done> Serve() override {
    stream_->socket().CloseAfter(kHandshakeTimeout);
    absl::Status status = co_await stream_->AnswerGreeting(identity_);
    if (!status.ok() && FaultOf(status) == Fault::kUnauthenticated)
      Log(Severity::kWarning, "{}", MessageOf(status));
    while (status.ok()) {
      stream_->socket().CloseAfter(kSilenceTimeout);
      absl::StatusOr<Frame> frame = co_await stream_->Read();
      status = frame.status();
      if (frame.ok()) Take(*std::move(frame));
    }
    for (const auto& [id, abandoned] : calls_) *abandoned = true;
    // Polled, so that no call is still on the stack when this session is destroyed.
    while (!calls_.empty()) co_await static_cast<EventLoop*>(Executor::Current())->Sleep(5ms);
    co_return Done{};
  }

  void FinishUp() override {
    finishing_ = true;
    if (calls_.empty()) stream_->socket().Close();
  }

 private:
  void Take(Frame frame) {
    if (frame.kind == Frame::Kind::kPing) return stream_->Send({Frame::Kind::kPong});
    if (const auto known = calls_.find(frame.id); known != calls_.end()) {
      if (frame.kind == Frame::Kind::kCancel) *known->second = true;
    } else if (frame.kind != Frame::Kind::kRequest) {
      return;
    } else if (finishing_) {
      Answer(frame.id, Error(Fault::kNotReady, "the node is stopping"));
    } else if (calls_.size() >= kMaxCallsInFlight ||
               call_bytes_ + stream_->unsent_bytes() >= kMaxBytesInFlight) {
      Answer(frame.id, Error(Fault::kOverloaded, "the node has too many requests in flight"));
    } else {
      Run(frame).Detach();
    }
  }

  Future<Done> Run(Frame& frame) {
    const uint64_t id = frame.id;
    const RpcCall call{frame.method, std::move(frame.payload),
                       calls_[id] = std::make_shared<std::atomic<bool>>()};
    call_bytes_ += call.payload.size();
    absl::StatusOr<std::string> reply = co_await handler_(call);
    call_bytes_ -= call.payload.size();
    Answer(id, std::move(reply));
    calls_.erase(id);
    if (finishing_) FinishUp();
    co_return Done{};
  }

  void Answer(uint64_t id, absl::StatusOr<std::string> reply) {
    if (reply.ok() && reply->size() > kMaxFrameBytes)
      reply = BadArgument("the answer is larger than {} bytes", kMaxFrameBytes);
    if (reply.ok())
      return stream_->Send({Frame::Kind::kReply, Method::kNone, id, *std::move(reply)});
    wire::Status error;
    ToWire(reply.status(), error);
    stream_->Send({Frame::Kind::kError, Method::kNone, id, error.SerializeAsString()});
  }

  std::shared_ptr<FrameStream> stream_;
  const PeerIdentity& identity_;
  const RpcHandler& handler_;
  std::map<uint64_t, std::shared_ptr<std::atomic<bool>>> calls_;
  size_t call_bytes_ = 0;
  bool finishing_ = false;
};

}  // namespace

absl::StatusOr<std::unique_ptr<TcpServer>> StartRpcServer(const Address& address,
                                                          PeerIdentity identity,
                                                          RpcHandler handler) {
  const TlsContext tls = identity.tls;
  return TcpServer::Start(address, tls,
                          [identity = std::move(identity),
                           handler = std::move(handler)](std::shared_ptr<Socket> socket) {
                            return std::make_unique<RpcSession>(std::move(socket), identity,
                                                                handler);
                          });
}

}  // namespace ordex

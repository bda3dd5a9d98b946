#include "cluster/rpc/rpc_client.h"

#include <vector>

#include "cluster/map_store.h"
#include "cluster/rpc/wire_values.h"

namespace ordex {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// Silence is counted in ticks, so that a pause of this process is not blamed on its peer.
constexpr auto kTick = 125ms;
constexpr int kTicksBetweenPings = 4;
constexpr int kTicksOfSilence = 20;
constexpr int kTicksOfIdleness = 240;
constexpr auto kConnectTimeout = 2s;
constexpr size_t kMaxUnsentBytes = size_t{1} << 30;

}  // namespace

class RpcClient::Connection : public std::enable_shared_from_this<Connection> {
 public:
  struct Pending {
    Frame request;
    Clock::time_point deadline;
    std::function<bool()> gives_up;
    Promise<absl::StatusOr<std::string>> promise;
  };

  Connection(EventLoop& loop, std::string node) : loop_(loop), node_(std::move(node)) {}

  [[nodiscard]] bool is_over() const { return is_over_; }

  void Add(Pending call) {
    if (is_open_ && stream_->unsent_bytes() > kMaxUnsentBytes) {
      return call.promise.Set(
          Error(Fault::kOverloaded, "too much is waiting to be sent to {}", node_));
    }
    const uint64_t id = call.request.id = next_id_++;
    Pending& added = calls_[id] = std::move(call);
    if (is_open_) stream_->Send(std::exchange(added.request, {}));
  }

  Future<Done> Run(const PeerIdentity& identity) {
    const std::shared_ptr<Connection> keep_alive = shared_from_this();
    Watch().Detach();
    absl::Status status = co_await Open(identity);
    is_open_ = status.ok();
    for (auto& [id, call] : calls_) {
      if (is_open_) stream_->Send(std::exchange(call.request, {}));
    }
    while (status.ok() && !is_over_) {
      absl::StatusOr<Frame> frame = co_await stream_->Read();
      status = frame.status();
      if (frame.ok()) Take(*std::move(frame));
    }
    Close(MessageOf(status));
    co_return Done{};
  }

  void Close(std::string_view cause) {
    is_over_ = true;
    if (stream_ != nullptr) stream_->socket().Close();
    for (auto& [id, call] : std::exchange(calls_, {})) call.promise.Set(NoAnswer(cause));
  }

 private:
  Future<absl::Status> Open(const PeerIdentity& identity) {
    CO_ASSIGN_OR_RETURN(const Address address, ParseAddress(node_));
    CO_ASSIGN_OR_RETURN(auto socket,
                        co_await Socket::Connect(loop_, address, identity.tls, kConnectTimeout));
    stream_ = std::make_shared<FrameStream>(std::move(socket));
    CO_RETURN_IF_ERROR(co_await stream_->Greet(identity));
    stream_->socket().CloseAfter(24h * 365);
    co_return absl::OkStatus();
  }

  [[nodiscard]] absl::Status NoAnswer(std::string_view cause) const {
    return Error(is_open_ ? Fault::kUnknownOutcome : Fault::kNotReady,
                 "no answer from the node {}: {}", node_, cause);
  }

  void Take(Frame frame) {
    auto call = calls_.extract(frame.id);
    if (call.empty()) return;
    if (frame.kind == Frame::Kind::kReply)
      return call.mapped().promise.Set(std::move(frame.payload));
    const absl::StatusOr<wire::Status> error = ParseWire<wire::Status>(frame.payload);
    call.mapped().promise.Set(error.ok() ? FromWire(*error) : error.status());
  }

  Future<Done> Watch() {
    const std::shared_ptr<Connection> keep_alive = shared_from_this();
    int silent_ticks = 0;
    int idle_ticks = 0;
    while (!is_over_) {
      co_await loop_.Sleep(kTick);
      const bool has_spoken = stream_ != nullptr && stream_->TakeActivity();
      silent_ticks = has_spoken || (calls_.empty() && !has_given_up_) ? 0 : silent_ticks + 1;
      has_given_up_ &= !has_spoken;
      idle_ticks = has_spoken ? 0 : idle_ticks + 1;
      if (silent_ticks >= kTicksOfSilence || idle_ticks >= kTicksOfIdleness)
        Close("it has gone silent");
      if (is_open_ && silent_ticks % kTicksBetweenPings == kTicksBetweenPings - 1)
        stream_->Send({Frame::Kind::kPing});
      GiveUpOverdueCalls();
    }
    co_return Done{};
  }

  void GiveUpOverdueCalls() {
    const Clock::time_point now = Clock::now();
    for (auto at = calls_.begin(); at != calls_.end();) {
      const auto entry = at++;
      if (now < entry->second.deadline && !(entry->second.gives_up && entry->second.gives_up()))
        continue;
      has_given_up_ = true;
      if (is_open_) stream_->Send({Frame::Kind::kCancel, Method::kNone, entry->first});
      calls_.extract(entry).mapped().promise.Set(NoAnswer("it took too long"));
    }
  }

  EventLoop& loop_;
  std::string node_;
  std::shared_ptr<FrameStream> stream_;
  bool is_open_ = false;  // From then on, every call counts as sent.
  bool is_over_ = false;
  bool has_given_up_ = false;  // On a call, with nothing heard since.
  uint64_t next_id_ = 1;
  std::map<uint64_t, Pending> calls_;
};

RpcClient::~RpcClient() {
  loop_.Post([this] {
    is_closed_ = true;
    for (const auto& [node, connection] : std::exchange(connections_, {}))
      connection->Close("this process is stopping");
  });
}

Future<absl::StatusOr<std::string>> RpcClient::Call(std::string node, Method method,
                                                    std::string payload, Options options) {
  Connection::Pending call{{Frame::Kind::kRequest, method, 0, std::move(payload)},
                           Clock::now() + options.timeout,
                           std::move(options.gives_up)};
  auto answer = call.promise.future();
  loop_.Post([this, node = std::move(node), call = std::move(call)]() mutable {
    if (is_closed_) return call.promise.Set(Error(Fault::kNotReady, "this process is stopping"));
    std::shared_ptr<Connection>& connection = connections_[node];
    if (connection != nullptr && !connection->is_over()) return connection->Add(std::move(call));
    connection = std::make_shared<Connection>(loop_, node);
    connection->Add(std::move(call));
    connection->Run(identity_).Detach();
  });
  return answer;
}

Future<Done> RpcClient::ExchangeMaps(std::string node, MapStore& maps) {
  co_await ResumeOn(
      loop_);  // If nobody waits for this, the caller's thread may be gone by its end.
  wire::MapExchange ours;
  // First only the versions, and then the map if ours is the newer.
  for (int round = 0; round < 2; ++round) {
    const std::shared_ptr<const ClusterMap> map = maps.Current();
    ours.set_version(map->version);
    if (round == 1) ours.set_map(EncodeMap(*map));
    auto call = Call(node, Method::kExchangeMap, ours.SerializeAsString(), {.timeout = 1s});
    const absl::StatusOr<wire::MapExchange> theirs = ParseWire<wire::MapExchange>(co_await call);
    if (!theirs.ok() || !AdoptFromWire(*theirs, maps).ok() || theirs->version() >= map->version)
      break;
  }
  co_return Done{};
}

}  // namespace ordex

#include "tests/support/relay.h"

#include <unistd.h>

#include <vector>

namespace ordex {

class Relay::Pipe final : public Session {
 public:
  Pipe(Relay& relay, std::shared_ptr<Socket> client) : relay_(relay), client_(std::move(client)) {}

  Future<Done> Serve() override {
    auto& loop = *static_cast<EventLoop*>(Executor::Current());
    auto connected =
        co_await Socket::Connect(loop, relay_.target_, nullptr, std::chrono::seconds(5));
    if (!connected.ok()) co_return Done{};
    server_ = *std::move(connected);
    server_->CloseAfter(std::chrono::hours(1));
    Future<Done> replies = Pump(*server_, *client_);
    co_await Pump(*client_, *server_);
    co_await replies;
    co_return Done{};
  }

  void FinishUp() override {
    client_->Close();
    if (server_ != nullptr) server_->Close();
  }

 private:
  bool IsCut(std::string_view bytes) {
    const std::lock_guard lock(relay_.mutex_);
    if (greeting_.empty()) greeting_ = bytes;
    if (relay_.is_recording_) relay_.recorded_ += bytes;
    return relay_.cut_ && greeting_.find(*relay_.cut_) != std::string::npos;
  }

  Future<Done> Pump(Socket& from, Socket& to) {
    std::vector<char> buffer(size_t{1} << 16);
    while (true) {
      const absl::StatusOr<size_t> size = co_await from.Read(buffer);
      if (!size.ok()) break;
      const std::string_view bytes(buffer.data(), *size);
      if (IsCut(bytes)) {
        has_lost_bytes_ = true;
        continue;
      }
      if (has_lost_bytes_) break;
      const absl::Status sent = co_await to.Write(bytes);
      if (!sent.ok()) break;
    }
    FinishUp();
    co_return Done{};
  }

  Relay& relay_;
  std::shared_ptr<Socket> client_;
  std::unique_ptr<Socket> server_;
  std::string greeting_;
  bool has_lost_bytes_ = false;
};

Relay::Relay(Address target)
    : target_(std::move(target)),
      server_(*TcpServer::Start(FreeAddress(), nullptr, [this](std::shared_ptr<Socket> socket) {
        return std::make_unique<Pipe>(*this, std::move(socket));
      })) {}

void Relay::Cut(std::string greeting) {
  const std::lock_guard lock(mutex_);
  cut_ = std::move(greeting);
}

void Relay::Heal() {
  const std::lock_guard lock(mutex_);
  cut_.reset();
}

std::string Relay::recorded() const {
  const std::lock_guard lock(mutex_);
  return recorded_;
}

Address FreeAddress() {
  // Tests that run at once have other process ids, and so other blocks of ports.
  static int next = 10'000 + (getpid() % 300 * 64);
  EventLoop loop("test");
  while (true) {
    Address address{"127.0.0.1", static_cast<uint16_t>(next++)};
    if (Listener::Open(loop, address).ok()) return address;
  }
}

}  // namespace ordex

#include "base/network.h"

#include <poll.h>

#include <array>
#include <thread>
#include <utility>  // Asio 1.74 uses std::exchange without including it.

#include <boost/asio/connect.hpp>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>

namespace ordex {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;
using Clock = std::chrono::steady_clock;
using LoopExecutor = asio::io_context::executor_type;
using Timer = asio::basic_waitable_timer<Clock, asio::wait_traits<Clock>, LoopExecutor>;

}  // namespace

struct TlsSettings {
  asio::ssl::context context{asio::ssl::context::tls};
};

absl::StatusOr<TlsContext> LoadServerTls(const TlsFiles& files) {
  auto tls = std::make_shared<TlsSettings>();
  SSL_CTX_set_min_proto_version(tls->context.native_handle(), TLS1_2_VERSION);
  if (files.certificate.empty() != files.key.empty())
    return BadArgument("a TLS certificate and its key go together");
  if (files.certificate.empty()) return tls;
  error_code error;
  tls->context.use_certificate_chain_file(files.certificate, error);
  if (error) return BadArgument("cannot read a PEM certificate from {}", files.certificate);
  tls->context.use_private_key_file(files.key, asio::ssl::context::pem, error);
  if (error) return BadArgument("cannot read the certificate's PEM key from {}", files.key);
  return tls;
}

absl::StatusOr<TlsContext> LoadClientTls(const TlsFiles& files) {
  ASSIGN_OR_RETURN(TlsContext tls, LoadServerTls(files));
  tls->context.set_verify_mode(asio::ssl::verify_peer);
  error_code error;
  if (files.authorities.empty()) {
    tls->context.set_default_verify_paths(error);
  } else {
    tls->context.load_verify_file(files.authorities, error);
  }
  if (error) return BadArgument("cannot read PEM certificates from {}", files.authorities);
  return tls;
}

struct EventLoop::State {
  asio::io_context context{1};
  asio::executor_work_guard<LoopExecutor> work = asio::make_work_guard(context);
  std::thread thread;
};

EventLoop::EventLoop(const std::string& name) : state_(std::make_unique<State>()) {
  state_->thread = std::thread([this, name] {
    AdoptThread(name);
    state_->context.run();
  });
}

EventLoop::~EventLoop() {
  state_->work.reset();
  state_->thread.join();
}

void EventLoop::Post(Job job) { asio::post(state_->context, std::move(job)); }

Future<Done> EventLoop::Sleep(std::chrono::milliseconds duration) {
  Promise<Done> promise;
  auto timer = std::make_shared<Timer>(state_->context, duration);
  timer->async_wait([promise, timer](error_code) mutable { promise.Set({}); });
  return promise.future();
}

struct Socket::State : std::enable_shared_from_this<State> {
  explicit State(asio::io_context& context) : socket(context), timer(context) {}

  asio::basic_stream_socket<tcp, LoopExecutor> socket;
  TlsContext tls;
  std::optional<asio::ssl::stream<decltype(socket)&>> secure;
  Timer timer;
  Clock::time_point deadline;
  bool timer_armed = false;
  bool timed_out = false;
  tcp::endpoint peer;
  std::atomic<int> descriptor = -1;

  void Tune() {
    error_code ignored;
    socket.set_option(tcp::no_delay(true), ignored);
    socket.non_blocking(true, ignored);
    peer = socket.remote_endpoint(ignored);
    descriptor = socket.native_handle();
  }

  // The timer is left alone when the deadline moves later; it looks again when it fires.
  void ArmTimer() {
    timer_armed = true;
    timer.expires_at(deadline);
    timer.async_wait([self = shared_from_this()](error_code cancelled) {
      if (cancelled || !self->timer_armed) return;
      if (Clock::now() < self->deadline) return self->ArmTimer();
      self->timed_out = true;
      self->Close();
    });
  }

  void Close() {
    error_code ignored;
    descriptor = -1;
    socket.close(ignored);
    timer_armed = false;
    timer.cancel();
  }

  [[nodiscard]] absl::Status Convert(error_code error) const {
    if (!error) return absl::OkStatus();
    if (timed_out) return Error(Fault::kUnavailable, "timed out");
    if (error == asio::error::eof) return Error(Fault::kUnavailable, "the connection was closed");
    return Error(Fault::kUnavailable, "{}", error.message());
  }
};

Socket::Socket(EventLoop& loop) : state_(std::make_shared<State>(loop.state_->context)) {}

// NOLINTNEXTLINE(bugprone-exception-escape): cancelling a timer cannot fail.
Socket::~Socket() { Close(); }

Future<absl::StatusOr<std::unique_ptr<Socket>>> Socket::Connect(EventLoop& loop, Address address,
                                                                TlsContext tls,
                                                                std::chrono::milliseconds timeout) {
  std::unique_ptr<Socket> socket(new Socket(loop));
  State& state = *socket->state_;
  tcp::resolver resolver(loop.state_->context);
  Promise<error_code> promise;
  Future<error_code> connected = promise.future();
  resolver.async_resolve(address.host, std::to_string(address.port),
                         [&](error_code error, const tcp::resolver::results_type& endpoints) {
                           if (error) return promise.Set(error);
                           socket->CloseAfter(timeout);
                           asio::async_connect(state.socket, endpoints,
                                               [&](error_code outcome, const tcp::endpoint&) {
                                                 promise.Set(outcome);
                                               });
                         });
  absl::Status status = state.Convert(co_await connected);
  state.Tune();
  if (status.ok() && tls != nullptr) status = co_await socket->StartTls(tls, address.host);
  if (!status.ok()) {
    co_return Error(Fault::kUnavailable, "cannot reach {}: {}", address.ToString(),
                    MessageOf(status));
  }
  co_return socket;
}

Future<absl::Status> Socket::StartTls(TlsContext tls, std::string host) {
  constexpr std::chrono::seconds kHandshakeTimeout(10);
  state_->tls = std::move(tls);
  auto& stream = state_->secure.emplace(state_->socket, state_->tls->context);
  SSL* const session = stream.native_handle();
  if (host.empty()) {
    CloseAfter(kHandshakeTimeout);
  } else if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(session), host.c_str()) != 1) {
    SSL_set1_host(session, host.c_str());
    SSL_set_tlsext_host_name(session, host.c_str());
  }
  Promise<error_code> promise;
  Future<error_code> shaken = promise.future();
  stream.async_handshake(
      host.empty() ? asio::ssl::stream_base::server : asio::ssl::stream_base::client,
      [&promise](error_code error) { promise.Set(error); });
  const absl::Status status = state_->Convert(co_await shaken);
  const auto verdict = SSL_get_verify_result(session);
  if (verdict == X509_V_OK) co_return status;
  co_return Error(Fault::kUnavailable, "its certificate is not trusted: {}",
                  X509_verify_cert_error_string(verdict));
}

Future<absl::StatusOr<size_t>> Socket::Read(std::span<char> buffer) {
  Promise<absl::StatusOr<size_t>> promise;
  auto future = promise.future();
  auto on_read = [promise = std::move(promise), state = state_](error_code error,
                                                                size_t size) mutable {
    if (error) return promise.Set(state->Convert(error));
    promise.Set(size);
  };
  if (state_->secure) {
    state_->secure->async_read_some(asio::buffer(buffer.data(), buffer.size()), std::move(on_read));
  } else {
    state_->socket.async_read_some(asio::buffer(buffer.data(), buffer.size()), std::move(on_read));
  }
  return future;
}

Future<absl::Status> Socket::Write(std::string_view head, std::string_view body) {
  std::array<asio::const_buffer, 2> buffers = {asio::buffer(head), asio::buffer(body)};
  // Most writes fit the kernel's buffer, and need no trip through the loop.
  error_code error;
  const size_t sent = state_->secure ? 0 : state_->socket.write_some(buffers, error);
  if (sent == head.size() + body.size()) return Future<absl::Status>::Ready(absl::OkStatus());
  buffers[0] += sent;
  buffers[1] += sent - std::min(sent, head.size());
  Promise<absl::Status> promise;
  auto on_written = [promise, state = state_](error_code outcome, size_t) mutable {
    promise.Set(state->Convert(outcome));
  };
  if (state_->secure) {
    asio::async_write(*state_->secure, buffers, std::move(on_written));
  } else {
    asio::async_write(state_->socket, buffers, std::move(on_written));
  }
  return promise.future();
}

void Socket::CloseAfter(std::chrono::milliseconds timeout) {
  state_->deadline = Clock::now() + timeout;
  if (!state_->timer_armed || state_->deadline < state_->timer.expiry()) state_->ArmTimer();
}

bool Socket::HasPeerGone() const {
  pollfd probe{.fd = state_->descriptor, .events = POLLRDHUP};
  return probe.fd < 0 || poll(&probe, 1, 0) > 0;
}

std::string Socket::PeerAddress() const { return state_->peer.address().to_string(); }

void Socket::FinishWriting() {
  error_code ignored;
  state_->socket.shutdown(tcp::socket::shutdown_send, ignored);
}

void Socket::Close() { state_->Close(); }

struct Listener::State {
  explicit State(asio::io_context& context) : acceptor(context) {}
  tcp::acceptor acceptor;
};

Listener::Listener(EventLoop& loop) : state_(std::make_unique<State>(loop.state_->context)) {}

Listener::~Listener() = default;

absl::StatusOr<std::unique_ptr<Listener>> Listener::Open(EventLoop& loop, const Address& address) {
  std::unique_ptr<Listener> listener(new Listener(loop));
  try {
    tcp::resolver resolver(loop.state_->context);
    const tcp::endpoint endpoint =
        *resolver.resolve(address.host, std::to_string(address.port)).begin();
    listener->state_->acceptor = tcp::acceptor(loop.state_->context, endpoint);
    listener->address_ = {address.host, listener->state_->acceptor.local_endpoint().port()};
  } catch (const boost::system::system_error& error) {
    return Error(Fault::kUnavailable, "cannot listen on {}: {}", address.ToString(),
                 error.code().message());
  }
  return listener;
}

Future<absl::StatusOr<std::unique_ptr<Socket>>> Listener::Accept(EventLoop& home) {
  std::unique_ptr<Socket> socket(new Socket(home));
  Promise<error_code> promise;
  Future<error_code> accepted = promise.future();
  state_->acceptor.async_accept(socket->state_->socket,
                                [&promise](error_code error) { promise.Set(error); });
  CO_RETURN_IF_ERROR(socket->state_->Convert(co_await accepted));
  socket->state_->Tune();
  co_return socket;
}

void Listener::Close() {
  error_code ignored;
  state_->acceptor.close(ignored);
}

}  // namespace ordex

#pragma once

#include <chrono>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "base/future.h"
#include "base/status.h"
#include "base/url.h"

// Asio's sockets as Futures. Only network.cpp includes Asio.
namespace ordex {

// One thread that runs sockets and timers. Its jobs must not block.
class EventLoop final : public Executor {
 public:
  explicit EventLoop(const std::string& name);
  // Waits for pending operations, so close the loop's sockets first.
  ~EventLoop() override;

  void Post(Job job) override;
  Future<Done> Sleep(std::chrono::milliseconds duration);

 private:
  friend class Socket;
  friend class Listener;
  struct State;
  std::unique_ptr<State> state_;
};

// Paths of PEM files.
struct TlsFiles {
  std::string certificate;  // With its chain. A client needs one only if the server asks.
  std::string key;
  std::string authorities;  // Whom a client trusts; the system's authorities if empty.
};

// Null means no TLS.
using TlsContext = std::shared_ptr<struct TlsSettings>;

// TLS 1.2 or later. A client checks the server's certificate and name.
[[nodiscard]] absl::StatusOr<TlsContext> LoadServerTls(const TlsFiles& files);
[[nodiscard]] absl::StatusOr<TlsContext> LoadClientTls(const TlsFiles& files);

// A TCP connection. Use and destroy it only on its loop, with at most one read and one write
// pending. Every failure is kUnavailable.
class Socket {
 public:
  // Call on `loop`.
  static Future<absl::StatusOr<std::unique_ptr<Socket>>> Connect(EventLoop& loop, Address address,
                                                                 TlsContext tls,
                                                                 std::chrono::milliseconds timeout);
  ~Socket();

  // Shakes hands as the client of `host`, or as a server if that is empty.
  Future<absl::Status> StartTls(TlsContext tls, std::string host);

  // Waits for at least one byte. The end of the stream is an error.
  Future<absl::StatusOr<size_t>> Read(std::span<char> buffer);
  // Sends `head` and then `body`.
  Future<absl::Status> Write(std::string_view head, std::string_view body = {});

  // These two are safe on any thread, and do not wait.
  [[nodiscard]] bool HasPeerGone() const;
  [[nodiscard]] std::string PeerAddress() const;

  // Closes the socket after `timeout`, unless called again before. Cheap enough for every request.
  void CloseAfter(std::chrono::milliseconds timeout);
  // Tells the peer that nothing more will be written.
  void FinishWriting();
  // Fails whatever is pending.
  void Close();

 private:
  friend class Listener;
  struct State;
  explicit Socket(EventLoop& loop);
  std::shared_ptr<State> state_;
};

// Accepts connections. Apart from Open() and address(), use it only on its loop.
class Listener {
 public:
  [[nodiscard]] static absl::StatusOr<std::unique_ptr<Listener>> Open(EventLoop& loop,
                                                                      const Address& address);
  ~Listener();

  // With the real port, if 0 was asked for.
  [[nodiscard]] const Address& address() const { return address_; }
  // The socket belongs to `home`.
  Future<absl::StatusOr<std::unique_ptr<Socket>>> Accept(EventLoop& home);
  void Close();

 private:
  struct State;
  explicit Listener(EventLoop& loop);
  std::unique_ptr<State> state_;
  Address address_;
};

}  // namespace ordex

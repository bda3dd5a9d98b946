#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/network.h"

namespace ordex {

// A bulk's worth of orders, or a page's, and room to spare.
inline constexpr size_t kMaxFrameBytes = size_t{512} << 20;

enum class Method : uint8_t {
  kNone,
  kSearch,
  kFetch,
  kGet,
  kWrite,
  kFlush,
  kDescribe,
  kExchangeMap,
  kReplicate,
  kSurveyMove,
  kReadMove,
  kReadChanges,
  kPin,
  kReadSegments,
};

// On the wire: the payload's size in 4 bytes, the kind, the method, the id in 8 bytes, the payload.
struct Frame {
  enum class Kind : uint8_t { kHandshake, kRequest, kReply, kError, kCancel, kPing, kPong };

  Kind kind = Kind::kHandshake;
  Method method = Method::kNone;
  uint64_t id = 0;  // Pairs a reply with its request, so many calls share one connection.
  std::string payload;
};

// How the processes of a cluster know each other.
struct PeerIdentity {
  std::string secret;
  std::string name;  // Of this process, for the other side's log.
  TlsContext tls;
};

// Frames over a socket, in both directions at once. Use it only on the socket's loop.
class FrameStream : public std::enable_shared_from_this<FrameStream> {
 public:
  explicit FrameStream(std::shared_ptr<Socket> socket) : socket_(std::move(socket)) {}

  // Each side proves that it knows the secret, by an HMAC of both sides' random numbers. The
  // secret is never sent, and a recorded proof is of no use on another connection.
  Future<absl::Status> Greet(const PeerIdentity& identity);
  Future<absl::Status> AnswerGreeting(const PeerIdentity& identity);

  Future<absl::StatusOr<Frame>> Read(size_t max_bytes = kMaxFrameBytes);
  // Queues the frame. A failure closes the socket, and so shows in Read().
  void Send(const Frame& frame);

  [[nodiscard]] Socket& socket() const { return *socket_; }
  [[nodiscard]] size_t unsent_bytes() const { return unsent_bytes_; }
  // Whether the peer has shown signs of life since the last call.
  bool TakeActivity() { return std::exchange(has_activity_, false); }

 private:
  Future<absl::Status> Fill(size_t size);
  Future<absl::StatusOr<std::string>> ReadHandshake();
  Future<Done> WriteAll();

  std::shared_ptr<Socket> socket_;
  std::string input_;  // Holds unread bytes from `begin_` to `end_`.
  size_t begin_ = 0;
  size_t end_ = 0;
  std::string output_;
  size_t unsent_bytes_ = 0;
  bool has_activity_ = false;
};

}  // namespace ordex

#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "base/http_message.h"
#include "base/network.h"

namespace ordex {

// Room for a list of a thousand order ids in a URL.
inline constexpr size_t kMaxHttpHeadBytes = size_t{64} << 10;

// Reads one HTTP/1.1 message after another from a socket, with Beast's parser. A failed socket is
// kUnavailable; a bad message is kBadSyntax or kTooLarge.
class HttpReader {
 public:
  explicit HttpReader(Socket& socket);
  ~HttpReader();

  // Reads up to the body. The message must stay in place until its body has been read.
  Future<absl::Status> ReadHead(HttpRequest& request);
  Future<absl::Status> ReadHead(HttpResponse& response, bool has_body);
  // Is told each size that a body's buffer is about to have, and may refuse it.
  using BodyWatcher = std::function<absl::Status(size_t bytes)>;
  void WatchBodies(BodyWatcher watcher);
  // Reads the rest, plain or chunked. Fails once the peer has been silent for `patience`.
  Future<absl::Status> ReadBody(size_t max_bytes, std::chrono::milliseconds patience,
                                BodyTest is_enough = nullptr);

  // About the message whose head was read last.
  [[nodiscard]] bool keep_alive() const;
  [[nodiscard]] bool is_done() const;
  [[nodiscard]] bool takes_chunks() const;
  // Whether any of the next message has arrived.
  [[nodiscard]] bool has_input() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

[[nodiscard]] std::string_view ReasonPhrase(int status);

}  // namespace ordex

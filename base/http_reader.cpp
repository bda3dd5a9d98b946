#include "base/http_reader.h"

#include <limits>
#include <optional>
#include <utility>  // Asio 1.74 uses std::exchange without including it.
#include <variant>

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/basic_parser.hpp>
#include <boost/beast/http/status.hpp>

namespace ordex {
namespace {

namespace beast = boost::beast;
namespace http = beast::http;
using beast::error_code;

// Fills our message types directly, without Beast's containers in between.
template <bool kIsRequest>
class Parser final : public http::basic_parser<kIsRequest> {
 public:
  using Message = std::conditional_t<kIsRequest, HttpRequest, HttpResponse>;

  bool takes_chunks = true;

  explicit Parser(Message& message) : message_(message) {
    this->header_limit(kMaxHttpHeadBytes);
    this->body_limit(std::numeric_limits<uint64_t>::max());
  }

  [[nodiscard]] std::string& body() { return message_.body; }

 private:
  void on_request_impl(http::verb /*verb*/, beast::string_view method, beast::string_view target,
                       int version, error_code& /*error*/) override {
    takes_chunks = version >= 11;
    if constexpr (kIsRequest) {
      message_.method = method;
      message_.target = target;
    }
  }
  void on_response_impl(int status, beast::string_view /*reason*/, int /*version*/,
                        error_code& /*error*/) override {
    if constexpr (!kIsRequest) message_.status = status;
  }
  void on_field_impl(http::field /*field*/, beast::string_view name, beast::string_view value,
                     error_code& /*error*/) override {
    if (!this->is_header_done()) message_.headers.emplace_back(name, value);
  }
  size_t on_body_impl(beast::string_view bytes, error_code& /*error*/) override {
    message_.body += bytes;
    return bytes.size();
  }
  size_t on_chunk_body_impl(uint64_t /*left*/, beast::string_view bytes,
                            error_code& error) override {
    return on_body_impl(bytes, error);
  }
  void on_header_impl(error_code& /*error*/) override {}
  void on_body_init_impl(const boost::optional<uint64_t>& /*size*/,
                         error_code& /*error*/) override {}
  void on_chunk_header_impl(uint64_t /*size*/, beast::string_view /*extensions*/,
                            error_code& /*error*/) override {}
  void on_finish_impl(error_code& /*error*/) override {}

  Message& message_;
};

absl::Status BodyTooLarge(size_t max_bytes) {
  return Error(Fault::kTooLarge, "the body is larger than the {} bytes allowed", max_bytes);
}

}  // namespace

struct HttpReader::State {
  explicit State(Socket& connection) : socket(connection) {}

  Socket& socket;
  beast::flat_buffer buffer;
  BodyWatcher watcher;
  std::optional<Parser<true>> request;
  std::optional<Parser<false>> response;

  template <typename Action>
  auto WithParser(Action action) {
    return request ? action(*request) : action(*response);
  }

  // Parses what has arrived, and returns whether it took anything.
  template <typename AnyParser>
  absl::StatusOr<bool> Feed(AnyParser& parser) {
    if (buffer.size() == 0) return false;
    error_code error;
    const size_t used = parser.put(buffer.data(), error);
    buffer.consume(used);
    if (error == http::error::header_limit ||
        (error == http::error::need_more && buffer.size() > kMaxHttpHeadBytes)) {
      return Error(Fault::kTooLarge, "the URL and headers take more than the {} bytes allowed",
                   kMaxHttpHeadBytes);
    }
    if (error && error != http::error::need_more) {
      return Error(Fault::kBadSyntax, "not valid HTTP: {}", error.message());
    }
    return !error && used > 0;
  }

  // For what has arrived. A peer that only announces a large body must not get its memory.
  absl::Status MakeRoom(std::string& body, size_t most) const {
    const size_t needed = std::min(body.size() + buffer.size(), most);
    if (needed <= body.capacity()) return absl::OkStatus();
    const size_t size = std::min(8 * needed, most);
    if (watcher) RETURN_IF_ERROR(watcher(size));
    body.reserve(size);
    return absl::OkStatus();
  }

  std::span<char> Space(size_t size) {
    return {static_cast<char*>(buffer.prepare(size).data()), size};
  }

  template <typename AnyParser>
  Future<absl::Status> ReadHead(AnyParser& parser) {
    constexpr size_t kReadBytes = size_t{8} << 10;
    while (true) {
      CO_RETURN_IF_ERROR(Feed(parser).status());
      if (parser.is_header_done()) co_return absl::OkStatus();
      CO_ASSIGN_OR_RETURN(const size_t size, co_await socket.Read(Space(kReadBytes)));
      buffer.commit(size);
    }
  }

  template <typename AnyParser>
  Future<absl::Status> ReadBody(AnyParser& parser, size_t max_bytes,
                                std::chrono::milliseconds patience, BodyTest is_enough) {
    constexpr size_t kReadBytes = size_t{128} << 10;
    const uint64_t announced = parser.content_length().value_or(0);
    if (parser.is_done()) co_return absl::OkStatus();
    if (announced > max_bytes) co_return BodyTooLarge(max_bytes);
    parser.eager(true);
    while (true) {
      CO_RETURN_IF_ERROR(
          MakeRoom(parser.body(), announced > 0 ? announced : max_bytes + kReadBytes));
      CO_ASSIGN_OR_RETURN(const bool progressed, Feed(parser));
      if (parser.body().size() > max_bytes) co_return BodyTooLarge(max_bytes);
      if (parser.is_done() || (is_enough != nullptr && is_enough(parser.body())))
        co_return absl::OkStatus();
      if (progressed) continue;
      socket.CloseAfter(patience);
      const size_t wanted = announced > 0 ? std::min<size_t>(announced, kReadBytes) : kReadBytes;
      CO_ASSIGN_OR_RETURN(const size_t size, co_await socket.Read(Space(wanted)));
      buffer.commit(size);
    }
  }
};

HttpReader::HttpReader(Socket& socket) : state_(std::make_unique<State>(socket)) {}

HttpReader::~HttpReader() = default;

void HttpReader::WatchBodies(BodyWatcher watcher) { state_->watcher = std::move(watcher); }

Future<absl::Status> HttpReader::ReadHead(HttpRequest& request) {
  return state_->ReadHead(state_->request.emplace(request));
}

Future<absl::Status> HttpReader::ReadHead(HttpResponse& response, bool has_body) {
  state_->response.emplace(response).skip(!has_body);
  return state_->ReadHead(*state_->response);
}

Future<absl::Status> HttpReader::ReadBody(size_t max_bytes, std::chrono::milliseconds patience,
                                          BodyTest is_enough) {
  return state_->WithParser(
      [&](auto& parser) { return state_->ReadBody(parser, max_bytes, patience, is_enough); });
}

bool HttpReader::takes_chunks() const {
  return state_->WithParser([](auto& parser) { return parser.takes_chunks; });
}

bool HttpReader::keep_alive() const {
  return state_->WithParser([](auto& parser) { return parser.keep_alive(); });
}

bool HttpReader::is_done() const {
  return state_->WithParser([](auto& parser) { return parser.is_done(); });
}

bool HttpReader::has_input() const { return state_->buffer.size() > 0; }

std::string_view ReasonPhrase(int status) {
  return http::obsolete_reason(static_cast<http::status>(status));
}

}  // namespace ordex

#include "cluster/rpc/frame_stream.h"

#include "base/crypto.h"
#include "base/text.h"
#include "index/segment/bytes.h"

namespace ordex {
namespace {

constexpr size_t kHeadBytes = 14;
constexpr size_t kBufferBytes = size_t{256} << 10;
constexpr size_t kMaxHandshakeBytes = 1024;
constexpr size_t kNonceBytes = 16;
constexpr std::string_view kGreeting = "ordex rpc 1 ";

std::string Proof(const PeerIdentity& identity, std::string_view side, std::string_view greeting,
                  std::string_view challenge) {
  return HmacSha256(identity.secret, fmt::format("{}\n{}\n{}", side, challenge, greeting));
}

}  // namespace

Future<absl::Status> FrameStream::Greet(const PeerIdentity& identity) {
  const std::string greeting =
      fmt::format("{}{} from {}", kGreeting, RandomHex(kNonceBytes), identity.name);
  Send({.payload = greeting});
  CO_ASSIGN_OR_RETURN(const std::string challenge, co_await ReadHandshake());
  Send({.payload = Proof(identity, "client", greeting, challenge)});
  CO_ASSIGN_OR_RETURN(const std::string proof, co_await ReadHandshake());
  if (SecretsEqual(proof, Proof(identity, "server", greeting, challenge)))
    co_return absl::OkStatus();
  co_return Error(Fault::kUnauthenticated, "it has another ORDEX_CLUSTER_SECRET");
}

Future<absl::Status> FrameStream::AnswerGreeting(const PeerIdentity& identity) {
  CO_ASSIGN_OR_RETURN(const std::string greeting, co_await ReadHandshake());
  if (!greeting.starts_with(kGreeting))
    co_return Error(Fault::kUnauthenticated, "a caller speaks another version of the protocol");
  const std::string challenge = RandomHex(kNonceBytes);
  Send({.payload = challenge});
  CO_ASSIGN_OR_RETURN(const std::string proof, co_await ReadHandshake());
  // A stranger gets no proof, and so nothing to test guesses against.
  const bool is_member = SecretsEqual(proof, Proof(identity, "client", greeting, challenge));
  Send({.payload = is_member ? Proof(identity, "server", greeting, challenge) : ""});
  if (is_member) co_return absl::OkStatus();
  co_return Error(Fault::kUnauthenticated, "{} has another ORDEX_CLUSTER_SECRET",
                  Quoted(greeting.substr(greeting.rfind(' ') + 1)));
}

Future<absl::StatusOr<std::string>> FrameStream::ReadHandshake() {
  CO_ASSIGN_OR_RETURN(Frame frame, co_await Read(kMaxHandshakeBytes));
  co_return std::move(frame.payload);
}

Future<absl::Status> FrameStream::Fill(size_t size) {
  std::memmove(input_.data(), input_.data() + begin_, end_ - begin_);
  end_ -= std::exchange(begin_, 0);
  if (const size_t wanted = std::max(size, kBufferBytes);
      input_.size() < wanted || input_.size() / 64 > std::max(wanted, end_)) {
    input_.resize(wanted);
    input_.shrink_to_fit();
  }
  while (end_ < size) {
    CO_ASSIGN_OR_RETURN(const size_t count,
                        co_await socket_->Read(std::span(input_).subspan(end_)));
    end_ += count;
    has_activity_ = true;
  }
  co_return absl::OkStatus();
}

Future<absl::StatusOr<Frame>> FrameStream::Read(size_t max_bytes) {
  if (end_ - begin_ < kHeadBytes) CO_RETURN_IF_ERROR(co_await Fill(kHeadBytes));
  const size_t size = Load<uint32_t>(&input_[begin_]);
  if (size > max_bytes)
    co_return Error(Fault::kBadSyntax, "the peer does not speak ordex's protocol, or expects TLS");
  if (end_ - begin_ < kHeadBytes + size) CO_RETURN_IF_ERROR(co_await Fill(kHeadBytes + size));
  const char* head = &input_[begin_];
  begin_ += kHeadBytes + size;
  Frame frame{static_cast<Frame::Kind>(head[4]), static_cast<Method>(head[5]),
              Load<uint64_t>(head + 6)};
  frame.payload.assign(head + kHeadBytes, size);
  co_return frame;
}

void FrameStream::Send(const Frame& frame) {
  const auto size = static_cast<uint32_t>(frame.payload.size());
  output_.append(reinterpret_cast<const char*>(&size), sizeof(size));
  output_.append({static_cast<char>(frame.kind), static_cast<char>(frame.method)});
  output_.append(reinterpret_cast<const char*>(&frame.id), sizeof(frame.id)).append(frame.payload);
  const bool is_writing = unsent_bytes_ > 0;
  unsent_bytes_ += kHeadBytes + size;
  if (!is_writing) WriteAll().Detach();
}

Future<Done> FrameStream::WriteAll() {
  constexpr size_t kStepBytes = size_t{1} << 20;
  const std::shared_ptr<FrameStream> keep_alive = shared_from_this();
  while (!output_.empty()) {
    const std::string batch = std::exchange(output_, {});
    for (size_t at = 0; at < batch.size(); at += kStepBytes) {
      const std::string_view step = std::string_view(batch).substr(at, kStepBytes);
      const absl::Status status = co_await socket_->Write(step);
      if (!status.ok()) socket_->Close();
      // A peer that takes in a long message is alive, though a ping is stuck behind it.
      has_activity_ |= status.ok() && step.size() == kStepBytes;
    }
    unsent_bytes_ -= batch.size();
  }
  co_return Done{};
}

}  // namespace ordex

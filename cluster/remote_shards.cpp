#include "cluster/remote_shards.h"

#include "base/crypto.h"
#include "cluster/rpc/wire_search.h"

namespace ordex {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto kCallTimeout = 60s;
// Comparing the two sides of a move, or a full merge, reads every order, at about a million a
// second.
constexpr std::chrono::seconds kMoveTimeout = 30min;
// How long a call looks for a primary. Both outlast a failover.
constexpr auto kReadPatience = 5s;
constexpr auto kWritePatience = 10s;
constexpr auto kRetryPause = 40ms;

std::string PrimaryOf(const ClusterMap& map, ShardId shard) {
  return map.CopiesOf(shard).primary.node;
}

absl::Status Unreachable(ShardId shard, const absl::Status& cause) {
  return Error(Fault::kUnavailable, "shard {} is unavailable: {}", shard, MessageOf(cause));
}

bool IsUnanswered(const absl::Status& status) {
  return FaultOf(status) == Fault::kNotReady || FaultOf(status) == Fault::kUnknownOutcome;
}

// The node has sent a page along, or else keeps its snapshot.
class RemoteHitReader final : public HitReader {
 public:
  struct Page {
    uint32_t begin = 0;
    std::vector<StoredOrder> orders;
  };

  RemoteHitReader(RpcClient& client, ShardTarget target, std::string node, uint64_t number,
                  bool is_scan, Page page)
      : client_(client),
        target_(std::move(target)),
        node_(std::move(node)),
        reader_(number),
        is_scan_(is_scan),
        page_(std::move(page)) {}
  RemoteHitReader(const RemoteHitReader&) = delete;
  RemoteHitReader& operator=(const RemoteHitReader&) = delete;
  ~RemoteHitReader() override {
    if (reader_ != 0) Fetch({}, false, nullptr).Detach();
  }

  Future<absl::StatusOr<std::vector<StoredOrder>>> Read(Span hits, bool with_source) override {
    if (hits.empty()) co_return std::vector<StoredOrder>();
    if (reader_ == 0) {
      page_.orders.resize(hits.end - page_.begin);
      page_.orders.erase(page_.orders.begin(), page_.orders.begin() + (hits.begin - page_.begin));
      co_return std::move(page_.orders);
    }
    auto fetch = Fetch(hits, with_source, [target = target_] { return !CheckWanted(target).ok(); });
    absl::StatusOr<wire::Orders> orders = ParseWire<wire::Orders>(co_await fetch);
    if (orders.ok()) co_return FromWire(*orders);
    CO_RETURN_IF_ERROR(CheckWanted(target_));
    // The snapshot went with its node, so the search has to start over.
    co_return IsUnanswered(orders.status()) ? Reclassify(orders.status(), Fault::kStaleMap)
                                            : orders.status();
  }

 private:
  Future<absl::StatusOr<std::string>> Fetch(Span hits, bool with_source,
                                            std::function<bool()> gives_up) {
    wire::FetchRequest request;
    request.set_keeps_reader(is_scan_ && !hits.empty());
    request.set_reader(request.keeps_reader() ? reader_ : std::exchange(reader_, 0));
    request.set_begin(hits.begin);
    request.set_end(hits.end);
    request.set_with_source(with_source);
    return client_.Call(node_, Method::kFetch, request.SerializeAsString(),
                        {kCallTimeout, std::move(gives_up)});
  }

  RpcClient& client_;
  ShardTarget target_;
  std::string node_;
  uint64_t reader_;
  bool is_scan_;
  Page page_;
};

template <typename Message>
auto Unchanging(const Message& message) {
  return
      [&message](std::optional<std::chrono::milliseconds>) { return message.SerializeAsString(); };
}

}  // namespace

RemoteShards::RemoteShards(MapStore& maps, const PeerIdentity& identity)
    : maps_(maps), request_prefix_(RandomHex(8)), writer_(identity) {
  for (unsigned i = 0; i < (CoreCount() + 1) / 2; ++i)
    readers_.push_back(std::make_unique<RpcClient>(identity));
}

Future<absl::StatusOr<RemoteShards::Answer>> RemoteShards::CallPrimary(RpcClient& client,
                                                                       ShardTarget target,
                                                                       Method method,
                                                                       Encoder encode) {
  const ShardId shard = target.shard;
  const bool is_write = method == Method::kWrite;
  const Clock::time_point start = Clock::now();
  bool in_doubt = false;
  absl::Status failure;
  for (int attempt = 0; Clock::now() - start < (is_write ? kWritePatience : kReadPatience);
       ++attempt) {
    if (attempt > 1) co_await client.loop().Sleep(kRetryPause);
    Answer answer{.node = PrimaryOf(*maps_.Current(), shard)};
    if (answer.node.empty()) {
      failure = Error(Fault::kNotReady, "no node of its cluster has been started");
      continue;
    }
    const auto age = std::chrono::ceil<std::chrono::milliseconds>(Clock::now() - start);
    auto call = client.Call(
        answer.node, method, encode(in_doubt ? std::optional(age) : std::nullopt),
        {method == Method::kReadMove || method == Method::kFlush ? kMoveTimeout : kCallTimeout,
         [this, target, node = answer.node] {
           return !CheckWanted(target).ok() || PrimaryOf(*maps_.Current(), target.shard) != node;
         }});
    absl::StatusOr<std::string> reply = co_await call;
    if (reply.ok()) {
      answer.payload = *std::move(reply);
      co_return answer;
    }
    CO_RETURN_IF_ERROR(CheckWanted(target));
    failure = reply.status();
    in_doubt |= is_write && FaultOf(failure) == Fault::kUnknownOutcome;
    // Either side may have missed a change, if it is cut off from the store.
    if (FaultOf(failure) == Fault::kStaleMap || FaultOf(failure) == Fault::kNotReady)
      co_await client.ExchangeMaps(answer.node, maps_);
    if (!IsUnanswered(failure) && !in_doubt) co_return failure;
    AskBackupsForMap(client, shard, attempt);
  }
  if (!in_doubt) co_return Unreachable(shard, failure);
  co_return Error(Fault::kUnknownOutcome,
                  "the write may or may not have been stored on shard {}: {}", shard,
                  MessageOf(failure));
}

// A backup knows of its own promotion, even if this proxy cannot read the store.
void RemoteShards::AskBackupsForMap(RpcClient& client, ShardId shard, int attempt) {
  constexpr int kAttemptsBetweenAsking = 8;
  if (attempt % kAttemptsBetweenAsking != 0) return;
  const std::shared_ptr<const ClusterMap> map = maps_.Current();
  const ShardCopies& copies = map->CopiesOf(shard);
  for (const Copy& copy : copies.in_sync) {
    if (copy != copies.primary) client.ExchangeMaps(copy.node, maps_).Detach();
  }
}

Future<absl::StatusOr<std::vector<WriteResult>>> RemoteShards::Write(ShardTarget target,
                                                                     const WriteRequest& request) {
  wire::WriteRequest message;
  ToWire(target, *message.mutable_target());
  ToWire(request, message);
  message.set_request_id(fmt::format("{}{:x}", request_prefix_, next_request_++));
  auto call = CallPrimary(writer_, target, Method::kWrite,
                          [&message](std::optional<std::chrono::milliseconds> in_doubt_for) {
                            if (in_doubt_for) message.set_in_doubt_millis(in_doubt_for->count());
                            return message.SerializeAsString();
                          });
  CO_ASSIGN_OR_RETURN(const Answer answer, co_await call);
  CO_ASSIGN_OR_RETURN(std::vector<WriteResult> results, DecodeResults(answer.payload));
  const absl::Status& last = results.back().status;
  if (!last.ok() && FaultOf(last) == Fault::kStaleMap)
    co_await writer_.ExchangeMaps(answer.node, maps_);
  co_return results;
}

Future<absl::StatusOr<std::vector<StoredOrder>>> RemoteShards::Get(ShardTarget target,
                                                                   const GetRequest& request) {
  wire::GetRequest message;
  ToWire(target, *message.mutable_target());
  ToWire(request, message);
  auto call = CallPrimary(NextReader(), target, Method::kGet, Unchanging(message));
  CO_ASSIGN_OR_RETURN(const Answer answer, co_await call);
  CO_ASSIGN_OR_RETURN(wire::Orders orders, ParseWire<wire::Orders>(answer.payload));
  co_return FromWire(orders);
}

Future<absl::StatusOr<ShardHits>> RemoteShards::Search(ShardTarget target,
                                                       const SearchRequest& request, Span page) {
  wire::SearchRequest message;
  ToWire(target, *message.mutable_target());
  ToWire(request, message);
  message.set_page_begin(page.begin);
  message.set_page_end(page.end);
  message.set_is_scan(request.is_scan);
  RpcClient& client = NextReader();
  auto call = CallPrimary(client, target, Method::kSearch, Unchanging(message));
  CO_ASSIGN_OR_RETURN(const Answer answer, co_await call);
  CO_ASSIGN_OR_RETURN(wire::SearchReply reply, ParseWire<wire::SearchReply>(answer.payload));
  ShardHits hits = FromWire(std::as_const(reply));
  hits.reader = std::make_unique<RemoteHitReader>(
      client, target, answer.node, reply.reader(), request.is_scan,
      RemoteHitReader::Page{page.begin, FromWire(*reply.mutable_page())});
  hits.position = FromWire(reply.position());
  co_return hits;
}

Future<absl::StatusOr<ShardFacts>> RemoteShards::Describe(ShardTarget target,
                                                          const DescribeRequest& request) {
  wire::DescribeRequest message;
  ToWire(target, *message.mutable_target());
  message.set_node(request.node);
  message.set_with_digest(request.with_digest);
  message.set_verifies(request.verifies);
  const std::string node =
      request.node.empty() ? PrimaryOf(*maps_.Current(), target.shard) : request.node;
  if (node.empty()) co_return Error(Fault::kUnavailable, "shard {} has no node yet", target.shard);
  RpcClient& client = NextReader();
  absl::StatusOr<wire::ShardFacts> facts;
  for (int attempt = 0; attempt < 2; ++attempt) {
    auto call =
        client.Call(node, Method::kDescribe, message.SerializeAsString(),
                    {request.with_digest || request.verifies ? kMoveTimeout : kCallTimeout});
    facts = ParseWire<wire::ShardFacts>(co_await call);
    if (facts.ok() || target.shard == 0 || FaultOf(facts.status()) == Fault::kUnknownOutcome) break;
    co_await client.ExchangeMaps(node, maps_);
    if (FaultOf(facts.status()) == Fault::kStaleMap) co_return facts.status();
  }
  if (!facts.ok())
    co_return FaultOf(facts.status()) == Fault::kDamaged
        ? facts.status()
        : Reclassify(facts.status(), Fault::kUnavailable);
  co_return FromWire(*facts);
}

Future<absl::StatusOr<SegmentPage>> RemoteShards::ReadSegments(ShardTarget target,
                                                               SegmentRead request) {
  wire::SegmentRead message;
  ToWire(target, *message.mutable_target());
  if (request.number) message.set_number(*request.number);
  message.set_offset(request.offset);
  auto call = CallPrimary(writer_, target, Method::kReadSegments, Unchanging(message));
  CO_ASSIGN_OR_RETURN(const Answer answer, co_await call);
  CO_ASSIGN_OR_RETURN(wire::SegmentPage reply, ParseWire<wire::SegmentPage>(answer.payload));
  SegmentPage page{.piece = std::move(*reply.mutable_piece())};
  for (const wire::SegmentPage::Entry& entry : reply.entries())
    page.entries.push_back({entry.checksum(), entry.bytes(), entry.orders(), entry.dead_rows()});
  co_return page;
}

Future<absl::Status> RemoteShards::Flush(ShardTarget target) {
  wire::Target message;
  ToWire(target, message);
  auto call = CallPrimary(writer_, target, Method::kFlush, Unchanging(message));
  const absl::StatusOr<Answer> answer = co_await call;
  co_return answer.status();
}

Future<absl::StatusOr<std::vector<Pin>>> RemoteShards::HandlePin(ShardTarget target,
                                                                 const PinRequest& request) {
  wire::PinRequest message;
  ToWire(target, *message.mutable_target());
  message.set_action(static_cast<uint32_t>(request.action));
  ToWire(request.pin, *message.mutable_pin());
  MerchantsToWire(request.merchants, message);
  message.set_old_cursor(request.old_cursor);
  auto call = CallPrimary(NextReader(), target, Method::kPin, Unchanging(message));
  CO_ASSIGN_OR_RETURN(const Answer answer, co_await call);
  CO_ASSIGN_OR_RETURN(const wire::Pins reply, ParseWire<wire::Pins>(answer.payload));
  std::vector<Pin> pins;
  for (const wire::Pin& pin : reply.pins()) pins.push_back(FromWire(pin));
  co_return pins;
}

Future<absl::StatusOr<MoveSurvey>> RemoteShards::SurveyMove(ShardTarget target, const Move& move) {
  wire::SurveyRequest message;
  ToWire(target, *message.mutable_target());
  message.set_move(EncodeMove(move));
  auto call = CallPrimary(writer_, target, Method::kSurveyMove, Unchanging(message));
  CO_ASSIGN_OR_RETURN(const Answer answer, co_await call);
  CO_ASSIGN_OR_RETURN(const wire::MoveSurvey reply, ParseWire<wire::MoveSurvey>(answer.payload));
  MoveSurvey survey{.seq = reply.seq(), .bytes = reply.bytes()};
  survey.orders_by_slot.assign(reply.orders_by_slot().begin(), reply.orders_by_slot().end());
  co_return survey;
}

Future<absl::StatusOr<MovePage>> RemoteShards::ReadMove(ShardTarget target, MoveRead request) {
  wire::MoveRead message;
  ToWire(target, *message.mutable_target());
  message.set_rows(static_cast<uint32_t>(request.rows));
  message.set_attempt(request.attempt);
  message.set_after_seq(request.after_seq);
  message.set_limit(request.limit);
  if (request.tally_after) message.set_tally_after(*request.tally_after);
  auto call = CallPrimary(writer_, target, Method::kReadMove, Unchanging(message));
  CO_ASSIGN_OR_RETURN(const Answer answer, co_await call);
  CO_ASSIGN_OR_RETURN(wire::MovePage reply, ParseWire<wire::MovePage>(answer.payload));
  MovePage page = FromWire(reply);
  // Its rows may have fields that our map lacks.
  if (page.map_version > maps_.Current()->version)
    co_await writer_.ExchangeMaps(answer.node, maps_);
  co_return page;
}

Future<absl::StatusOr<ChangesPage>> RemoteShards::ReadChanges(ShardTarget target,
                                                              const ChangesRequest& request) {
  wire::ChangesRequest message;
  ToWire(target, *message.mutable_target());
  MerchantsToWire(request.merchants, message);
  ToWire(request.after, *message.mutable_after());
  message.set_limit(request.limit);
  auto call = CallPrimary(NextReader(), target, Method::kReadChanges, Unchanging(message));
  CO_ASSIGN_OR_RETURN(const Answer answer, co_await call);
  CO_ASSIGN_OR_RETURN(wire::ChangesPage reply, ParseWire<wire::ChangesPage>(answer.payload));
  ChangesPage page{FromWire(*reply.mutable_changes()), FromWire(reply.next()), reply.has_more()};
  co_return page;
}

}  // namespace ordex

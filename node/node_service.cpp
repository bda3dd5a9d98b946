#include "node/node_service.h"

#include "base/log.h"
#include "cluster/rpc/wire_search.h"
#include "node/backup.h"

namespace ordex {
namespace {

// Longer than a proxy waits for the client of an export.
constexpr std::chrono::minutes kReaderLifetime(6);
// Larger messages are read off the socket's thread, which also answers pings.
constexpr size_t kMaxInlineBytes = size_t{256} << 10;

// Empty for the calls that are not logged. The others start as a wire::Addressed does.
std::string_view NameOf(Method method) {
  switch (method) {
    case Method::kSearch: return "search";
    case Method::kGet: return "get";
    case Method::kWrite: return "write";
    case Method::kReadChanges: return "feed";
    case Method::kPin: return "pin";
    default: return {};
  }
}

}  // namespace

NodeService::Answer NodeService::Handle(const RpcCall& call) {
  const auto start = std::chrono::steady_clock::now();
  absl::StatusOr<std::string> answer = co_await Dispatch(call);
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
  const bool is_broken = !answer.ok() && IsBreakage(answer.status());
  const Severity severity =
      is_broken ? Severity::kError : (time >= slow_call_ ? Severity::kWarning : Severity::kDebug);
  if (NameOf(call.method).empty() || !IsLogged(severity)) co_return answer;
  const wire::Target target =
      ParseWire<wire::Addressed>(call.payload).value_or(wire::Addressed()).target();
  if (target.request() != 0) {
    LogLine(severity,
            fmt::format("shard {}: a {} {} in {:.1f} ms{}{}", target.shard(), NameOf(call.method),
                        answer.ok() ? "ended" : "failed", time.count(), is_broken ? ": " : "",
                        is_broken ? MessageOf(answer.status()) : ""),
            target.request());
  }
  co_return answer;
}

NodeService::Answer NodeService::Dispatch(const RpcCall& call) {
  if (call.payload.size() > kMaxInlineBytes) co_await ResumeOn(node_.writers());
  switch (call.method) {
    case Method::kSearch: co_return co_await Search(call);
    case Method::kFetch: co_return co_await Fetch(call);
    case Method::kGet: co_return co_await Get(call);
    case Method::kWrite: co_return co_await Write(call);
    case Method::kFlush: co_return co_await Flush(call);
    case Method::kDescribe: co_return co_await Describe(call);
    case Method::kExchangeMap: co_return co_await ExchangeMap(call);
    case Method::kReplicate: co_return co_await Replicate(call);
    case Method::kSurveyMove: co_return co_await SurveyMove(call);
    case Method::kReadMove: co_return co_await ReadMove(call);
    case Method::kReadChanges: co_return co_await ReadChanges(call);
    case Method::kPin: co_return co_await HandlePin(call);
    case Method::kReadSegments: co_return co_await ReadSegments(call);
    case Method::kNone: break;
  }
  co_return BadArgument("this node is too old for that call");
}

uint64_t NodeService::KeepReader(std::unique_ptr<HitReader> reader, uint64_t number) {
  const std::lock_guard lock(mutex_);
  if (number == 0) number = ++last_reader_;
  readers_[number] = {std::chrono::steady_clock::now() + kReaderLifetime, std::move(reader)};
  return number;
}

void NodeService::DropOldReaders() {
  const std::lock_guard lock(mutex_);
  std::erase_if(readers_, [now = std::chrono::steady_clock::now()](const auto& entry) {
    return entry.second.expiry < now;
  });
}

std::unique_ptr<HitReader> NodeService::TakeReader(uint64_t number) {
  const std::lock_guard lock(mutex_);
  auto entry = readers_.extract(number);
  return entry.empty() ? nullptr : std::move(entry.mapped().reader);
}

NodeService::Answer NodeService::Search(const RpcCall& call) {
  CO_ASSIGN_OR_RETURN(const wire::SearchRequest message,
                      ParseWire<wire::SearchRequest>(call.payload));
  CO_ASSIGN_OR_RETURN(SearchRequest request, FromWire(message));
  request.is_scan = message.is_scan();
  ShardTarget target = FromWire(message.target());
  target.abandoned = call.abandoned;
  auto search = node_.Search(target, request, {});
  CO_ASSIGN_OR_RETURN(ShardHits hits, co_await search);
  wire::SearchReply reply;
  ToWire(hits, reply);
  ToWire(hits.position, *reply.mutable_position());
  const auto count = static_cast<uint32_t>(hits.hits.size());
  if (message.page_end() > 0) {
    auto read = hits.reader->Read(
        {std::min(message.page_begin(), count), std::min(message.page_end(), count)}, true);
    CO_ASSIGN_OR_RETURN(std::vector<StoredOrder> page, co_await read);
    ToWire(page, *reply.mutable_page());
  } else if (count > 0 || request.is_scan) {
    reply.set_reader(KeepReader(std::move(hits.reader), 0));
  }
  co_return reply.SerializeAsString();
}

NodeService::Answer NodeService::Fetch(const RpcCall& call) {
  CO_ASSIGN_OR_RETURN(const wire::FetchRequest message,
                      ParseWire<wire::FetchRequest>(call.payload));
  std::unique_ptr<HitReader> reader = TakeReader(message.reader());
  if (reader == nullptr) co_return Error(Fault::kNotReady, "the node no longer has that search");
  auto read = reader->Read({message.begin(), message.end()}, message.with_source());
  CO_ASSIGN_OR_RETURN(std::vector<StoredOrder> orders, co_await read);
  if (message.keeps_reader() && !*call.abandoned) KeepReader(std::move(reader), message.reader());
  wire::Orders reply;
  ToWire(orders, reply);
  co_return reply.SerializeAsString();
}

NodeService::Answer NodeService::Get(const RpcCall& call) {
  CO_ASSIGN_OR_RETURN(const wire::GetRequest message, ParseWire<wire::GetRequest>(call.payload));
  const GetRequest request = FromWire(message);
  auto get = node_.Get(FromWire(message.target()), request);
  CO_ASSIGN_OR_RETURN(std::vector<StoredOrder> orders, co_await get);
  wire::Orders reply;
  ToWire(orders, reply);
  co_return reply.SerializeAsString();
}

NodeService::Answer NodeService::Write(const RpcCall& call) {
  CO_ASSIGN_OR_RETURN(const wire::WriteRequest message,
                      ParseWire<wire::WriteRequest>(call.payload));
  const WriteRequest request = FromWire(message);
  WriteTicket ticket{message.request_id()};
  if (message.has_in_doubt_millis())
    ticket.in_doubt_since =
        std::chrono::steady_clock::now() - std::chrono::milliseconds(message.in_doubt_millis());
  auto write = node_.Write(FromWire(message.target()), request, std::move(ticket));
  CO_ASSIGN_OR_RETURN(const std::vector<WriteResult> results, co_await write);
  co_return EncodeResults(results);
}

NodeService::Answer NodeService::Flush(const RpcCall& call) {
  CO_ASSIGN_OR_RETURN(const wire::Target message, ParseWire<wire::Target>(call.payload));
  auto flush = node_.Flush(FromWire(message));
  CO_RETURN_IF_ERROR(co_await flush);
  co_return std::string();
}

NodeService::Answer NodeService::Describe(const RpcCall& call) {
  CO_ASSIGN_OR_RETURN(const wire::DescribeRequest message,
                      ParseWire<wire::DescribeRequest>(call.payload));
  const DescribeRequest request{message.node(), message.with_digest(), message.verifies()};
  auto describe = node_.Describe(FromWire(message.target()), request);
  CO_ASSIGN_OR_RETURN(const ShardFacts facts, co_await describe);
  wire::ShardFacts reply;
  ToWire(facts, reply);
  co_return reply.SerializeAsString();
}

NodeService::Answer NodeService::ReadSegments(const RpcCall& call) {
  CO_ASSIGN_OR_RETURN(const wire::SegmentRead message, ParseWire<wire::SegmentRead>(call.payload));
  SegmentRead request{.offset = message.offset()};
  if (message.has_number()) request.number = message.number();
  CO_ASSIGN_OR_RETURN(SegmentPage page,
                      co_await node_.ReadSegments(FromWire(message.target()), request));
  wire::SegmentPage reply;
  reply.set_piece(std::move(page.piece));
  for (SegmentPage::Entry& entry : page.entries) {
    wire::SegmentPage::Entry& added = *reply.add_entries();
    added.set_checksum(entry.checksum);
    added.set_bytes(entry.bytes);
    added.set_orders(entry.orders);
    added.set_dead_rows(std::move(entry.dead_rows));
  }
  co_return reply.SerializeAsString();
}

NodeService::Answer NodeService::ExchangeMap(const RpcCall& call) {
  CO_ASSIGN_OR_RETURN(const wire::MapExchange theirs, ParseWire<wire::MapExchange>(call.payload));
  // Only etcd may say which installation this process belongs to.
  if (maps_.Current()->version == 0)
    co_return Error(Fault::kNotReady, "the node has not reached etcd yet");
  CO_RETURN_IF_ERROR(AdoptFromWire(theirs, maps_));
  const std::shared_ptr<const ClusterMap> map = maps_.Current();
  wire::MapExchange ours;
  ours.set_version(map->version);
  if (map->version > theirs.version()) ours.set_map(EncodeMap(*map));
  co_return ours.SerializeAsString();
}

NodeService::Answer NodeService::Replicate(const RpcCall& call) {
  CO_ASSIGN_OR_RETURN(wire::Replication in, ParseWire<wire::Replication>(call.payload));
  if (in.folder_id() != folder_id_)
    co_return Error(Fault::kNotReady, "the node has another data folder now");
  Replication message{
      in.term(),
      in.number(),
      {in.committed_term(), in.committed_seq()},
      {in.after_seq(), {in.end_term(), in.end_seq()}, std::move(*in.mutable_record())},
      in.is_catch_up()};
  auto replicate = node_.Replicate(FromWire(in.target()), std::move(message));
  CO_ASSIGN_OR_RETURN(const ReplicationReply reply, co_await replicate);
  wire::ReplicationReply out;
  out.set_accepted(reply.accepted);
  out.set_committed_seq(reply.committed_seq);
  co_return out.SerializeAsString();
}

NodeService::Answer NodeService::SurveyMove(const RpcCall& call) {
  CO_ASSIGN_OR_RETURN(const wire::SurveyRequest message,
                      ParseWire<wire::SurveyRequest>(call.payload));
  CO_ASSIGN_OR_RETURN(const Move move, DecodeMove(message.move()));
  auto surveying = node_.SurveyMove(FromWire(message.target()), move);
  CO_ASSIGN_OR_RETURN(const MoveSurvey survey, co_await surveying);
  wire::MoveSurvey reply;
  reply.set_seq(survey.seq);
  reply.set_bytes(survey.bytes);
  reply.mutable_orders_by_slot()->Assign(survey.orders_by_slot.begin(),
                                         survey.orders_by_slot.end());
  co_return reply.SerializeAsString();
}

NodeService::Answer NodeService::ReadMove(const RpcCall& call) {
  CO_ASSIGN_OR_RETURN(const wire::MoveRead message, ParseWire<wire::MoveRead>(call.payload));
  MoveRead request{static_cast<MoveRead::Rows>(message.rows()), message.attempt(),
                   message.after_seq(), message.limit()};
  if (message.has_tally_after()) request.tally_after = message.tally_after();
  auto read = node_.ReadMove(FromWire(message.target()), request);
  CO_ASSIGN_OR_RETURN(MovePage page, co_await read);
  wire::MovePage reply;
  ToWire(page, reply);
  co_return reply.SerializeAsString();
}

NodeService::Answer NodeService::ReadChanges(const RpcCall& call) {
  CO_ASSIGN_OR_RETURN(const wire::ChangesRequest message,
                      ParseWire<wire::ChangesRequest>(call.payload));
  ChangesRequest request{.after = FromWire(message.after()), .limit = message.limit()};
  request.merchants = MerchantsFromWire(message);
  ShardTarget target = FromWire(message.target());
  target.abandoned = call.abandoned;
  auto read = node_.ReadChanges(target, request);
  CO_ASSIGN_OR_RETURN(ChangesPage page, co_await read);
  wire::ChangesPage reply;
  ToWire(page.changes, *reply.mutable_changes());
  ToWire(page.next, *reply.mutable_next());
  reply.set_has_more(page.has_more);
  co_return reply.SerializeAsString();
}

NodeService::Answer NodeService::HandlePin(const RpcCall& call) {
  CO_ASSIGN_OR_RETURN(const wire::PinRequest message, ParseWire<wire::PinRequest>(call.payload));
  const PinRequest request{static_cast<PinRequest::Action>(message.action()),
                           FromWire(message.pin()), MerchantsFromWire(message),
                           message.old_cursor()};
  auto handled = node_.HandlePin(FromWire(message.target()), request);
  CO_ASSIGN_OR_RETURN(const std::vector<Pin> pins, co_await handled);
  wire::Pins reply;
  for (const Pin& pin : pins) ToWire(pin, *reply.add_pins());
  co_return reply.SerializeAsString();
}

}  // namespace ordex

#include "cluster/rpc/wire_values.h"

#include "cluster/map_store.h"

namespace ordex {
namespace {

void ToWire(const Stamp& stamp, wire::Stamp& out) {
  out.set_version(stamp.version);
  out.set_term(stamp.term);
  out.set_seq(stamp.seq);
}

Stamp FromWire(const wire::Stamp& in) { return {in.version(), in.term(), in.seq()}; }

}  // namespace

void ToWire(const absl::Status& error, wire::Status& out) {
  out.set_fault(static_cast<uint32_t>(FaultOf(error)));
  out.mutable_message()->assign(MessageOf(error));
  out.set_field(FieldOf(error));
}

absl::Status FromWire(const wire::Status& in) {
  return WithField(MakeError(static_cast<Fault>(in.fault()), in.message()), in.field());
}

void ToWire(const ShardTarget& target, wire::Target& out) {
  out.set_shard(target.shard);
  out.set_index(target.index);
  out.set_map_version(target.map_version);
  out.set_pin(target.pin);
  out.set_request(target.tenant.request);
  out.set_tenant(target.tenant.id);
  out.set_priority(static_cast<uint32_t>(target.tenant.priority));
}

void ToWire(const FeedPosition& position, wire::FeedPosition& out) {
  out.set_seq(position.seq);
  out.set_move(position.move);
  out.set_rewind_seq(position.rewind_seq);
}

FeedPosition FromWire(const wire::FeedPosition& in) {
  return {in.seq(), in.move(), in.rewind_seq()};
}

ShardTarget FromWire(const wire::Target& in) {
  return {in.shard(),
          in.index(),
          in.map_version(),
          nullptr,
          {in.tenant(), static_cast<Priority>(in.priority()), in.request()},
          in.pin()};
}

void ToWire(std::vector<StoredOrder>& orders, wire::Orders& out) {
  for (StoredOrder& order : orders) {
    wire::Order& added = *out.add_orders();
    added.set_merchant(std::move(order.merchant));
    added.set_id(std::move(order.id));
    ToWire(order.stamp, *added.mutable_stamp());
    added.set_presence(static_cast<uint32_t>(order.presence));
    added.set_source(std::move(order.source));
  }
}

std::vector<StoredOrder> FromWire(wire::Orders& in) {
  std::vector<StoredOrder> orders;
  orders.reserve(in.orders_size());
  for (wire::Order& order : *in.mutable_orders()) {
    orders.push_back({order.merchant(), order.id(), FromWire(order.stamp()),
                      static_cast<Presence>(order.presence()), std::move(*order.mutable_source())});
  }
  return orders;
}

void ToWire(MovePage& page, wire::MovePage& out) {
  for (MovePage::Parcel& parcel : page.parcels) {
    wire::MovePage::Parcel& added = *out.add_parcels();
    added.set_to(parcel.to);
    added.set_bytes(std::move(parcel.bytes));
    added.set_hash(parcel.hash);
  }
  out.set_parcel_rows(page.parcel_rows);
  out.set_parcel_orders(page.parcel_orders);
  ToWire(page.to_mark, *out.mutable_to_mark());
  out.set_end_seq(page.end_seq);
  out.set_is_last(page.is_last);
  out.set_count(page.tally.count);
  out.set_digest(page.tally.digest);
  out.set_map_version(page.map_version);
}

MovePage FromWire(wire::MovePage& in) {
  MovePage page{
      {},           in.parcel_rows(), in.parcel_orders(),        FromWire(*in.mutable_to_mark()),
      in.end_seq(), in.is_last(),     {in.count(), in.digest()}, in.map_version()};
  for (wire::MovePage::Parcel& parcel : *in.mutable_parcels())
    page.parcels.push_back({parcel.to(), std::move(*parcel.mutable_bytes()), parcel.hash()});
  return page;
}

void ToWire(const GetRequest& request, wire::GetRequest& out) {
  out.set_with_source(request.with_source);
  for (const GetRequest::Key& key : request.keys) {
    wire::GetRequest::Key& added = *out.add_keys();
    if (key.merchant) added.set_merchant(*key.merchant);
    added.set_id(key.id);
  }
}

GetRequest FromWire(const wire::GetRequest& in) {
  GetRequest request{.with_source = in.with_source()};
  for (const wire::GetRequest::Key& key : in.keys()) {
    request.keys.push_back(
        {key.has_merchant() ? std::optional(key.merchant()) : std::nullopt, key.id()});
  }
  return request;
}

void ToWire(const WriteRequest& request, wire::WriteRequest& out) {
  out.set_may_extend_mapping(request.policy.may_extend_mapping);
  out.set_may_remove_personal(request.policy.may_remove_personal);
  out.set_whole_orders(request.policy.whole_orders);
  out.set_move_attempt(request.policy.move_attempt);
  for (const WriteOp& op : request.ops) {
    wire::WriteRequest::Op& added = *out.add_ops();
    added.set_kind(static_cast<uint32_t>(op.kind));
    added.set_detect_noop(op.detect_noop);
    added.set_return_source(op.return_source);

    added.set_precondition(static_cast<uint32_t>(op.precondition.kind));
    added.set_number(op.precondition.number);
    added.set_term(op.precondition.term);
    added.set_merchant(op.merchant);
    added.set_id(op.id);
    added.mutable_body()->assign(op.body);
    added.set_event_version(op.event.version);
    if (op.is_event()) added.set_event_source(op.event.source);
    if (!op.upsert.empty()) added.mutable_upsert()->assign(op.upsert);
  }
}

WriteRequest FromWire(const wire::WriteRequest& in) {
  WriteRequest request{
      {in.may_extend_mapping(), in.may_remove_personal(), in.whole_orders(), in.move_attempt()}};
  request.ops.reserve(in.ops_size());
  for (const wire::WriteRequest::Op& op : in.ops()) {
    request.ops.push_back(
        {static_cast<WriteOp::Kind>(op.kind()),
         op.detect_noop(),
         op.return_source(),

         {static_cast<Precondition::Kind>(op.precondition()), op.number(), op.term()},
         op.merchant(),
         op.id(),
         op.body(),
         op.upsert(),
         {op.event_version(), op.event_source()}});
  }
  return request;
}

std::string EncodeResults(std::span<const WriteResult> results) {
  wire::WriteResults out;
  for (const WriteResult& result : results) {
    wire::WriteResults::Result& added = *out.add_results();
    if (!result.status.ok()) ToWire(result.status, *added.mutable_error());
    added.set_outcome(static_cast<uint32_t>(result.outcome));
    ToWire(result.stamp, *added.mutable_stamp());
    if (!result.source.empty()) added.set_source(result.source);
  }
  return out.SerializeAsString();
}

absl::StatusOr<std::vector<WriteResult>> DecodeResults(const std::string& bytes) {
  ASSIGN_OR_RETURN(const wire::WriteResults in, ParseWire<wire::WriteResults>(bytes));
  std::vector<WriteResult> results;
  results.reserve(in.results_size());
  for (const wire::WriteResults::Result& result : in.results()) {
    results.push_back({result.has_error() ? FromWire(result.error()) : absl::OkStatus(),
                       static_cast<WriteResult::Outcome>(result.outcome()),
                       FromWire(result.stamp()), result.source()});
  }
  return results;
}

absl::Status AdoptFromWire(const wire::MapExchange& in, MapStore& maps) {
  if (in.map().empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(ClusterMap map, DecodeMap(in.map(), *maps.Current()));
  return maps.Adopt(std::move(map));
}

void ToWire(const Pin& pin, wire::Pin& out) {
  out.set_id(pin.id);
  out.set_owner(pin.owner);
  out.set_is_scroll(pin.is_scroll);
  out.set_opened_at(pin.opened_at);
  out.set_keep_alive_millis(pin.keep_alive_millis);
  out.mutable_shards()->Assign(pin.shards.begin(), pin.shards.end());
  out.mutable_indexes()->Assign(pin.indexes.begin(), pin.indexes.end());
  out.set_note(pin.note);
  out.set_cursor(pin.cursor);
}

Pin FromWire(const wire::Pin& in) {
  return {in.id(),
          in.owner(),
          in.is_scroll(),
          in.opened_at(),
          in.keep_alive_millis(),
          {in.shards().begin(), in.shards().end()},
          {in.indexes().begin(), in.indexes().end()},
          in.note(),
          in.cursor()};
}

void ToWire(const ShardFacts& facts, wire::ShardFacts& out) {
  out.set_orders(facts.orders);
  out.set_dead_rows(facts.dead_rows);
  out.set_bytes(facts.bytes);
  out.set_segments(facts.segments);
  out.set_seq(facts.seq);
  out.set_purged_seq(facts.purged_seq);
  out.set_purge_problem(facts.purge_problem);
  out.mutable_large_merchants()->insert(facts.large_merchants.begin(), facts.large_merchants.end());
  for (const auto [sum, last_seq] : facts.digest) {
    out.add_digest_sums(sum);
    out.add_digest_seqs(last_seq);
  }
  out.set_merges(facts.merges);
  out.set_merged_bytes(facts.merged_bytes);
  out.set_disk_free_bytes(facts.disk.free_bytes);
  out.set_disk_bytes(facts.disk.bytes);
}

ShardFacts FromWire(const wire::ShardFacts& in) {
  ShardFacts facts{.orders = in.orders(),
                   .dead_rows = in.dead_rows(),
                   .bytes = in.bytes(),
                   .segments = in.segments(),
                   .seq = in.seq(),
                   .purged_seq = in.purged_seq(),
                   .purge_problem = in.purge_problem(),
                   .large_merchants = {in.large_merchants().begin(), in.large_merchants().end()},
                   .merges = in.merges(),
                   .merged_bytes = in.merged_bytes(),
                   .disk = {in.disk_free_bytes(), in.disk_bytes()}};
  for (int i = 0; i < in.digest_sums_size(); ++i)
    facts.digest.push_back({in.digest_sums(i), in.digest_seqs(i)});
  return facts;
}

}  // namespace ordex

#pragma once

#include <span>
#include <vector>

#include "cluster/shard_client.h"
#include "cluster/wire.pb.h"

// Converts between our types and their messages. Only peers that know the secret are heard, so
// beyond parsing, a message is trusted. Include this only in files that talk to a peer.
namespace ordex {

class MapStore;

template <typename Message>
[[nodiscard]] absl::StatusOr<Message> ParseWire(const std::string& bytes) {
  Message message;
  if (message.ParseFromString(bytes)) return message;
  return Error(Fault::kInternal, "a peer sent a message that cannot be read");
}

template <typename Message>
[[nodiscard]] absl::StatusOr<Message> ParseWire(const absl::StatusOr<std::string>& reply) {
  return reply.ok() ? ParseWire<Message>(*reply) : reply.status();
}

void ToWire(const absl::Status& error, wire::Status& out);
[[nodiscard]] absl::Status FromWire(const wire::Status& in);

void ToWire(const ShardTarget& target, wire::Target& out);
[[nodiscard]] ShardTarget FromWire(const wire::Target& in);

void ToWire(const FeedPosition& position, wire::FeedPosition& out);
[[nodiscard]] FeedPosition FromWire(const wire::FeedPosition& in);

// These four take the sources out of their argument.
void ToWire(std::vector<StoredOrder>& orders, wire::Orders& out);
[[nodiscard]] std::vector<StoredOrder> FromWire(wire::Orders& in);

void ToWire(MovePage& page, wire::MovePage& out);
[[nodiscard]] MovePage FromWire(wire::MovePage& in);

void ToWire(const GetRequest& request, wire::GetRequest& out);
[[nodiscard]] GetRequest FromWire(const wire::GetRequest& in);

void ToWire(const WriteRequest& request, wire::WriteRequest& out);
// The result points into `in`.
[[nodiscard]] WriteRequest FromWire(const wire::WriteRequest& in);

[[nodiscard]] std::string EncodeResults(std::span<const WriteResult> results);
[[nodiscard]] absl::StatusOr<std::vector<WriteResult>> DecodeResults(const std::string& bytes);

// Adopts the message's map, if it has one.
[[nodiscard]] absl::Status AdoptFromWire(const wire::MapExchange& in, MapStore& maps);

void ToWire(const ShardFacts& facts, wire::ShardFacts& out);
[[nodiscard]] ShardFacts FromWire(const wire::ShardFacts& in);

void ToWire(const Pin& pin, wire::Pin& out);
[[nodiscard]] Pin FromWire(const wire::Pin& in);

template <typename Message>
void MerchantsToWire(const std::optional<std::vector<std::string>>& merchants, Message& out) {
  out.set_has_merchants(merchants.has_value());
  if (merchants) out.mutable_merchants()->Assign(merchants->begin(), merchants->end());
}

template <typename Message>
[[nodiscard]] std::optional<std::vector<std::string>> MerchantsFromWire(const Message& in) {
  if (!in.has_merchants()) return std::nullopt;
  return std::vector<std::string>(in.merchants().begin(), in.merchants().end());
}

}  // namespace ordex

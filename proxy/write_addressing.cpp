#include "proxy/write_addressing.h"

#include <algorithm>

#include "base/crypto.h"
#include "proxy/order_lookup.h"

namespace ordex {
namespace {

absl::Status Needed(std::string_view field) {
  return AboutField(
      field, Error(Fault::kBadDocument, "every order needs this field, as a string or a number"));
}

absl::Status CheckSize(std::string_view what, std::string_view text) {
  if (text.size() <= kMaxIdBytes) return absl::OkStatus();
  return BadArgument("the {} has {} bytes; the most allowed is {}", what, text.size(), kMaxIdBytes);
}

// Takes from the source what the op lacks. Returns whether the op has to be checked against the
// orders that have its id.
absl::StatusOr<bool> ReadAddress(const IndexView& index, Addressing addressing, JsonDocument& json,
                                 WriteOp& op) {
  const Schema& schema = index.schema();
  const Mapping& mapping = schema.mapping();
  const bool lacks_merchant = schema.is_order_index() && op.merchant.empty();
  if (schema.requires_routing() && op.merchant.empty())
    return BadArgument("the index's mapping says that routing is required");
  const bool by_source = addressing == Addressing::kBySource;
  const std::string_view id_field =
      mapping.id_field.empty() && (by_source || index.map().IsBehindOrdersAlias(index.entry()))
          ? "order_id"
          : std::string_view(mapping.id_field);
  const std::string_view source = op.is_put() || by_source ? op.body : op.upsert;
  if (!source.empty() && (lacks_merchant || (op.id.empty() && !id_field.empty()))) {
    const absl::StatusOr<const Json*> parsed = json.ParseObject(source);
    if (!parsed.ok()) return Reclassify(parsed.status(), Fault::kBadDocument);
    if (lacks_merchant) op.merchant = (*parsed)->At(mapping.merchant_field).text;
    if (op.id.empty()) op.id = (*parsed)->At(id_field).text;
  }
  if (lacks_merchant && op.merchant.empty() && (op.is_put() || by_source))
    return Needed(mapping.merchant_field);
  if (!op.id.empty()) return lacks_merchant && !by_source;
  if (by_source) return Needed(id_field);
  if (!op.is_put()) return BadArgument("this action needs an _id");
  op.id = RandomHex(10);
  return false;
}

// The merchants that have some id, as the writes of one request change that.
struct Owners {
  std::vector<std::string> live;
  std::vector<std::string> deleted;
};

// Returns false for a deletion that has nothing to do.
absl::StatusOr<bool> ChooseOwner(WriteOp& op, Owners& owners) {
  if (owners.live.size() > 1) return AmbiguousId(op.id);
  const bool is_delete = op.kind == WriteOp::Kind::kDelete;
  if (!owners.live.empty()) {
    if (!op.merchant.empty() && op.merchant != owners.live[0]) {
      return Error(Fault::kConflict,
                   "[{}]: the merchant {} has an order with this id; to give {} one too, name it "
                   "with routing",
                   op.id, Quoted(owners.live[0]), Quoted(op.merchant));
    }
    op.merchant = owners.live[0];
    if (is_delete) owners = {.deleted = {op.merchant}};
  } else if (!op.merchant.empty()) {
    owners.live = {op.merchant};
  } else if (!is_delete) {
    return Error(Fault::kNoDocument, "[{}]: document missing", op.id);
  } else if (owners.deleted.size() == 1) {
    op.merchant = owners.deleted[0];
  } else if (op.precondition.kind != Precondition::Kind::kNone) {
    // Without a merchant there is nowhere to remember the version against a late write.
    return Error(Fault::kConflict,
                 "[{}]: no order has this id; a versioned delete of it needs routing", op.id);
  }
  return !op.merchant.empty();
}

}  // namespace

Future<absl::Status> AddressWrites(const Services& services, const IndexView& index,
                                   Addressing addressing, std::span<WriteOp> ops,
                                   std::span<WriteResult> results, std::vector<bool>& is_pending) {
  const auto admit = [&](size_t i, const absl::StatusOr<bool>& goes_on) {
    absl::Status& status = results[i].status = goes_on.status();
    status.Update(CheckSize("id", ops[i].id));
    status.Update(CheckSize("merchant or routing", ops[i].merchant));
    if (index.schema().is_order_index() && !ops[i].merchant.empty())
      status.Update(index.caller().CheckMerchant(ops[i].merchant));
    is_pending[i] = status.ok() && *goes_on;
  };
  JsonDocument json;
  std::vector<bool> is_unrouted(ops.size());
  StringMap<Owners> owners;
  for (size_t i = 0; i < ops.size(); ++i) {
    const absl::StatusOr<bool> unrouted = ReadAddress(index, addressing, json, ops[i]);
    admit(i, unrouted.ok() ? absl::StatusOr<bool>(true) : unrouted);
    is_unrouted[i] = is_pending[i] && *unrouted;
    if (is_unrouted[i]) owners.try_emplace(ops[i].id);
  }
  if (owners.empty()) co_return absl::OkStatus();

  std::vector<std::string> ids;
  for (const auto& [id, none] : owners) ids.push_back(id);
  auto lookup = FindByIds(services, index, std::move(ids), false);
  absl::StatusOr<std::vector<StoredOrder>> found = co_await lookup;
  if (!found.ok()) {
    for (size_t i = 0; i < ops.size(); ++i) {
      if (is_unrouted[i]) ops[i].merchant.clear();  // As it came, for the next try.
    }
    co_return found.status();
  }
  for (StoredOrder& order : *found) {
    (order.presence == Presence::kTombstone ? owners[order.id].deleted : owners[order.id].live)
        .push_back(std::move(order.merchant));
  }
  for (size_t i = 0; i < ops.size(); ++i) {
    const auto known = owners.find(ops[i].id);
    if (is_unrouted[i]) {
      admit(i, ChooseOwner(ops[i], known->second));
    } else if (is_pending[i] &&
               known != owners.end()) {  // A routed write changes what later ones find.
      std::erase(known->second.live, ops[i].merchant);
      if (ops[i].kind != WriteOp::Kind::kDelete) known->second.live.push_back(ops[i].merchant);
    }
  }
  co_return absl::OkStatus();
}

}  // namespace ordex

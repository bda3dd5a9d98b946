#include "cluster/migration_codec.h"

#include <array>

#include "index/schema/schema.h"

namespace ordex {
namespace {

void Encode(const MigrationRequest& request, pb::MigrationRequest& out) {
  out.set_kind(static_cast<uint32_t>(request.kind));
  out.set_subject(request.subject);
  out.set_before(request.before);
  out.mutable_statuses()->Assign(request.statuses.begin(), request.statuses.end());
  out.set_cluster(request.cluster);
  out.set_spread(request.spread);
  out.set_definition(request.definition);
  out.set_rate(request.rate);
}

MigrationRequest Decode(const pb::MigrationRequest& in) {
  return {static_cast<MoveKind>(in.kind()),
          in.subject(),
          in.before(),
          ToVector(in.statuses()),
          in.cluster(),
          in.spread(),
          in.definition(),
          in.rate()};
}

void Encode(const Migration& migration, pb::Migration& out) {
  out.set_id(migration.id);
  Encode(migration.request, *out.mutable_request());
  out.set_state(static_cast<uint32_t>(migration.state));
  out.set_is_scheduled(migration.is_scheduled);
  out.set_created_at(migration.created_at);
  out.set_started_at(migration.started_at);
  out.set_ended_at(migration.ended_at);
  out.set_runner(migration.runner);
  out.set_beat(migration.beat);
  out.set_next_slot(migration.next_slot);
  out.set_total_orders(migration.total_orders);
  out.set_total_bytes(migration.total_bytes);
  out.set_moved_orders(migration.moved_orders);
  out.set_longest_fence_millis(migration.longest_fence_millis);
  out.set_problem(migration.problem);
}

Migration Decode(const pb::Migration& in) {
  return {in.id(),
          Decode(in.request()),
          static_cast<Migration::State>(in.state()),
          in.is_scheduled(),
          in.created_at(),
          in.started_at(),
          in.ended_at(),
          in.runner(),
          in.beat(),
          in.next_slot(),
          in.total_orders(),
          in.total_bytes(),
          in.moved_orders(),
          in.longest_fence_millis(),
          in.problem()};
}

void Encode(const Move& move, pb::Move& out) {
  out.set_number(move.number);
  out.set_kind(static_cast<uint32_t>(move.kind));
  out.set_phase(static_cast<uint32_t>(move.phase));
  out.set_phase_since(move.phase_since);
  out.set_attempt(move.attempt);
  out.set_index(move.index);
  out.set_merchant(move.merchant);
  out.mutable_from()->Assign(move.from.begin(), move.from.end());
  out.mutable_to()->Assign(move.to.begin(), move.to.end());
  out.set_follows_slot(move.follows_slot);
  out.set_is_cold(move.is_cold);
  out.set_before(move.before);
  out.mutable_statuses()->Assign(move.statuses.begin(), move.statuses.end());
  if (move.rebuilt) EncodeIndex(*move.rebuilt, *out.mutable_rebuilt());
  for (const auto& [shard, source] : move.sources) {
    pb::Move::Source& added = *out.add_sources();
    added.set_shard(shard);
    added.set_start_seq(source.start_seq);
    added.mutable_read_seqs()->insert(source.read_seqs.begin(), source.read_seqs.end());
  }
  out.mutable_targets()->Assign(move.targets.begin(), move.targets.end());
  out.set_copied_orders(move.copied_orders);
}

absl::StatusOr<Move> Decode(const pb::Move& in, const ClusterMap& previous) {
  Move move{.number = in.number(),
            .kind = static_cast<MoveKind>(in.kind()),
            .phase = static_cast<Phase>(in.phase()),
            .phase_since = in.phase_since(),
            .attempt = in.attempt(),
            .index = in.index(),
            .merchant = in.merchant(),
            .from = ToVector(in.from()),
            .to = ToVector(in.to()),
            .follows_slot = in.follows_slot(),
            .is_cold = in.is_cold(),
            .before = in.before(),
            .statuses = ToVector(in.statuses()),
            .targets = ToVector(in.targets()),
            .copied_orders = in.copied_orders()};
  if (in.has_rebuilt()) {
    ASSIGN_OR_RETURN(move.rebuilt, DecodeIndex(in.rebuilt(), previous));
  }
  for (const pb::Move::Source& source : in.sources()) {
    move.sources[source.shard()] = {source.start_seq(),
                                    {source.read_seqs().begin(), source.read_seqs().end()}};
  }
  return move;
}

}  // namespace

std::string_view NameOf(MoveKind kind) {
  constexpr std::array<std::string_view, 4> kNames = {"archive", "merchant", "rebalance",
                                                      "reindex"};
  return kNames[static_cast<size_t>(kind)];
}

std::string_view NameOf(Phase phase) {
  constexpr std::array<std::string_view, 5> kNames = {"copying", "replaying", "fenced", "releasing",
                                                      "undoing"};
  return kNames[static_cast<size_t>(phase)];
}

std::string EncodeMove(const Move& move) {
  pb::Move stored;
  Encode(move, stored);
  return stored.SerializeAsString();
}

absl::StatusOr<Move> DecodeMove(const std::string& bytes) {
  pb::Move stored;
  if (!stored.ParseFromString(bytes)) return Error(Fault::kInternal, "a move cannot be read");
  return Decode(stored, {});
}

void EncodeIndex(const IndexEntry& index, pb::ClusterMap::Index& out) {
  out.set_id(index.id);
  out.set_first_id(index.first_id);
  out.set_mapped_at(index.mapped_at);
  out.set_mapping(EncodeMapping(index.schema->mapping()));
  if (index.archived_before) out.set_archived_before(*index.archived_before);
}

absl::StatusOr<IndexEntry> DecodeIndex(const pb::ClusterMap::Index& stored,
                                       const ClusterMap& previous) {
  IndexEntry index{
      .id = stored.id(), .first_id = stored.first_id(), .mapped_at = stored.mapped_at()};
  if (stored.has_archived_before()) index.archived_before = stored.archived_before();
  ASSIGN_OR_RETURN(Mapping mapping, DecodeMapping(stored.mapping()));
  const IndexEntry* known = previous.FindIndex(index.id);
  if (known != nullptr && known->schema->mapping().version == mapping.version) {
    index.schema = known->schema;
  } else {
    ASSIGN_OR_RETURN(index.schema, Schema::Compile(std::move(mapping)));
  }
  return index;
}

void EncodeMigrations(const ClusterMap& map, pb::ClusterMap& stored) {
  for (const Migration& migration : map.migrations) Encode(migration, *stored.add_migrations());
  if (map.move) Encode(*map.move, *stored.mutable_move());
  for (const auto& [index, schedule] : map.schedules) {
    pb::ArchiveSchedule& out = *stored.add_schedules();
    Encode(schedule.request, *out.mutable_request());
    out.set_age_millis(schedule.age_millis);
    out.set_minute_of_day(schedule.minute_of_day);
    out.set_zone(schedule.zone);
    out.set_next_at(schedule.next_at);
  }
}

absl::Status DecodeMigrations(const pb::ClusterMap& stored, const ClusterMap& previous,
                              ClusterMap& map) {
  for (const pb::Migration& in : stored.migrations()) map.migrations.push_back(Decode(in));
  for (const pb::ArchiveSchedule& in : stored.schedules()) {
    map.schedules[in.request().subject()] = {Decode(in.request()), in.age_millis(),
                                             in.minute_of_day(), in.zone(), in.next_at()};
  }
  if (stored.has_move()) {
    ASSIGN_OR_RETURN(map.move, Decode(stored.move(), previous));
  }
  return absl::OkStatus();
}

}  // namespace ordex

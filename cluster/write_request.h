#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "index/value.h"

namespace ordex {

inline constexpr size_t kMaxIdBytes = 512;

// What must hold for a write to be applied.
struct Precondition {
  enum class Kind : uint8_t {
    kNone,
    kAbsent,
    kPresent,
    kVersionIs,     // An ETag.
    kSeqIs,         // Elasticsearch's if_seq_no and if_primary_term.
    kVersionBelow,  // Its external versions: the order, or its tombstone, then takes `number`.
    kVersionAtMost,
  };
  Kind kind = Kind::kNone;
  int64_t number = 0;
  int64_t term = 0;

  [[nodiscard]] bool sets_version() const { return kind >= Kind::kVersionBelow; }
};

// Of two events for one field the higher version wins, and then the source that sorts later.
struct EventStamp {
  int64_t version = 0;
  std::string source;  // Without tabs or line breaks.
};

// One write to one order. Its views must stay valid until the result is in.
struct WriteOp {
  enum class Kind : uint8_t {
    kPut,
    kMergePatch,  // `body` is a JSON merge patch.
    kUpdate,      // `body` is Elasticsearch's partial document.
    kDelete,
    kSetByEvent,  // `body` has the fields.
    kDeleteByEvent,
    kErase,   // Removes the personal fields, for good.
    kImport,  // A put that is skipped if it changes nothing.
    // The same, but it gives way to deletes, to events, and to the writes whose seq is above
    // `precondition.number`.
    kLoad,
    // These two are only for a move.
    kStage,  // `body` is a parcel, and `precondition.number` its hash. It must be the request's
             // only op.
    kMark,   // Replaces a row that the move hides with a marker.
    // These two are only for a restore, and do nothing if the shard has a row for the order.
    // `precondition.number` is its version.
    kRestore,  // `body` is the row's text, which for a tombstone has no source.
    kRestoreMarker,
  };
  Kind kind = Kind::kPut;
  bool detect_noop = true;  // Whether a patch that changes nothing is skipped.
  bool return_source = false;

  Precondition precondition;
  std::string merchant;  // In a plain index: the routing value, if any.
  std::string id;
  std::string_view body;
  std::string_view upsert;  // What kUpdate stores if there is no order yet.
  EventStamp event;

  [[nodiscard]] bool is_put() const {
    return kind == Kind::kPut || kind == Kind::kImport || kind == Kind::kLoad;
  }
  [[nodiscard]] bool is_event() const {
    return kind == Kind::kSetByEvent || kind == Kind::kDeleteByEvent;
  }
  [[nodiscard]] bool IsForSameOrderAs(const WriteOp& other) const {
    return id == other.id && merchant == other.merchant;
  }
};

// What the writer's key and API allow and demand.
struct WritePolicy {
  bool may_extend_mapping = false;
  bool may_remove_personal = true;  // If not, personal fields that a write leaves out are kept.
  bool whole_orders = false;        // Orders must have a merchant, an id and a believable time.
  uint64_t move_attempt = 0;        // Move::attempt, if a move is writing.

  auto operator<=>(const WritePolicy&) const = default;
};

// Lets a shard apply a request once, however often it is sent.
struct WriteTicket {
  std::string request_id;  // Empty if it is never sent again.
  // If an earlier attempt may have been applied: when the first one was sent.
  std::optional<std::chrono::steady_clock::time_point> in_doubt_since;
};

// Applied in order. Each write succeeds or fails by itself. Writes that follow each other for one
// order are folded in memory, and indexed and logged as one.
struct WriteRequest {
  WritePolicy policy;
  std::vector<WriteOp> ops;

  [[nodiscard]] size_t size_in_bytes() const {
    size_t bytes = 0;
    for (const WriteOp& op : ops) bytes += sizeof(op) + op.body.size() + op.upsert.size();
    return bytes;
  }
};

struct WriteResult {
  enum class Outcome : uint8_t {
    kCreated,
    kUpdated,
    kUnchanged,
    kDeleted,
    kNotFound,
    kArchived,  // Nothing was done: the write is for the order's cold shard.
  };

  absl::Status status;
  Outcome outcome = Outcome::kNotFound;
  Stamp stamp;
  std::string source;  // If asked for: as stored, or as it was before its deletion.
};

}  // namespace ordex

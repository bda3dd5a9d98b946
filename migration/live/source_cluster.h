#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/json_client.h"

namespace ordex {

// A reply, with its JSON parsed. Movable, and what points into it stays valid.
class ParsedReply {
 public:
  [[nodiscard]] static absl::StatusOr<ParsedReply> Of(absl::StatusOr<std::string> body);
  [[nodiscard]] const Json& root() const { return *state_->root; }
  const Json& operator[](std::string_view name) const { return root()[name]; }

 private:
  struct State {
    std::string body;
    JsonDocument json{kReplyLimits};
    const Json* root = nullptr;
  };
  std::unique_ptr<State> state_ = std::make_unique<State>();
};

// 0 if it is none.
[[nodiscard]] int64_t IntegerIn(const Json& json);

// Names a document of an index.
struct DocumentKey {
  std::string routing;
  std::string id;

  bool operator==(const DocumentKey&) const = default;
  // Of a hit, or of an entry of _mget's reply.
  [[nodiscard]] static DocumentKey Of(const Json& hit) {
    return {std::string(hit["_routing"].text), std::string(hit["_id"].text)};
  }
};

// The reply's "docs" have an entry for each key, in order. Fails if any of them does.
[[nodiscard]] absl::StatusOr<ParsedReply> GetDocuments(JsonClient& client, std::string_view index,
                                                       const std::vector<DocumentKey>& keys);

// Reads one shard of an Elasticsearch index in the order of its writes, each document once and as
// it is now. It holds nothing open on the cluster, so it can go on from any point at any later
// time.
class ShardPager {
 public:
  // Starts after the sequence number `after`, which is -1 for the beginning.
  ShardPager(JsonClient& client, std::string_view index, int64_t shard, int64_t after,
             bool with_source);

  // Ends at the latest write that could be searched when it was first called.
  [[nodiscard]] bool done() const { return last_ && after_ >= *last_; }
  // A search's reply, which may have no hits.
  [[nodiscard]] absl::StatusOr<ParsedReply> Next();
  // It has given everything up to this sequence number.
  [[nodiscard]] int64_t after() const { return after_; }

 private:
  absl::StatusOr<ParsedReply> Search(int64_t up_to, int64_t size, std::string_view order,
                                     bool with_source);

  JsonClient& client_;
  std::string target_;
  int64_t after_;
  bool with_source_;
  std::optional<int64_t> last_;
  int64_t window_ = 0;
};

}  // namespace ordex

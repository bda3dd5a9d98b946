#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <mutex>

#include "cluster/rpc/rpc_server.h"
#include "node/node.h"

namespace ordex {

// Answers the calls of proxies and other nodes, by turning each into a call on the Node. It logs
// those for a user's request that break or take `slow_call`, and at the debug level all of them.
class NodeService {
 public:
  NodeService(Node& node, MapStore& maps, std::string folder_id,
              std::chrono::milliseconds slow_call)
      : node_(node), maps_(maps), folder_id_(std::move(folder_id)), slow_call_(slow_call) {}

  using Answer = Future<absl::StatusOr<std::string>>;
  Answer Handle(const RpcCall& call);
  // Lets go of the snapshots of proxies that have died. Call it now and then.
  void DropOldReaders();

 private:
  struct KeptReader {
    std::chrono::steady_clock::time_point expiry;
    std::unique_ptr<HitReader> reader;
  };

  Answer Dispatch(const RpcCall& call);
  Answer Search(const RpcCall& call);
  Answer Fetch(const RpcCall& call);
  Answer Get(const RpcCall& call);
  Answer ReadChanges(const RpcCall& call);
  Answer Write(const RpcCall& call);
  Answer Flush(const RpcCall& call);
  Answer HandlePin(const RpcCall& call);
  Answer Describe(const RpcCall& call);
  Answer ReadSegments(const RpcCall& call);
  Answer ExchangeMap(const RpcCall& call);
  Answer Replicate(const RpcCall& call);
  Answer SurveyMove(const RpcCall& call);
  Answer ReadMove(const RpcCall& call);
  // Under a new number if `number` is 0.
  uint64_t KeepReader(std::unique_ptr<HitReader> reader, uint64_t number);
  std::unique_ptr<HitReader> TakeReader(uint64_t number);

  Node& node_;
  MapStore& maps_;
  const std::string folder_id_;
  const std::chrono::milliseconds slow_call_;
  std::mutex mutex_;  // Guards the members below.
  std::map<uint64_t, KeptReader>
      readers_;  // Searches whose page is still to be fetched, and scans.
  // Starts from the clock, so that a number from before a restart names nothing.
  uint64_t last_reader_ = std::chrono::system_clock::now().time_since_epoch().count();
};

}  // namespace ordex

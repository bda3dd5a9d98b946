#include "cli/standalone.h"

#include "base/crypto.h"
#include "base/log.h"
#include "base/text.h"
#include "cluster/embedded_map_store.h"
#include "cluster/map_edits.h"
#include "cluster/migration_edits.h"
#include "migration/mover.h"
#include "node/data_folder.h"
#include "node/node.h"
#include "proxy/proxy.h"

namespace ordex {
namespace {

absl::StatusOr<std::string> KeptAdminKey(const DataFolder& folder) {
  const std::string path = folder.path() + "/admin.key";
  absl::StatusOr<std::string> text = ReadFile(path);
  if (!text.ok() && FaultOf(text.status()) == Fault::kNotFound) {
    text = "ordex_" + RandomHex(24) + '\n';
    RETURN_IF_ERROR(WriteFileDurably(path, *text));
  }
  RETURN_IF_ERROR(text.status());
  if (Trim(*text).empty())
    return BadArgument("{} is empty; remove it to get a new admin key", path);
  Log(Severity::kInfo, "the admin key is in {}", path);
  return std::string(Trim(*text));
}

}  // namespace

// Each is stopped before those above it.
struct Standalone::Parts {
  DataFolder folder;
  std::unique_ptr<MapStore> maps;
  std::unique_ptr<Node> node;

  std::optional<Mover> mover;
  std::unique_ptr<Proxy> proxy;
  std::unique_ptr<TcpServer> server;
};

Standalone::Standalone(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}

Standalone::~Standalone() = default;

absl::StatusOr<std::unique_ptr<Standalone>> Standalone::Start(const Options& options) {
  ASSIGN_OR_RETURN(DataFolder folder, DataFolder::Open(options.data, "serve"));
  std::unique_ptr<Parts> parts(new Parts{std::move(folder)});
  std::string admin_key = options.admin_key;
  if (admin_key.empty()) {
    ASSIGN_OR_RETURN(admin_key, KeptAdminKey(parts->folder));
  }
  ASSIGN_OR_RETURN(parts->maps, EmbeddedMapStore::Open(parts->folder.storage()));
  RETURN_IF_ERROR(parts->maps->Update([&](ClusterMap& map) {
    if (Migration* active = ActiveMigration(map))
      active->runner.clear();  // It ended with the last run.
    if (map.id.empty()) map.id = RandomHex(8);
    if (!map.clusters.empty()) return absl::OkStatus();
    RETURN_IF_ERROR(AddCluster("hot-1", Tier::kHot, options.hot_shards, 0, map));
    return AddCluster("cold-1", Tier::kCold, 1, 0, map);
  }));
  parts->node = std::make_unique<Node>(Node::Mode::kAlone, options.data, parts->folder.storage(),
                                       *parts->maps, options.node);
  for (ShardId shard = 1; shard < parts->maps->Current()->next_shard_id; ++shard)
    RETURN_IF_ERROR(parts->node->OpenShard(shard).status());
  if (options.runs_migrations) parts->mover.emplace(*parts->maps, *parts->node);
  parts->proxy = std::make_unique<Proxy>(
      Proxy::Parts{
          *parts->maps, *parts->node, parts->folder.storage(),
          std::bind_front(EstimateMigration, std::ref(*parts->maps), std::ref(*parts->node)),
          options.data, options.listen.ToString(), options.monitor},
      admin_key);
  RETURN_IF_ERROR(parts->proxy->Start());
  ASSIGN_OR_RETURN(parts->server,
                   StartHttpServer(options.listen, options.tls, parts->proxy->handler()));
  return std::unique_ptr<Standalone>(new Standalone(std::move(parts)));
}

const Address& Standalone::address() const { return parts_->server->address(); }

MapStore& Standalone::maps() const { return *parts_->maps; }

ShardClient& Standalone::shards() const { return *parts_->node; }

absl::Status Standalone::Stop() {
  parts_->server.reset();
  parts_->proxy.reset();
  parts_->mover.reset();
  return parts_->node->FlushAll();
}

}  // namespace ordex

#include "cli/examples.h"

#include <array>

namespace ordex {
namespace {

struct Example {
  std::string_view command;
  std::string_view line;
};

constexpr std::array kExamples = {
    Example{"ordex", "ordex serve --data ~/ordex-data"},
    Example{"ordex", "ordex sample | ordex import -"},
    Example{"ordex", "ordex search shop-1 --status paid"},
    Example{"ordex", "ordex COMMAND --help"},
    Example{"ordex serve", "ordex serve --data ~/ordex-data"},
    Example{"ordex serve", "ordex serve --config /etc/ordex/ordex.toml"},
    Example{"ordex proxy",
            "ordex proxy --data ~/proxy --listen 127.0.0.1:9200 --etcd http://127.0.0.1:2379"},
    Example{"ordex node",
            "ordex node --data ~/node --listen 127.0.0.1:9301 --etcd http://127.0.0.1:2379 "
            "--cluster hot-1"},
    Example{"ordex config", "ordex config > ordex.toml"},
    Example{"ordex import", "ordex import orders.jsonl.gz"},
    Example{
        "ordex import",
        "ordex import export.csv --merchant acme --map order_id=Invoice --money major --dry-run"},
    Example{"ordex import", "ordex import --from http://127.0.0.1:9201/orders --follow"},
    Example{"ordex load", "ordex load pipeline.toml --from tables/ --dry-run"},
    Example{"ordex consume", "ordex consume --brokers 127.0.0.1:9092 --topic order-events"},
    Example{"ordex search", "ordex search shop-1 --status paid,shipped -q teapot --sort=-amount"},
    Example{"ordex sample", "ordex sample --orders 1000 | ordex import -"},
    Example{"ordex sql", "ordex sql 'SELECT status, count(*) FROM orders GROUP BY status'"},
    Example{"ordex admin", "ordex admin status"},
    Example{"ordex admin", "ordex admin COMMAND --help"},
    Example{"ordex admin status", "ordex admin status --json"},
    Example{"ordex admin route", "ordex admin route shop-1 --order 1001"},
    Example{"ordex admin cluster", "ordex admin cluster add big --tier dedicated --shards 4"},
    Example{"ordex admin archive", "ordex admin archive --older-than 180d --dry-run"},
    Example{"ordex admin archive", "ordex admin archive --older-than 180d --daily 03:00"},
    Example{"ordex admin merchant", "ordex admin merchant move shop-1 --to big"},
    Example{"ordex admin rebalance", "ordex admin rebalance --dry-run"},
    Example{"ordex admin reindex", "ordex admin reindex orders --mapping mapping.json"},
    Example{"ordex admin migration", "ordex admin migration list"},
    Example{"ordex admin migration", "ordex admin migration pause 1"},
    Example{"ordex admin buffer", "ordex admin buffer --window 10s"},
    Example{"ordex admin erase", "ordex admin erase --buyer b-1042"},
    Example{"ordex admin patch",
            R"(ordex admin patch --where "status = 'payed'" --set '{"status": "paid"}' --dry-run)"},
    Example{"ordex admin view",
            "ordex admin view create daily --by merchant_id,status --grain day --sum amount"},
    Example{"ordex admin view", "ordex admin view advise"},
    Example{"ordex admin node", "ordex admin node drain 127.0.0.1:9301"},
    Example{"ordex admin zone", "ordex admin zone drain a"},
    Example{"ordex admin key",
            "ordex admin key create --merchant shop-1 --scope read,write --qps 100"},
    Example{"ordex admin key", "ordex admin key create --all-merchants --scope metrics"},
    Example{"ordex admin key", "ordex admin key list"},
    Example{"ordex admin check", "ordex admin check --quick"},
    Example{"ordex admin slow", "ordex admin slow --json"},
    Example{"ordex admin alerts", "ordex admin alerts --json"},
    Example{"ordex admin backup", "ordex admin backup ~/ordex-backups --keep 14"},
    Example{"ordex admin backup", "ordex admin backup ~/ordex-backups --verify"},
    Example{"ordex admin restore", "ordex admin restore ~/ordex-backups"},
    Example{"ordex admin restore", "ordex admin restore ~/ordex-backups --backup 3"},
};

}  // namespace

std::string ExamplesOf(std::string_view command) {
  std::string text;
  for (const Example& example : kExamples) {
    if (example.command == command)
      text.append(text.empty() ? "Examples:\n  " : "\n  ").append(example.line);
  }
  return text;
}

}  // namespace ordex

# Prometheus's form of the alerts that ordex sends to its webhook, at the default limits, and a few
# that only an outsider can raise. Every proxy reports the same shards, hence the `max by`.
# It expects the scrape job to be named ordex.
groups:
  - name: ordex
    rules:
      - alert: OrdexProbeFailed
        expr: max by (cluster, shard) (ordex_shard_probe_failed) > 0
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: Shard {{ $labels.shard }} of {{ $labels.cluster }} failed its probe; run `ordex admin check`

      - alert: OrdexCopyDamaged
        expr: max by (cluster, shard) (ordex_shard_damaged) > 0
        labels: {severity: critical}
        annotations:
          summary: A copy of shard {{ $labels.shard }} of {{ $labels.cluster }} is damaged; run `ordex admin check`

      - alert: OrdexShardNotServed
        expr: max by (cluster, shard) (ordex_shard_copies) == 0
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: Shard {{ $labels.shard }} of {{ $labels.cluster }} is not served

      - alert: OrdexRed
        expr: min(ordex_health) == 2
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Some orders are not served, or a restore is unfinished; see `ordex admin status`

      - alert: OrdexCopyLost
        expr: 0 < max by (cluster, shard) (ordex_shard_copies) < max by (cluster, shard) (ordex_shard_copies_wanted)
        for: 30s
        labels: {severity: warning}
        annotations:
          summary: Shard {{ $labels.shard }} of {{ $labels.cluster }} has too few copies

      - alert: OrdexShardOversized
        expr: max by (cluster, shard) (ordex_shard_orders) > 20e6
        labels: {severity: warning}
        annotations:
          summary: Shard {{ $labels.shard }} of {{ $labels.cluster }} is too large; `ordex admin status` says what to do

      - alert: OrdexSlowQueries
        expr: increase(ordex_slow_queries_total[5m]) >= 10
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has many slow reads; see `ordex admin slow`"

      - alert: OrdexMoveStuck
        expr: max(ordex_migration_idle_seconds) >= 600
        labels: {severity: warning}
        annotations:
          summary: A migration makes no progress; see `ordex admin migration list`

      - alert: OrdexDiskLow
        expr: min by (node) (ordex_node_disk_free_bytes / ordex_node_disk_bytes) < 0.1
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: Under a tenth of the disk of {{ $labels.node }} is free

      - alert: OrdexRequestsFail
        expr: rate(ordex_requests_failed_total[5m]) > 0.01 * sum without (route) (rate(ordex_request_duration_seconds_count[5m]))
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Over 1% of the requests to {{ $labels.instance }} end in a 5xx

      - alert: OrdexEtcdUnreachable
        expr: ordex_map_store_up == 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot reach etcd, which a failover needs"

      - alert: OrdexDown
        expr: up{job="ordex"} == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot be scraped"

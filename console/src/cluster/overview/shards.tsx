import { useState } from 'preact/hooks';

import { capitalised, formatBytes, formatCount, formatNumber } from '../../lib/format';
import { Badge, Bar, Card } from '../../ui/layout';
import { Pager } from '../../ui/pager';
import { Table } from '../../ui/table';
import { type Cluster, HealthBadge, type Node, type Shard } from '../status';

const pageSize = 16;
const urgency = { red: 0, yellow: 1, green: 2 };

function Copies({ shard, nodes }: { shard: Shard; nodes: Node[] }) {
  const copies = [
    ...(shard.primary ? [[shard.primary, 'primary']] : []),
    ...shard.replicas.map((name) => [name, 'replica']),
    ...shard.joining.map((name) => [name, 'joining']),
  ];
  return (
    <>
      <div class="badges">
        {copies.map(([name, role]) => {
          const isDown = nodes.some((node) => node.name === name && !node.up);
          return (
            <Badge key={name} tone={isDown ? 'bad' : role === 'joining' ? 'warn' : 'plain'}>
              {name} · {role}
              {isDown && ', down'}
            </Badge>
          );
        })}
      </div>
      {shard.problem && <small class="problem">{shard.problem}</small>}
    </>
  );
}

// One cluster's shards, those in trouble first.
export function Shards({ cluster, nodes }: { cluster: Cluster; nodes: Node[] }) {
  const [page, setPage] = useState(1);
  const shards = cluster.shards.toSorted((a, b) => urgency[a.health] - urgency[b.health]);
  const silent = shards.filter(({ orders }) => orders === null).length;
  const note = [
    `${capitalised(cluster.tier)} tier`,
    formatCount(shards.length, 'shard'),
    ...(silent > 0
      ? [`${silent} did not answer`]
      : [formatCount(cluster.orders, 'order'), formatBytes(cluster.bytes)]),
  ];
  return (
    <Card title={cluster.name} note={note.join(' · ')}>
      <div class="shards">
        <Table
          label={`Shards of ${cluster.name}`}
          rows={shards.slice((page - 1) * pageSize, page * pageSize)}
          keyOf={({ id }) => id}
          columns={[
            { title: 'Shard', cell: ({ id }) => id },
            { title: 'Health', cell: ({ health }) => <HealthBadge health={health} /> },
            { title: 'Orders', kind: 'number', cell: ({ orders }) => formatNumber(orders) },
            { title: 'Size', kind: 'number', cell: ({ bytes }) => formatBytes(bytes) },
            {
              title: 'Share',
              cell: ({ orders }) => (
                <Bar share={(orders ?? 0) / cluster.orders} label="Share of the cluster’s orders" />
              ),
            },
            {
              title: 'Copies',
              kind: 'fill',
              cell: (shard) => <Copies shard={shard} nodes={nodes} />,
            },
          ]}
        />
      </div>
      {shards.length > pageSize && (
        <Pager page={page} size={pageSize} total={shards.length} onPage={setPage} />
      )}
    </Card>
  );
}

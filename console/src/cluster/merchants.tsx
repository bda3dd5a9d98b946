// The largest merchants, and how unevenly the orders are spread.
import { RefreshCw, Store } from 'lucide-preact';
import { useState } from 'preact/hooks';

import { linkTo } from '../lib/address';
import { type Api, segment } from '../lib/api';
import { formatCount, formatNumber, formatRatio, formatShare, none, sum } from '../lib/format';
import { textOf } from '../lib/json';
import { useSession } from '../lib/session';
import { queryOrders } from '../lib/sql';
import { useQuery } from '../lib/use_query';
import { Bar, Card, Stat } from '../ui/layout';
import { Empty, Loaded } from '../ui/notice';
import { Table } from '../ui/table';
import { StartDialog } from './moves/start_dialog';
import { type Status, useStatus } from './status';

const largestSql = 'SELECT merchant_id, count(*) FROM orders GROUP BY 1 ORDER BY 2 DESC LIMIT 20';
const totalsSql = 'SELECT count(*), count(DISTINCT merchant_id) FROM orders';

async function homeOf(api: Api, merchant: string, signal: AbortSignal): Promise<string> {
  const path = `/v1/admin/merchants/${segment(merchant)}/route`;
  const { cluster, shards } = await api.call<{ cluster: string; shards: { id: number }[] }>(path, {
    signal,
  });
  return `${cluster}, ${shards.length === 1 ? `shard ${shards[0]?.id}` : `${shards.length} shards`}`;
}

async function loadMerchants(api: Api, signal: AbortSignal) {
  const [top, totals] = await Promise.all([
    queryOrders(api, { query: largestSql }, signal),
    queryOrders(api, { query: totalsSql }, signal),
  ]);
  const largest = await Promise.all(
    top.rows.map(async ([id, orders]) => ({
      name: textOf(id),
      orders: Number(orders),
      home: await homeOf(api, textOf(id), signal).catch(() => 'Unknown'),
    })),
  );
  const [orders = 0, merchants = 0] = totals.rows[0]?.map(Number) ?? [];
  return { largest, orders, merchants };
}

type Sizes = Awaited<ReturnType<typeof loadMerchants>>;

function Skew({ sizes, status }: { sizes: Sizes; status?: Status }) {
  const counts = sizes.largest.map(({ orders }) => orders);
  const hot = (status?.clusters ?? [])
    .filter(({ tier }) => tier === 'hot')
    .flatMap(({ shards }) => shards.flatMap(({ orders }) => orders ?? []));
  return (
    <dl class="stats">
      <Stat label="Merchants" note={`With ${formatCount(sizes.orders, 'order')}`}>
        {formatNumber(sizes.merchants)}
      </Stat>
      <Stat label="The ten largest" note="Of all orders">
        {formatShare(sum(counts.slice(0, 10)) / sizes.orders)}
      </Stat>
      <Stat label="Merchant skew" note="The largest to the mean">
        {formatRatio(((counts[0] ?? 0) * sizes.merchants) / sizes.orders)}
      </Stat>
      <Stat label="Shard skew" note="The fullest hot shard to the mean">
        {sum(hot) > 0 ? formatRatio((Math.max(...hot) * hot.length) / sum(hot)) : none}
      </Stat>
    </dl>
  );
}

function Largest({ sizes, onMove }: { sizes: Sizes; onMove: (merchant: string) => void }) {
  return (
    <Table
      label="Largest merchants"
      rows={sizes.largest}
      keyOf={({ name }) => name}
      columns={[
        {
          title: 'Merchant',
          cell: ({ name }) => <a href={linkTo('/orders', { merchant: name })}>{name}</a>,
        },
        { title: 'Lives on', cell: ({ home }) => home },
        { title: 'Orders', kind: 'number', cell: ({ orders }) => formatNumber(orders) },
        {
          title: 'Share',
          kind: 'fill',
          cell: ({ orders }) => (
            <div class="share">
              <span>{formatShare(orders / sizes.orders)}</span>
              <Bar share={orders / sizes.orders} label="Share of all orders" />
            </div>
          ),
        },
        {
          title: 'Actions',
          kind: 'actions',
          cell: ({ name }) => (
            <button type="button" class="button small" onClick={() => onMove(name)}>
              Move
            </button>
          ),
        },
      ]}
    />
  );
}

export function Merchants() {
  const { api } = useSession();
  const query = useQuery('merchants', (signal) => loadMerchants(api, signal));
  const status = useStatus();
  const [moving, setMoving] = useState<string>();
  const refresh = (
    <button type="button" class="button icon" aria-label="Refresh" onClick={query.reload}>
      <RefreshCw />
    </button>
  );
  return (
    <>
      {!!query.data?.orders && <Skew sizes={query.data} status={status.data} />}
      <Card title="Largest merchants" note="By their orders in every tier." actions={refresh}>
        <Loaded query={query}>
          {(sizes) =>
            sizes.orders > 0 ? (
              <Largest sizes={sizes} onMove={setMoving} />
            ) : (
              <Empty icon={Store} title="No merchant has orders yet" />
            )
          }
        </Loaded>
      </Card>
      {moving !== undefined && (
        <StartDialog
          merchant={moving}
          onStarted={() => (location.hash = '/cluster/moves')}
          onClose={() => setMoving(undefined)}
        />
      )}
    </>
  );
}

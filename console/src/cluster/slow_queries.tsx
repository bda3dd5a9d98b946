import { Gauge } from 'lucide-preact';

import { formatMillis, formatNumber } from '../lib/format';
import { formatTime } from '../lib/time';
import { Card } from '../ui/layout';
import { Empty, Loaded } from '../ui/notice';
import { Table } from '../ui/table';
import { useWatched } from './status';

interface SlowQuery {
  shape: string;
  key: string;
  count: number;
  total_ms: number;
  max_ms: number;
  last_at: string;
  last_request_id: string;
}

function SlowTable({ queries }: { queries: SlowQuery[] }) {
  return (
    <Table
      label="Slow queries"
      rows={queries}
      keyOf={({ key, shape }) => `${key} ${shape}`}
      columns={[
        { title: 'Shape', kind: 'fill', cell: ({ shape }) => <code>{shape}</code> },
        { title: 'Key', cell: ({ key }) => key },
        { title: 'Count', kind: 'number', cell: ({ count }) => formatNumber(count) },
        { title: 'Total', kind: 'number', cell: (query) => formatMillis(query.total_ms) },
        { title: 'Slowest', kind: 'number', cell: (query) => formatMillis(query.max_ms) },
        {
          title: 'Last request',
          cell: (query) => (
            <>
              {formatTime(query.last_at)}
              <small>{query.last_request_id}</small>
            </>
          ),
        },
      ]}
    />
  );
}

export function SlowQueries() {
  const query = useWatched<{ threshold_ms: number; queries: SlowQuery[] }>(
    '/v1/admin/slow-queries',
  );
  const note =
    query.data &&
    `Those over ${formatMillis(query.data.threshold_ms)} on this proxy, most total time first.`;
  return (
    <Card title="Slow queries" note={note}>
      <Loaded query={query}>
        {({ queries }) =>
          queries.length > 0 ? (
            <SlowTable queries={queries} />
          ) : (
            <Empty icon={Gauge} title="No query has been slow" />
          )
        }
      </Loaded>
    </Card>
  );
}

import { ChartColumn, RefreshCw } from 'lucide-preact';

import type { Address } from '../lib/address';
import { formatNumber } from '../lib/format';
import { useSession } from '../lib/session';
import { queryOrders } from '../lib/sql';
import { useQuery } from '../lib/use_query';
import { PageHeader } from '../ui/layout';
import { Empty, Failure, Loading, Notice } from '../ui/notice';
import { Builder } from './builder';
import { ChartCard } from './chart_card';
import { reportOf } from './report';
import { SqlCard } from './sql_card';
import { maxRows, rowOf, statementOf } from './statement';
import { TableCard } from './table_card';

export function ReportsPage({ address }: { address: Address }) {
  const { api } = useSession();
  const report = reportOf(address);
  const statement = statementOf(report);
  const key = JSON.stringify(statement);
  const { data, previous, error, reload } = useQuery(key, async (signal) => {
    const result = await queryOrders(api, statement, signal);
    const rows = result.rows.slice(0, maxRows).map((cells) => rowOf(report, cells));
    return { key, report, rows, isCut: result.rows.length > maxRows, servedBy: result.served_by };
  });
  const shown = data ?? previous;
  return (
    <>
      <PageHeader title="Reports">
        <button type="button" class="button icon" aria-label="Refresh" onClick={reload}>
          <RefreshCw />
        </button>
      </PageHeader>
      <div class="report">
        <Builder address={address} report={report} />
        <div class="stack" aria-busy={!data && !error}>
          <Failure error={error} isStale={!!data} onRetry={reload} />
          {!shown && !error && <Loading />}
          {shown?.isCut && (
            <Notice tone="warn">
              Only the first {formatNumber(maxRows)} rows are here, so the chart is incomplete.
              Shorten the period, or group more coarsely.
            </Notice>
          )}
          {shown?.rows.length === 0 && (
            <div class="card results">
              <Empty icon={ChartColumn} title="Nothing to report">
                No orders match. Try a longer period, or fewer filters.
              </Empty>
            </div>
          )}
          {shown && shown.rows.length > 0 && (
            <div class="results stack">
              <ChartCard address={address} report={shown.report} rows={shown.rows} />
              <TableCard key={shown.key} report={shown.report} rows={shown.rows} />
            </div>
          )}
          <SqlCard statement={statement} servedBy={data?.servedBy} />
        </div>
      </div>
    </>
  );
}

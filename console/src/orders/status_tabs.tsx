import type { Address } from '../lib/address';
import { formatNumber, sum } from '../lib/format';
import { Tabs } from '../ui/tabs';
import type { OrderList } from './order';
import { compareStatuses } from './status';

// `all` counts the orders of any status or none.
export function StatusTabs(props: { address: Address; list?: OrderList; all?: number }) {
  const { address, list } = props;
  const current = address.get('status');
  const counts = new Map(Object.entries(list?.counts?.status ?? {}));
  const statuses = [...new Set([...counts.keys(), current])].filter(Boolean).sort(compareStatuses);
  const countOf = (status: string) =>
    counts.get(status) ?? sum(status.split(',').map((each) => counts.get(each.trim()) ?? 0));
  const tabs = ['', ...statuses].map((status) => ({
    name: status,
    href: address.with({ status, page: '' }),
    content: (
      <>
        {status || 'All'}{' '}
        {list && (
          <span class="count">{formatNumber(status ? countOf(status) : (props.all ?? 0))}</span>
        )}
      </>
    ),
  }));
  return <Tabs label="Status" tabs={tabs} current={current} />;
}

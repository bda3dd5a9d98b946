import type { Address } from '../lib/address';
import { formatNumber, sum } from '../lib/format';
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
  return (
    <nav class="tabs" aria-label="Status">
      {['', ...statuses].map((status) => (
        <a
          key={status}
          href={address.with({ status, page: '' })}
          aria-current={status === current && 'page'}
        >
          {status || 'All'}{' '}
          {list && (
            <span class="count">{formatNumber(status ? countOf(status) : (props.all ?? 0))}</span>
          )}
        </a>
      ))}
    </nav>
  );
}

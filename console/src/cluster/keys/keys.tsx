import { KeyRound, Plus } from 'lucide-preact';
import { useState } from 'preact/hooks';

import { formatNumber } from '../../lib/format';
import { formatTime } from '../../lib/time';
import { Badge, Card } from '../../ui/layout';
import { Empty, Loaded } from '../../ui/notice';
import { Pager } from '../../ui/pager';
import { Table } from '../../ui/table';
import { useWatched } from '../status';
import { QuotaDialog, RevokeDialog } from './change_dialogs';
import { CreateDialog } from './create_dialog';
import type { Key } from './quota';

const pageSize = 25;
const maxMerchantsShown = 5;

interface Change {
  Dialog: typeof QuotaDialog;
  subject: Key;
}

function reachOf({ all_merchants, merchants }: Key): string {
  if (all_merchants) return 'All merchants';
  const more = merchants.length - maxMerchantsShown;
  return merchants.slice(0, maxMerchantsShown).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

function limitsOf({ qps, concurrency }: Key): string {
  const limits = [
    qps > 0 && `${formatNumber(qps)} a second`,
    concurrency > 0 && `${formatNumber(concurrency)} at once`,
  ];
  return limits.filter(Boolean).join(', ') || 'No limit';
}

function KeyTable({ keys, onChange }: { keys: Key[]; onChange: (change: Change) => void }) {
  const [wanted, setPage] = useState(1);
  const page = Math.min(wanted, Math.ceil(keys.length / pageSize));
  const button = (label: string, change: Change) => (
    <button type="button" class="button small" onClick={() => onChange(change)}>
      {label}
    </button>
  );
  return (
    <>
      <Table
        label="Keys"
        rows={keys.slice((page - 1) * pageSize, page * pageSize)}
        keyOf={({ id }) => id}
        columns={[
          {
            title: 'Key',
            cell: ({ name, id }) => (
              <>
                {name || 'Unnamed'}
                <small>{id}</small>
              </>
            ),
          },
          { title: 'Merchants', kind: 'fill', cell: reachOf },
          {
            title: 'Scopes',
            cell: ({ scopes }) => (
              <div class="badges">
                {scopes.map((scope) => (
                  <Badge key={scope} tone={scope === 'personal' ? 'warn' : 'plain'}>
                    {scope}
                  </Badge>
                ))}
              </div>
            ),
          },
          {
            title: 'Quota',
            cell: (key) => (
              <>
                {limitsOf(key)}
                <small>
                  {key.timeout} time-out, {key.priority} priority
                </small>
              </>
            ),
          },
          { title: 'Created', cell: (key) => formatTime(key.created_at) },
          {
            title: 'Actions',
            kind: 'actions',
            cell: (subject) => (
              <div class="actions">
                {button('Quota', { Dialog: QuotaDialog, subject })}
                {button('Revoke', { Dialog: RevokeDialog, subject })}
              </div>
            ),
          },
        ]}
      />
      {keys.length > pageSize && (
        <Pager page={page} size={pageSize} total={keys.length} onPage={setPage} />
      )}
    </>
  );
}

export function Keys() {
  const query = useWatched<{ keys: Key[] }>('/v1/admin/keys');
  const [isCreating, setIsCreating] = useState(false);
  const [change, setChange] = useState<Change>();
  const [search, setSearch] = useState('');
  const matches = (key: Key) =>
    [key.name, key.id, ...key.merchants].some((text) =>
      text.toLowerCase().includes(search.trim().toLowerCase()),
    );
  const actions = (
    <>
      <input
        type="search"
        aria-label="Find a key"
        placeholder="Name, id or merchant"
        value={search}
        onInput={(event) => setSearch(event.currentTarget.value)}
      />
      <button type="button" class="button primary" onClick={() => setIsCreating(true)}>
        <Plus />
        New key
      </button>
    </>
  );
  return (
    <>
      <Card title="Keys and quotas" note="Newest first." actions={actions}>
        <Loaded query={query}>
          {({ keys }) =>
            keys.some(matches) ? (
              <KeyTable keys={keys.filter(matches).reverse()} onChange={setChange} />
            ) : (
              <Empty icon={KeyRound} title={keys.length > 0 ? 'No key matches' : 'No keys yet'}>
                A key lets a merchant’s staff or programs see that merchant’s orders, and no others.
              </Empty>
            )
          }
        </Loaded>
      </Card>
      {isCreating && <CreateDialog onCreated={query.reload} onClose={() => setIsCreating(false)} />}
      {change && (
        <change.Dialog
          subject={change.subject}
          onChanged={() => {
            setChange(undefined);
            query.reload();
          }}
          onClose={() => setChange(undefined)}
        />
      )}
    </>
  );
}

import { useState } from 'preact/hooks';

import { capitalised, formatMillis, formatNumber, none } from '../../lib/format';
import { formatTime } from '../../lib/time';
import { Badge, Card } from '../../ui/layout';
import { Pager } from '../../ui/pager';
import { Table } from '../../ui/table';
import { type Migration, stateTones, subjectOf } from './migration';

const pageSize = 15;

const durationOf = ({ started_at, ended_at }: Migration) =>
  started_at && ended_at ? formatMillis(Date.parse(ended_at) - Date.parse(started_at)) : none;

export function History({ migrations }: { migrations: Migration[] }) {
  const [page, setPage] = useState(1);
  return (
    <Card title="Past moves">
      <Table
        label="Past moves"
        rows={migrations.slice((page - 1) * pageSize, page * pageSize)}
        keyOf={({ id }) => id}
        columns={[
          {
            title: 'Move',
            cell: (move) =>
              `${move.id}. ${capitalised(move.kind)}${move.scheduled ? ', daily' : ''}`,
          },
          { title: 'State', cell: ({ state }) => <Badge tone={stateTones[state]}>{state}</Badge> },
          {
            title: 'Subject',
            kind: 'fill',
            cell: (move) => (
              <>
                {subjectOf(move)}
                {move.problem && <small class="problem">{move.problem}</small>}
              </>
            ),
          },
          { title: 'Moved', kind: 'number', cell: (move) => formatNumber(move.moved_orders) },
          { title: 'Took', kind: 'number', cell: durationOf },
          { title: 'Ended', cell: (move) => formatTime(move.ended_at) },
        ]}
      />
      {migrations.length > pageSize && (
        <Pager page={page} size={pageSize} total={migrations.length} onPage={setPage} />
      )}
    </Card>
  );
}

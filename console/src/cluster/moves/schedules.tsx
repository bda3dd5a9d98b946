import { useState } from 'preact/hooks';

import { useSession } from '../../lib/session';
import { formatTime } from '../../lib/time';
import { FormDialog } from '../../ui/dialog';
import { Card } from '../../ui/layout';
import { Table } from '../../ui/table';
import type { Schedule } from './migration';

export function Schedules(props: { schedules: Schedule[]; onChange: () => void }) {
  const { api } = useSession();
  const [ending, setEnding] = useState<string>();
  async function end(index: string) {
    await api.call('/v1/admin/archive', { body: { index, daily: 'off' } });
    setEnding(undefined);
    props.onChange();
  }
  return (
    <Card title="Daily archives">
      <Table
        label="Daily archives"
        rows={props.schedules}
        keyOf={({ index }) => index}
        columns={[
          { title: 'Index', cell: ({ index }) => index },
          { title: 'Older than', cell: (schedule) => schedule.older_than },
          { title: 'Statuses', kind: 'fill', cell: ({ status }) => status.join(', ') || 'Any' },
          { title: 'At', cell: ({ daily, tz }) => `${daily} ${tz}` },
          { title: 'Next run', cell: (schedule) => formatTime(schedule.next_at) },
          {
            title: 'Actions',
            kind: 'actions',
            cell: ({ index }) => (
              <button type="button" class="button small" onClick={() => setEnding(index)}>
                End
              </button>
            ),
          },
        ]}
      />
      {ending !== undefined && (
        <FormDialog
          title={`End the daily archive of ${ending}?`}
          submit="End it"
          dangerous
          onSubmit={() => end(ending)}
          onClose={() => setEnding(undefined)}
        >
          <p>Orders that are archived stay so.</p>
        </FormDialog>
      )}
    </Card>
  );
}

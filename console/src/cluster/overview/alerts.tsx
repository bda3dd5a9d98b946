import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';

import { capitalised } from '../../lib/format';
import { formatTime } from '../../lib/time';
import { Badge, Card } from '../../ui/layout';
import { Loaded, Notice } from '../../ui/notice';
import { Pager } from '../../ui/pager';
import { Table } from '../../ui/table';
import { useWatched } from '../status';

interface Alert {
  rule: string;
  subject: string;
  severity: 'warning' | 'critical';
  summary: string;
  since: string;
}

interface AlertsReply {
  webhook: boolean;
  webhook_problem?: string;
  alerts: Alert[];
}

const pageSize = 10;

const isCritical = (alert: Alert) => alert.severity === 'critical';

function AlertTable({ alerts }: { alerts: Alert[] }) {
  const [wanted, setPage] = useState(1);
  const page = Math.min(wanted, Math.ceil(alerts.length / pageSize));
  const sorted = alerts.toSorted((a, b) => Number(isCritical(b)) - Number(isCritical(a)));
  return (
    <>
      <Table
        label="Alerts"
        rows={sorted.slice((page - 1) * pageSize, page * pageSize)}
        columns={[
          {
            title: 'Severity',
            cell: (alert) => (
              <Badge tone={isCritical(alert) ? 'bad' : 'warn'}>{capitalised(alert.severity)}</Badge>
            ),
          },
          { title: 'Rule', cell: ({ rule }) => capitalised(rule.replaceAll('_', ' ')) },
          { title: 'Subject', cell: ({ subject }) => subject },
          { title: 'Summary', kind: 'fill', cell: ({ summary }) => summary },
          { title: 'Since', cell: ({ since }) => formatTime(since) },
        ]}
      />
      {alerts.length > pageSize && (
        <Pager page={page} size={pageSize} total={alerts.length} onPage={setPage} />
      )}
    </>
  );
}

export function Alerts({ actions }: { actions: ComponentChildren }) {
  const query = useWatched<AlertsReply>('/v1/admin/alerts');
  const note =
    query.data && (query.data.webhook ? 'They also go to a webhook.' : 'No webhook is set.');
  return (
    <Card title="Alerts" note={note} actions={actions}>
      <Loaded query={query}>
        {({ alerts, webhook_problem }) => (
          <>
            {webhook_problem && (
              <Notice tone="warn">The webhook’s last delivery failed: {webhook_problem}</Notice>
            )}
            {alerts.length > 0 ? (
              <AlertTable alerts={alerts} />
            ) : (
              <Notice tone="good">No alert is firing.</Notice>
            )}
          </>
        )}
      </Loaded>
    </Card>
  );
}

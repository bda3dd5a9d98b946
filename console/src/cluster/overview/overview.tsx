import { Plus, Stethoscope } from 'lucide-preact';
import { useState } from 'preact/hooks';

import { capitalised, formatBytes, formatCount, formatNumber, sum } from '../../lib/format';
import { Stat } from '../../ui/layout';
import { Loaded, Notice } from '../../ui/notice';
import { subjectOf } from '../moves/migration';
import { healths, type Status, useStatus } from '../status';
import { AddClusterDialog } from './add_cluster_dialog';
import { Alerts } from './alerts';
import { CheckDialog } from './check_dialog';
import { Nodes } from './nodes';
import { Shards } from './shards';

const tiers = ['hot', 'dedicated', 'cold'];

function Summary({ status }: { status: Status }) {
  const shards = status.clusters.flatMap((cluster) => cluster.shards);
  const silent = shards.filter(({ orders }) => orders === null).length;
  const lacking = silent > 0 && `Without ${formatCount(silent, 'shard')} that did not answer`;
  const healthy = shards.filter(({ health }) => health === 'green').length;
  const up = status.nodes.filter((node) => node.up).length;
  const { tone, label } = healths[status.health];
  return (
    <dl class="stats">
      <Stat label="Health" note={`${healthy} of ${formatCount(shards.length, 'shard')} healthy`}>
        <span class={`health ${tone}`}>{label}</span>
      </Stat>
      <Stat label="Orders" note={lacking || `In ${formatCount(status.clusters.length, 'cluster')}`}>
        {formatNumber(sum(shards.map(({ orders }) => orders ?? 0)))}
      </Stat>
      <Stat label="Size" note={lacking || 'Of one copy'}>
        {formatBytes(sum(shards.map(({ bytes }) => bytes ?? 0)))}
      </Stat>
      {status.nodes.length > 0 ? (
        <Stat
          label="Nodes up"
          note={status.settled ? 'Copies are in place' : 'Copies are due to move'}
        >
          {up} of {status.nodes.length}
        </Stat>
      ) : (
        <Stat label="Nodes" note="No separate nodes">
          One process
        </Stat>
      )}
    </dl>
  );
}

function Notices({ status }: { status: Status }) {
  const { problem, restoring, migration, advice } = status;
  return (
    <>
      {problem && <Notice tone="bad">{problem}</Notice>}
      {restoring && <Notice tone="warn">A backup is being restored.</Notice>}
      {migration && (
        <Notice tone="info">
          <a href="#/cluster/moves">Move {migration.id}</a> is {migration.state}: {migration.kind},{' '}
          {subjectOf(migration)}.
        </Notice>
      )}
      {advice.map(({ problem, command }) => (
        <Notice key={problem} tone="warn">
          <p>
            {capitalised(problem)}. See <a href="#/cluster/moves">Moves</a>, or run:
          </p>
          <code>{command}</code>
        </Notice>
      ))}
    </>
  );
}

export function Overview() {
  const query = useStatus();
  const [dialog, setDialog] = useState<'check' | 'add'>();
  const close = () => setDialog(undefined);
  const checkButton = (
    <button type="button" class="button" onClick={() => setDialog('check')}>
      <Stethoscope />
      Run a check
    </button>
  );
  return (
    <>
      <Loaded query={query}>
        {(status) => (
          <>
            <Summary status={status} />
            <Notices status={status} />
            <Alerts actions={checkButton} />
            {status.nodes.length > 0 && <Nodes nodes={status.nodes} onChange={query.reload} />}
            {status.clusters
              .toSorted((a, b) => tiers.indexOf(a.tier) - tiers.indexOf(b.tier))
              .map((cluster) => (
                <Shards key={cluster.name} cluster={cluster} nodes={status.nodes} />
              ))}
            <div class="actions">
              <button type="button" class="button" onClick={() => setDialog('add')}>
                <Plus />
                Add a cluster
              </button>
            </div>
          </>
        )}
      </Loaded>
      {dialog === 'check' && <CheckDialog onClose={close} />}
      {dialog === 'add' && <AddClusterDialog onAdded={query.reload} onClose={close} />}
    </>
  );
}

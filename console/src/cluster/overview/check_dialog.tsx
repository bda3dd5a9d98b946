import { useState } from 'preact/hooks';

import { formatCount } from '../../lib/format';
import { useSession } from '../../lib/session';
import { FormDialog } from '../../ui/dialog';
import { Select } from '../../ui/field';
import { Badge } from '../../ui/layout';
import { Notice } from '../../ui/notice';
import { type Column, Table } from '../../ui/table';

type Step = 'probe' | 'checksums' | 'copies';

interface ShardCheck extends Record<Step, 'ok' | 'failed' | 'skipped'> {
  id: number;
  cluster: string;
  problems: string[];
}

interface Check {
  ok: boolean;
  shards: ShardCheck[];
}

const depths = [
  ['full', 'Probes, checksums and copies'],
  ['quick', 'Only the probes, which is quick'],
] as const;
const tones = { ok: 'good', failed: 'bad', skipped: 'plain' } as const;

const stepColumn = (title: string, step: Step): Column<ShardCheck> => ({
  title,
  cell: (shard) => <Badge tone={tones[shard[step]]}>{shard[step]}</Badge>,
});

function Outcome({ check }: { check: Check }) {
  const failed = check.shards.filter(({ problems }) => problems.length > 0);
  const shards = formatCount(check.shards.length, 'shard');
  return (
    <>
      <Notice tone={check.ok ? 'good' : 'bad'}>
        {check.ok ? `${shards} passed.` : `${failed.length} of ${shards} failed.`}
      </Notice>
      <Table
        label="Check"
        rows={[...new Set([...failed, ...check.shards])]}
        columns={[
          {
            title: 'Shard',
            kind: 'fill',
            cell: ({ id, cluster, problems }) => (
              <>
                {id} of {cluster}
                {problems.map((problem) => (
                  <small key={problem} class="problem">
                    {problem}
                  </small>
                ))}
              </>
            ),
          },
          stepColumn('Probe', 'probe'),
          stepColumn('Checksums', 'checksums'),
          stepColumn('Copies', 'copies'),
        ]}
      />
    </>
  );
}

export function CheckDialog({ onClose }: { onClose: () => void }) {
  const { api } = useSession();
  const [depth, setDepth] = useState('full');
  const [check, setCheck] = useState<Check>();
  async function run() {
    setCheck(undefined);
    const body = depth === 'quick' ? { quick: true } : {};
    setCheck(await api.call<Check>('/v1/admin/check', { body }));
  }
  return (
    <FormDialog
      title="Check the shards"
      submit={check ? 'Run again' : 'Run'}
      onSubmit={run}
      onClose={onClose}
    >
      <Select
        label="Depth"
        hint="Checking everything takes longer, the more orders there are."
        options={depths}
        value={depth}
        onValue={setDepth}
      />
      {check && <Outcome check={check} />}
    </FormDialog>
  );
}

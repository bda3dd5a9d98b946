import { useState } from 'preact/hooks';

import { segment } from '../../lib/api';
import { formatBytes, none } from '../../lib/format';
import { useSession } from '../../lib/session';
import { FormDialog } from '../../ui/dialog';
import { Badge, Card } from '../../ui/layout';
import { Table } from '../../ui/table';
import type { Node } from '../status';

const verbOf = (node: Node) => (node.drained ? 'Undrain' : 'Drain');

function State({ node }: { node: Node }) {
  return (
    <>
      <div class="badges">
        <Badge tone={node.up ? 'good' : 'bad'}>{node.up ? 'Up' : 'Down'}</Badge>
        {node.drained && <Badge tone="warn">{node.copies > 0 ? 'Draining' : 'Drained'}</Badge>}
      </div>
      {node.problem && <small class="problem">{node.problem}</small>}
    </>
  );
}

export function Nodes({ nodes, onChange }: { nodes: Node[]; onChange: () => void }) {
  const { api } = useSession();
  const [chosen, setChosen] = useState<Node>();
  async function toggleDrain(node: Node) {
    const path = `/v1/admin/nodes/${segment(node.name)}/${verbOf(node).toLowerCase()}`;
    await api.call(path, { method: 'POST' });
    setChosen(undefined);
    onChange();
  }
  return (
    <Card title="Nodes">
      <Table
        label="Nodes"
        rows={nodes}
        keyOf={({ name }) => name}
        columns={[
          { title: 'Node', cell: ({ name }) => name },
          { title: 'Cluster', cell: ({ cluster }) => cluster },
          { title: 'Zone', cell: ({ zone }) => zone || none },
          { title: 'State', kind: 'fill', cell: (node) => <State node={node} /> },
          { title: 'Copies', kind: 'number', cell: ({ copies }) => copies },
          { title: 'Primaries', kind: 'number', cell: ({ primaries }) => primaries },
          {
            title: 'Disk free',
            kind: 'number',
            cell: (node) =>
              node.disk_bytes
                ? `${formatBytes(node.disk_free_bytes)} of ${formatBytes(node.disk_bytes)}`
                : none,
          },
          {
            title: 'Actions',
            kind: 'actions',
            cell: (node) => (
              <button type="button" class="button small" onClick={() => setChosen(node)}>
                {verbOf(node)}
              </button>
            ),
          },
        ]}
      />
      {chosen && (
        <FormDialog
          title={`${verbOf(chosen)} ${chosen.name}?`}
          submit={verbOf(chosen)}
          onSubmit={() => toggleDrain(chosen)}
          onClose={() => setChosen(undefined)}
        >
          <p>
            {chosen.drained
              ? 'It gets its share of the copies again.'
              : 'Its copies go to the cluster’s other nodes. If too few remain, the shards go on with fewer replicas.'}
          </p>
        </FormDialog>
      )}
    </Card>
  );
}

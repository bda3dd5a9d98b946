import type { SqlResult, Statement } from '../lib/sql';
import { CopyButton } from '../ui/copy_button';
import { Badge, Card } from '../ui/layout';

export function SqlCard(props: { statement: Statement; servedBy: SqlResult['served_by'] }) {
  const { query, params = [] } = props.statement;
  const actions = (
    <>
      {props.servedBy && (
        <Badge tone={props.servedBy === 'scan' ? 'info' : 'good'}>Served by {props.servedBy}</Badge>
      )}
      <CopyButton text={query} label="Copy" />
    </>
  );
  return (
    <Card title="SQL" actions={actions}>
      <div class="padded stack">
        <pre>{query}</pre>
        {params.length > 0 && (
          <pre class="muted">
            {params.map((value, place) => `$${place + 1} = ${JSON.stringify(value)}`).join('\n')}
          </pre>
        )}
      </div>
    </Card>
  );
}

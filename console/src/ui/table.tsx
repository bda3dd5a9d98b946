import type { ComponentChildren } from 'preact';

export interface Column<Row> {
  title: string;
  // `number` and `actions` go to the right, and `fill` takes the spare width.
  kind?: 'number' | 'actions' | 'fill';
  cell: (row: Row) => ComponentChildren;
}

interface Props<Row> {
  label: string;
  columns: (Column<Row> | false)[];
  rows: Row[];
  keyOf?: (row: Row) => string | number;
  // On a phone each row becomes a block of labelled values, or else the table scrolls sideways.
  narrow?: 'blocks' | 'scroll';
}

export function Table<Row>({ label, rows, keyOf, narrow = 'blocks', ...props }: Props<Row>) {
  const columns = props.columns.filter((column) => column !== false);
  return (
    <div class={`table ${narrow}`}>
      <table aria-label={label}>
        <thead>
          <tr>
            {columns.map(({ title, kind }) => (
              <th key={title} scope="col" data-kind={kind}>
                <span class={kind === 'actions' ? 'unseen' : undefined}>{title}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, place) => (
            <tr key={keyOf?.(row) ?? place}>
              {columns.map(({ title, kind, cell }) => (
                <td key={title} data-title={title} data-kind={kind}>
                  <div class="cell">{cell(row)}</div>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

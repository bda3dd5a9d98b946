import { useState } from 'preact/hooks';

import { Card } from '../ui/layout';
import { Pager } from '../ui/pager';
import { type Column, Table } from '../ui/table';
import { formatValue, labelOf } from './labels';
import type { Report } from './report';
import type { Row } from './statement';

const pageSize = 10;

export function TableCard({ report, rows }: { report: Report; rows: Row[] }) {
  const [page, setPage] = useState(1);
  const { by, split } = report;
  const hasCurrencies = rows.some(({ currency }) => currency !== rows[0]?.currency);
  const values = report.measures.map((measure, place): Column<Row> => ({
    title: measure.label,
    kind: 'number',
    cell: (row) => formatValue(row.values[place] ?? '', measure, row.currency),
  }));
  return (
    <Card title="Table">
      <Table
        label="Report"
        narrow="scroll"
        rows={rows.slice((page - 1) * pageSize, page * pageSize)}
        columns={[
          { title: by.label, cell: (row) => labelOf(row.group, by) },
          !!split && { title: split.label, cell: (row) => labelOf(row.series) },
          hasCurrencies && { title: 'Currency', cell: (row) => labelOf(row.currency || null) },
          ...values,
        ]}
      />
      <Pager page={page} size={pageSize} total={rows.length} onPage={setPage} />
    </Card>
  );
}

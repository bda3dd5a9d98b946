// A report's SQL, and the reading of its rows.
import { type Json, textOf } from '../lib/json';
import type { Statement } from '../lib/sql';
import { startOfDay, timeZone } from '../lib/time';
import { hasMoney, type Report } from './report';

// One more is asked for, to learn whether there are more.
export const maxRows = 10_000;

export function statementOf(report: Report): Required<Statement> {
  const params: (string | string[])[] = [];
  const bind = (value: string | string[]) => `$${params.push(value)}`;

  const keys = [report.by, report.split]
    .filter((dimension) => dimension !== undefined)
    .map(({ sql, name }) => sql.replace(/ZONE(?=\))/, () => bind(timeZone)) + ` AS ${name}`);
  // Amounts in different currencies must not be added up.
  if (hasMoney(report)) keys.push('currency');
  const values = report.measures.map(({ sql, name }) => `${sql} AS ${name}`);

  const conditions = [
    report.firstDay && `created_at >= ${bind(startOfDay(report.firstDay))}`,
    report.lastDay && `created_at < ${bind(startOfDay(report.lastDay, 1))}`,
    report.merchant && `merchant_id = ${bind(report.merchant)}`,
    report.statuses.length > 0 && `status = ANY(${bind(report.statuses)})`,
  ].filter(Boolean);

  // The latest first, and then the largest.
  const order = report.by.grain ? [1, keys.length + 1] : [keys.length + 1];
  const lines = [
    `SELECT ${[...keys, ...values].join(',\n       ')}`,
    report.subject === 'items' ? 'FROM orders, unnest(items) i' : 'FROM orders',
    conditions.length > 0 && `WHERE ${conditions.join('\n  AND ')}`,
    `GROUP BY ${keys.map((_, place) => place + 1).join(', ')}`,
    `ORDER BY ${order.map((place) => `${place} DESC NULLS LAST`).join(', ')}`,
    `LIMIT ${maxRows + 1}`,
  ];
  return { query: lines.filter(Boolean).join('\n'), params };
}

export interface Row {
  group: string | null;
  series: string | null;
  currency: string;
  values: string[]; // For each measure, its digits; empty for NULL.
}

export function rowOf(report: Report, cells: Json[]): Row {
  const keyOf = (cell?: Json) => (cell === null ? null : textOf(cell));
  const firstValue = cells.length - report.measures.length;
  return {
    group: keyOf(cells[0]),
    series: report.split ? keyOf(cells[1]) : null,
    currency: hasMoney(report) ? textOf(cells[firstValue - 1]) : '',
    values: cells.slice(firstValue).map(textOf),
  };
}

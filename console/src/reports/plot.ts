// Arranges a report's rows, all of one currency, as the series of a chart.
import type { Grain } from './catalog';
import { labelOf } from './labels';
import type { Report } from './report';
import type { Row } from './statement';

const maxGroups = 15;
const maxSeries = 8;
const maxTimes = 2000;

export interface Plot {
  labels: string[];
  // For each label, the value's digits; empty where there is none.
  series: { label: string; values: string[] }[];
  notes: string[]; // What was left out.
}

function largestFirst(rows: Row[], key: 'group' | 'series', measure: number) {
  const sizes = new Map<string | null, number>();
  for (const row of rows)
    sizes.set(row[key], (sizes.get(row[key]) ?? 0) + Number(row.values[measure]));
  return [...sizes].sort(([, a], [, b]) => b - a).map(([name]) => name);
}

// From the first to the last, with those that have no orders, so that the axis is even.
function timesOf(rows: Row[], grain: Grain): string[] {
  const present = [...new Set(rows.flatMap(({ group }) => group ?? []))].sort();
  const last = new Date(present.at(-1) ?? NaN);
  const times: string[] = [];
  for (const time = new Date(present[0] ?? NaN); time <= last;) {
    if (times.push(time.toISOString().slice(0, 10)) > maxTimes) return present;
    if (grain === 'month') time.setUTCMonth(time.getUTCMonth() + 1);
    else time.setUTCDate(time.getUTCDate() + (grain === 'week' ? 7 : 1));
  }
  return times;
}

export function plotOf(report: Report, rows: Row[], measure: number): Plot {
  const { by, split } = report;
  const allGroups = by.grain ? timesOf(rows, by.grain) : largestFirst(rows, 'group', measure);
  const groups = by.grain ? allGroups : allGroups.slice(0, maxGroups);
  const allSeries = largestFirst(rows, 'series', measure);
  const series = allSeries.slice(0, maxSeries);
  const values = new Map(rows.map((row) => [JSON.stringify([row.group, row.series]), row.values]));
  const noteOf = (shown: unknown[], all: unknown[], name = '') =>
    shown.length < all.length
      ? [`${name}: the chart has the ${shown.length} largest of ${all.length}.`]
      : [];
  return {
    labels: groups.map((group) => labelOf(group, by)),
    series: series.map((name) => ({
      label: split ? labelOf(name) : (report.measures[measure]?.label ?? ''),
      values: groups.map((group) => values.get(JSON.stringify([group, name]))?.[measure] ?? ''),
    })),
    notes: [...noteOf(groups, allGroups, by.label), ...noteOf(series, allSeries, split?.label)],
  };
}

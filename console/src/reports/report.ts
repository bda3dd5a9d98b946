// A report as the address describes it. Names that the catalog lacks give way to the defaults.
import type { Address } from '../lib/address';
import { dayBeforeToday } from '../lib/time';
import { splitList } from '../lib/use_form';
import {
  type Dimension,
  dimensions,
  dimensionsOf,
  type Measure,
  measures,
  type Subject,
} from './catalog';

export const periods = [
  ['7', 'Last 7 days'],
  ['30', 'Last 30 days'],
  ['90', 'Last 90 days'],
  ['365', 'Last 365 days'],
  ['all', 'All time'],
  ['custom', 'Between two days'],
] as const;

export interface Report {
  subject: Subject;
  by: Dimension;
  split?: Dimension;
  measures: [Measure, ...Measure[]];
  period: string;
  firstDay: string; // Empty for no bound.
  lastDay: string;
  merchant: string;
  statuses: string[];
}

export const splitsOf = (subject: Subject, by: Dimension) =>
  dimensionsOf(subject).filter((each) => each !== by && !each.grain);

function daysOf(period: string, address: Address) {
  if (period === 'all') return { firstDay: '', lastDay: '' };
  if (period === 'custom') return { firstDay: address.get('from'), lastDay: address.get('until') };
  return { firstDay: dayBeforeToday(Number(period) - 1), lastDay: dayBeforeToday(0) };
}

export function reportOf(address: Address): Report {
  const subject = address.get('of') === 'items' ? 'items' : 'orders';
  const by = dimensionsOf(subject).find(({ name }) => name === address.get('by')) ?? dimensions[0];
  const names = splitList(address.get('measures'));
  const known = measures[subject];
  const [first, ...others] = known.filter(({ name }) => names.includes(name));
  const period = periods.find(([name]) => name === address.get('period'))?.[0] ?? '30';
  return {
    subject,
    by,
    split: splitsOf(subject, by).find(({ name }) => name === address.get('split')),
    measures: first ? [first, ...others] : [known[0], known[1]],
    period,
    ...daysOf(period, address),
    merchant: address.get('merchant'),
    statuses: splitList(address.get('status')),
  };
}

export const hasMoney = (report: Report) => report.measures.some(({ isMoney }) => isMoney);

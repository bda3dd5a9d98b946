import { formatNumber } from '../lib/format';
import { formatMoney } from '../lib/money';
import type { Dimension, Measure } from './catalog';

const day = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeZone: 'UTC' });
const month = new Intl.DateTimeFormat(undefined, {
  year: 'numeric',
  month: 'short',
  timeZone: 'UTC',
});

export function labelOf(key: string | null, dimension?: Dimension): string {
  if (!key) return key === null ? '(none)' : '(empty)';
  if (!dimension?.grain || Number.isNaN(Date.parse(key))) return key;
  return (dimension.grain === 'month' ? month : day).format(new Date(key));
}

export const formatValue = (digits: string, measure: Measure, currency: string) =>
  measure.isMoney ? formatMoney(digits, currency) : formatNumber(digits);

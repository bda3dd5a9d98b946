// Numbers as people read them, in the browser's locale.

const grouped = new Intl.NumberFormat(undefined, { maximumFractionDigits: 20 });
const short = new Intl.NumberFormat(undefined, { maximumFractionDigits: 1 });
const percent = new Intl.NumberFormat(undefined, { style: 'percent', maximumFractionDigits: 1 });

export const none = '—';

// Given as text, a number is formatted without passing through a double.
export function formatNumber(value: number | string | null): string {
  if (value === null || value === '') return none;
  const text = String(value);
  return /^-?\d+(\.\d+)?$/.test(text) ? grouped.format(text as `${number}`) : text;
}

export const formatCount = (count: number, noun: string) =>
  `${formatNumber(count)} ${noun}${count === 1 ? '' : 's'}`;

export const formatShare = (share: number) => percent.format(share);
export const formatRatio = (ratio: number) => `${short.format(ratio)}×`;

export function formatBytes(bytes: number | null | undefined): string {
  if (bytes === null || bytes === undefined) return none;
  const units = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  return `${short.format(bytes / 1024 ** power)} ${units[power]}`;
}

export function formatMillis(millis: number): string {
  if (millis < 1000) return `${short.format(millis)} ms`;
  if (millis < 120_000) return `${short.format(millis / 1000)} s`;
  if (millis < 7_200_000) return `${short.format(millis / 60_000)} min`;
  return `${short.format(millis / 3_600_000)} h`;
}

export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

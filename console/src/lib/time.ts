// Times are shown, and days are counted, in the browser's zone.
import { none } from './format';

const dateAndTime = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export const timeZone = dateAndTime.resolvedOptions().timeZone;

// Reads a time as the server does: milliseconds since 1970, or RFC 3339 that is UTC by default.
function parseTime(text: string): number {
  if (/^-?\d{9,}$/.test(text)) return Number(text);
  const match = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?))?(Z|[+-][\d:]+)?$/i.exec(
    text,
  );
  return match ? Date.parse(`${match[1]}T${match[2] ?? '00:00'}${match[3] ?? 'Z'}`) : NaN;
}

// What is not a time is shown as it is.
export function formatTime(text: string | null): string {
  const time = new Date(parseTime(text ?? ''));
  return Number.isNaN(time.getTime()) ? text || none : dateAndTime.format(time);
}

// The instant at which a day such as 2026-03-01 starts, or the day `daysLater`. What is not a day
// is returned as it is, for the server to name the mistake.
export function startOfDay(day: string, daysLater = 0): string {
  const time = new Date(`${day}T12:00`);
  if (Number.isNaN(time.getTime()) || time.getDate() !== Number(day.slice(8))) return day;
  time.setDate(time.getDate() + daysLater);
  time.setHours(0);
  return time.toISOString();
}

export function dayBeforeToday(days: number): string {
  const now = new Date();
  const day = new Date(Date.UTC(now.getFullYear(), now.getMonth(), now.getDate() - days));
  return day.toISOString().slice(0, 10);
}

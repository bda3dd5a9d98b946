// A status is any word. The usual ones get a colour, and a place in an order's life.
import { Badge, type Tone } from '../ui/layout';

const usual = new Map<string, Tone>([
  ['pending', 'warn'],
  ['unpaid', 'warn'],
  ['paid', 'info'],
  ['shipped', 'info'],
  ['delivered', 'good'],
  ['completed', 'good'],
  ['closed', 'plain'],
  ['refunded', 'bad'],
  ['canceled', 'bad'],
  ['cancelled', 'bad'],
]);

function placeOf(status: string): number {
  const place = [...usual.keys()].indexOf(status.toLowerCase());
  return place < 0 ? usual.size : place;
}

export const compareStatuses = (a: string, b: string) =>
  placeOf(a) - placeOf(b) || a.localeCompare(b);

export function StatusBadge({ status }: { status: string }) {
  return status ? <Badge tone={usual.get(status.toLowerCase()) ?? 'plain'}>{status}</Badge> : null;
}

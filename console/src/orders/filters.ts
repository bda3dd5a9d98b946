// The order list's state in the address, and the API requests that it stands for.
import type { Address } from '../lib/address';
import { segment } from '../lib/api';
import { startOfDay } from '../lib/time';

// What the search box can look in, by the list parameter that does it.
export const searches = [
  { name: 'q', label: 'Item title', example: 'Words in a title' },
  { name: 'order_id', label: 'Order id', example: 'Whole ids, with commas between' },
  { name: 'tracking_no', label: 'Tracking no.', example: 'The whole tracking number' },
  { name: 'buyer_id', label: 'Buyer id', example: 'The whole buyer id' },
  { name: 'receiver_name', label: 'Receiver', example: 'The whole name', isPersonal: true },
  { name: 'phone_suffix', label: 'Phone', example: 'Its last digits', isPersonal: true },
];

export const searchOf = (address: Address) =>
  searches.find(({ name }) => name === address.get('in'))?.name ?? 'q';

export interface Filter {
  name: string;
  label: string;
  kind?: 'firstDay' | 'lastDay' | 'money' | 'sql';
  parameter?: string; // In the API, where that is not `name`.
}

const days = (field: string, label: string): Filter[] => [
  { name: `${field}_from`, label: `${label} from`, kind: 'firstDay' },
  { name: `${field}_until`, label: `${label} until`, kind: 'lastDay', parameter: `${field}_to` },
];

export const filters: Filter[] = [
  ...days('created', 'Created'),
  ...days('paid', 'Paid'),
  ...days('promise', 'Promised'),
  { name: 'amount_min', label: 'Amount at least', kind: 'money' },
  { name: 'amount_max', label: 'Amount at most', kind: 'money' },
  { name: 'channel', label: 'Channel' },
  { name: 'order_type', label: 'Order type' },
  { name: 'sku_id', label: 'SKU' },
  { name: 'tags', label: 'Tags' },
  { name: 'invoice_status', label: 'Invoice status' },
  { name: 'after_sale_status', label: 'After-sale status' },
  { name: 'where', label: 'SQL condition', kind: 'sql' },
];

export const narrowingNames = ['merchant', 'status', 'q', ...filters.map(({ name }) => name)];

export const pageSizes = [25, 50, 100];
export const maxPagedOrders = 100_000;

export function pagingOf(address: Address) {
  const page = Number(address.get('page'));
  return {
    page: Number.isSafeInteger(page) && page > 0 ? page : 1,
    size: pageSizes.find((size) => String(size) === address.get('size')) ?? 25,
  };
}

export interface Selection {
  merchant: string;
  parameters: Record<string, string>;
}

// The orders that the address selects, which the list and the export have in common.
export function selectionOf(address: Address): Selection {
  const parameters: Record<string, string> = {};
  if (address.get('status')) parameters.status = address.get('status');
  if (address.get('q').trim()) parameters[searchOf(address)] = address.get('q').trim();
  for (const { name, kind, parameter = name } of filters) {
    const value = address.get(name);
    if (!value) continue;
    const isDay = kind === 'firstDay' || kind === 'lastDay';
    parameters[parameter] = isDay ? startOfDay(value, kind === 'lastDay' ? 1 : 0) : value;
  }
  return { merchant: address.get('merchant'), parameters };
}

export function pathOf(
  endpoint: 'orders' | 'export',
  { merchant, parameters }: Selection,
  options: Record<string, string>,
): string {
  const base = merchant ? `/v1/merchants/${segment(merchant)}` : '/v1';
  return `${base}/${endpoint}?${new URLSearchParams({ ...parameters, ...options })}`;
}

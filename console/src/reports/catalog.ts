// What a report can be made of. The SQL here is the only text that reaches a query unbound.

export type Subject = 'orders' | 'items';
export type Grain = 'day' | 'week' | 'month';

export interface Dimension {
  name: string;
  label: string;
  sql: string; // For a time, ZONE stands for the zone's parameter.
  grain?: Grain;
  only?: Subject;
}

export interface Measure {
  name: string;
  label: string;
  sql: string;
  isMoney?: boolean;
  addsUp?: boolean; // The whole is the sum of its groups, so bars may be stacked.
}

const localTime = 'created_at AT TIME ZONE ZONE';

export const dimensions: [Dimension, ...Dimension[]] = [
  { name: 'day', label: 'Day', sql: `(${localTime})::date`, grain: 'day' },
  { name: 'week', label: 'Week', sql: `date_trunc('week', ${localTime})::date`, grain: 'week' },
  { name: 'month', label: 'Month', sql: `date_trunc('month', ${localTime})::date`, grain: 'month' },
  { name: 'status', label: 'Status', sql: 'status' },
  { name: 'channel', label: 'Channel', sql: 'channel' },
  { name: 'merchant', label: 'Merchant', sql: 'merchant_id' },
  { name: 'order_type', label: 'Order type', sql: 'order_type' },
  { name: 'carrier', label: 'Carrier', sql: 'carrier' },
  { name: 'province', label: 'Province', sql: 'receiver.province' },
  { name: 'city', label: 'City', sql: 'receiver.city' },
  { name: 'category', label: 'Category', sql: 'i.category', only: 'items' },
  { name: 'sku', label: 'SKU', sql: 'i.sku_id', only: 'items' },
  { name: 'item', label: 'Item title', sql: 'i.title', only: 'items' },
];

const buyers = { name: 'buyers', label: 'Buyers', sql: 'count(DISTINCT buyer_id)' };

// An order's amount would count once for each of its items, so each subject has its own measures.
export const measures: Record<Subject, [Measure, Measure, ...Measure[]]> = {
  orders: [
    { name: 'order_count', label: 'Orders', sql: 'count(*)', addsUp: true },
    { name: 'total', label: 'Total amount', sql: 'sum(amount)', isMoney: true, addsUp: true },
    { name: 'average', label: 'Average amount', sql: 'round(avg(amount))', isMoney: true },
    { name: 'largest', label: 'Largest amount', sql: 'max(amount)', isMoney: true },
    buyers,
  ],
  items: [
    { name: 'units', label: 'Units', sql: 'sum(i.quantity)', addsUp: true },
    {
      name: 'sales',
      label: 'Sales',
      sql: 'sum(i.price * i.quantity)',
      isMoney: true,
      addsUp: true,
    },
    { name: 'lines', label: 'Order lines', sql: 'count(*)', addsUp: true },
    buyers,
  ],
};

export const dimensionsOf = (subject: Subject) =>
  dimensions.filter(({ only }) => !only || only === subject);

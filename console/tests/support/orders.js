// Made-up orders, few enough to add up by hand. The tests' browser is at UTC+8.

const teapot = { sku_id: 'pot', title: 'Cast iron teapot', price: 4590, quantity: 1 };
const cups = { sku_id: 'cup', title: 'Café crème cup', price: 500, quantity: 2 };
const tea = { sku_id: 'tea', title: '龙井绿茶 250g', price: 3800, quantity: 1 };

export const order = (merchant_id, order_id, created_at, status, items, more) => ({
  merchant_id,
  order_id,
  created_at,
  status,
  items,
  amount: items.reduce((sum, { price, quantity }) => sum + price * quantity, 0),
  currency: 'EUR',
  buyer_id: `buyer-${order_id}`,
  ...more,
});

export const orders = [
  order('acme', 'A1', '2026-03-01T02:00:00Z', 'paid', [cups, teapot], {
    channel: 'app',
    tracking_no: 'TR1',
    receiver: { name: 'Receiver One', phone: '555-010-4477', city: 'Lyon' },
  }),
  // On March 2 in the browser's zone.
  order('acme', 'A2', '2026-03-01T17:00:00Z', 'paid', [cups], { channel: 'web' }),
  order('acme', 'A3', '2026-03-02T08:00:00Z', 'shipped', [teapot], { channel: 'app' }),
  order('acme', 'A4', '2026-03-04T08:00:00Z', 'unpaid', [tea], { channel: 'app' }),
  order('bolt', 'B1', '2026-03-04T09:00:00Z', 'paid', [teapot], { channel: 'web' }),
];

// A minute apart, and numbered from the oldest.
export const manyOrders = (merchant, count) =>
  Array.from({ length: count }, (_, place) =>
    order(merchant, `M${place + 1}`, Date.UTC(2025, 0, 1, 0, place), 'completed', [cups]),
  );

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { setUp } from './support/fixture.js';
import { manyOrders, orders } from './support/orders.js';
import {
  button,
  eventually,
  exportOrders,
  field,
  link,
  linksOf,
  orderIdsOf,
  rowsOf,
  shows,
} from './support/page.js';

const { open } = await setUp({ orders: [...orders, ...manyOrders('many', 30)] });

test('a search finds an order, and its address brings it back after a reload', async (t) => {
  const page = await open(t, '#/orders');
  await eventually(
    () => linksOf(page, 'Status'),
    ['All 35', 'unpaid 1', 'paid 3', 'shipped 1', 'completed 30'],
  );
  await field(page, 'Search').fill('TEAPOT iron');
  await eventually(() => orderIdsOf(page), ['B1', 'A3', 'A1']);
  await link(page, 'paid 2').click();
  await eventually(() => orderIdsOf(page), ['B1', 'A1']);
  await link(page, 'A1').click();
  await page.getByRole('dialog').waitFor();
  assert.equal(new URL(page.url()).hash, '#/orders?q=TEAPOT+iron&status=paid&order=A1&of=acme');

  await page.reload();
  const detail = page.getByRole('dialog', { name: 'Order A1' });
  await shows(
    detail.getByRole('listitem'),
    'Café crème cup cup 2 × €5.00',
    'Cast iron teapot pot 1 × €45.90',
  );
  await shows(detail.locator('mark'), 'iron', 'teapot');
  await shows(
    detail.getByRole('definition'),
    'acme',
    'buyer-A1',
    'app',
    'TR1',
    'Receiver One',
    '555-010-4477',
    'Lyon',
    'Mar 1, 2026, 10:00 AM',
  );

  await button(detail, 'Close').click();
  await eventually(() => linksOf(page, 'Status'), ['All 3', 'paid 2', 'shipped 1']);
  assert.equal(await field(page, 'Search').inputValue(), 'TEAPOT iron');
  assert.deepEqual((await rowsOf(page, 'Orders'))[1], [
    'A1',
    'Mar 1, 2026, 10:00 AM',
    'acme',
    'Receiver One',
    'Cast iron teapot +1 more',
    'paid',
    '€55.90',
  ]);
});

test('highlights match as the search does, without accents and inside Chinese', async (t) => {
  const page = await open(t, '#/orders?merchant=acme&q=CREME');
  await shows(page.locator('mark'), 'crème', 'crème');
  await field(page, 'Search').fill('绿茶');
  await shows(page.locator('mark'), '绿茶');
  assert.deepEqual(await orderIdsOf(page), ['A4']);
});

test('an order is found by the end of its phone number', async (t) => {
  const page = await open(t, '#/orders');
  await field(page, 'Search in').selectOption('Phone');
  await field(page, 'Search').fill('4477');
  await eventually(() => orderIdsOf(page), ['A1']);
});

test("filters count days in the browser's zone, and Back undoes a change", async (t) => {
  const page = await open(t, '#/orders');
  await button(page, 'Filters').click();
  await field(page, 'Created from').fill('2026-03-02');
  await field(page, 'Created until').fill('2026-03-02');
  await button(page, 'Apply').click();
  await eventually(() => orderIdsOf(page), ['A3', 'A2']);
  await page.getByRole('link', { name: 'Remove the filter Created until' }).click();
  await eventually(() => orderIdsOf(page), ['B1', 'A4', 'A3', 'A2']);
  await page.goBack();
  await eventually(() => orderIdsOf(page), ['A3', 'A2']);
});

test('pages follow each other, and a new sort starts from the first', async (t) => {
  const page = await open(t, '#/orders?merchant=many');
  const range = page.getByRole('navigation', { name: 'Pages' }).getByRole('status');
  await shows(range, '1–25 of 30');
  await button(page, 'Next page').click();
  await eventually(() => orderIdsOf(page), ['M5', 'M4', 'M3', 'M2', 'M1']);
  await shows(range, '26–30 of 30');
  await field(page, 'Sort').selectOption('Oldest first');
  await eventually(async () => (await orderIdsOf(page)).slice(0, 2), ['M1', 'M2']);
});

test("a mistake in a filter shows the server's reason", async (t) => {
  const page = await open(t, '#/orders?where=colour+%3D+1');
  assert.match(await page.getByRole('alert').innerText(), /^where: .*colour/);
  await page.getByRole('link', { name: 'Remove the filter SQL condition' }).click();
  await link(page, 'All 35').waitFor();
});

test('an export holds what is selected, beyond the page in view', async (t) => {
  const page = await open(t, '#/orders?q=cup&status=completed');
  const csv = await exportOrders(page, 'csv');
  const [header, ...rows] = csv.text
    .trim()
    .split('\r\n')
    .map((line) => line.split(','));
  assert.equal(csv.name, 'orders.csv');
  assert.deepEqual(
    new Set(rows.map((row) => row[header.indexOf('order_id')].trim())),
    new Set(manyOrders('many', 30).map(({ order_id }) => order_id)),
  );

  await page.goto('#/orders?merchant=acme&status=unpaid');
  await eventually(() => orderIdsOf(page), ['A4']);
  const lines = await exportOrders(page, 'ndjson');
  assert.equal(lines.name, 'orders.jsonl');
  assert.deepEqual(JSON.parse(lines.text), orders[3]);
});

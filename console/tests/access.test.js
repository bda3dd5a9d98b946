import assert from 'node:assert/strict';
import { test } from 'node:test';

import { setUp, signIn } from './support/fixture.js';
import { orders } from './support/orders.js';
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

const { server, open } = await setUp({ orders });
const { key } = await server.createKey({ merchants: ['acme'] });

test('a wrong key, or one that cannot read, is refused and not kept', async (t) => {
  const page = await open(t, '#/orders?status=shipped', { key: null });
  await signIn(page, 'wrong');
  await shows(page.getByRole('alert'), 'That key is not valid.');
  await signIn(page, (await server.createKey({ merchants: ['acme'], scopes: ['write'] })).key);
  await shows(
    page.getByRole('alert'),
    'That key cannot read orders. The console needs the scope “read”.',
  );
  assert.equal(await page.evaluate(() => sessionStorage.length), 0);
  await signIn(page, key);
  await eventually(() => orderIdsOf(page), ['A3']);
});

test("a merchant's key sees its own orders, and has no Cluster page", async (t) => {
  const page = await open(t, '#/orders', { key });
  await eventually(() => orderIdsOf(page), ['A4', 'A3', 'A2', 'A1']);
  assert.deepEqual(await linksOf(page, 'Main'), ['Orders', 'Reports']);
  await page.goto('#/reports?period=all&by=merchant');
  await eventually(() => rowsOf(page, 'Report'), [['acme', '4', '€149.80']]);
  await page.goto('#/cluster/keys');
  await shows(page.getByRole('main'), 'There is no such page for this key Go to the orders');

  await page.goto('#/orders?order=B1&of=bolt');
  assert.match(await page.getByRole('dialog').getByRole('alert').innerText(), /merchant/);
  await page.goto('#/orders?merchant=bolt');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  assert.match(await page.getByRole('alert').innerText(), /merchant/);
  assert.deepEqual(await orderIdsOf(page), []);
});

test('a key without the scope for personal fields neither sees nor exports them', async (t) => {
  const page = await open(t, '#/orders', { key });
  await shows(
    field(page, 'Search in').locator('option'),
    'Item title',
    'Order id',
    'Tracking no.',
    'Buyer id',
  );
  const { text } = await exportOrders(page, 'csv');
  assert.match(text, /Lyon/);
  assert.doesNotMatch(text, /Receiver One|4477|bolt/);
  await link(page, 'A1').click();
  await shows(
    page.getByRole('definition'),
    'acme',
    'buyer-A1',
    'app',
    'TR1',
    'Lyon',
    'Mar 1, 2026, 10:00 AM',
  );
});

test('the key is kept for the tab alone, until signing out', async (t) => {
  const page = await open(t, '#/orders?q=teapot', { key });
  assert.deepEqual(await page.context().storageState(), { cookies: [], origins: [] });
  assert.deepEqual(await page.evaluate(() => Object.values(sessionStorage)), [key]);
  await button(page, 'Sign out').click();
  await button(page, 'Sign in').waitFor();
  assert.equal(await page.evaluate(() => sessionStorage.length), 0);
  assert.equal(new URL(page.url()).hash, '');
});

test('the page also works at /console, and may call no other origin', async (t) => {
  const page = await open(t, '/console', { key });
  await eventually(() => orderIdsOf(page), ['A4', 'A3', 'A2', 'A1']);
  const policy = (await page.reload()).headers()['content-security-policy'].split('; ');
  for (const rule of ["default-src 'none'", "script-src 'self'", "connect-src 'self'"])
    assert.ok(policy.includes(rule), rule);
});

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { setUp, signIn } from './support/fixture.js';
import { manyOrders, orders } from './support/orders.js';
import { button, eventually, field, orderIdsOf, rowsOf, shows } from './support/page.js';

const { server, open } = await setUp({
  orders: [...orders, ...manyOrders('many', 95)],
  config: `log.slow_query = "0s"
           alerts = { every = "50ms", max_shard_orders = 90, min_free_disk_percent = 0 }`,
});

const figureOf = (page, label) =>
  page.locator('.stat', { has: page.getByText(label, { exact: true }) }).locator('.figure');

test('the overview has each shard with its orders, and the alerts that fire', async (t) => {
  const page = await open(t, '#/cluster');
  await shows(figureOf(page, 'Health'), 'Healthy');
  await shows(figureOf(page, 'Orders'), '100');
  const { clusters } = await server.call('GET', '/v1/admin/status');
  const { shards } = clusters.find(({ name }) => name === 'hot-1');
  assert.deepEqual(
    (await rowsOf(page, 'Shards of hot-1')).map((row) => row.slice(0, 3)),
    shards.map(({ id, orders }) => [`${id}`, 'Healthy', `${orders}`]),
  );
  const full = shards.find(({ orders }) => orders > 90);
  await eventually(
    async () =>
      (await rowsOf(page, 'Alerts')).find((row) => row[1] === 'Shard oversized')?.slice(0, 3),
    ['Warning', 'Shard oversized', `shard ${full.id}`],
  );
});

test('a cluster is added, and its shards pass a check with the others', async (t) => {
  const page = await open(t, '#/cluster');
  await button(page, 'Add a cluster').click();
  await field(page, 'Name').fill('own');
  await field(page, 'Shards').fill('2');
  await button(page, 'Add').click();
  await eventually(
    async () => (await rowsOf(page, 'Shards of own')).map((row) => row[2]),
    ['0', '0'],
  );
  await button(page, 'Run a check').click();
  await button(page, 'Run').click();
  await shows(page.getByRole('dialog').getByRole('status'), '7 shards passed.');
});

test('the largest merchants come with their shares and the skew', async (t) => {
  const page = await open(t, '#/cluster/merchants');
  await eventually(
    async () =>
      (await rowsOf(page, 'Largest merchants')).map(([name, , count, share]) => [
        name,
        count,
        share,
      ]),
    [
      ['many', '95', '95%'],
      ['acme', '4', '4%'],
      ['bolt', '1', '1%'],
    ],
  );
  await shows(figureOf(page, 'Merchant skew'), '2.9×');
});

test('a key is made, used, given a quota and revoked, which signs its user out', async (t) => {
  const admin = await open(t, '#/cluster/keys');
  await button(admin, 'New key').click();
  await field(admin, 'Name').fill('Help desk');
  await field(admin, 'Merchants').fill('bolt');
  await button(admin, 'Create').click();
  const secret = await admin.getByRole('dialog').locator('pre').innerText();
  await button(admin, 'Done').click();

  const user = await open(t, '#/orders', { key: null });
  await signIn(user, secret);
  await eventually(() => orderIdsOf(user), ['B1']);

  const row = admin.getByRole('row', { name: 'Help desk' });
  await button(row, 'Quota').click();
  await field(admin, 'Requests a second').fill('50');
  await field(admin, 'Priority').selectOption('High');
  await button(admin, 'Save').click();
  await shows(row.getByRole('cell').nth(3), '50 a second 30s time-out, high priority');

  await button(row, 'Revoke').click();
  await button(admin, 'Revoke the key').click();
  await row.waitFor({ state: 'detached' });
  await button(user, 'Refresh').click();
  await shows(user.getByRole('alert'), 'The key is no longer valid. Sign in again.');
});

test('slow queries are grouped by their shape, without their values', async (t) => {
  for (const carrier of ['dhl', 'ups'])
    await server.call('POST', '/v1/sql', {
      query: `SELECT 1 FROM orders WHERE carrier = '${carrier}'`,
    });
  const page = await open(t, '#/cluster/slow-queries');
  const cells = page.getByRole('row', { name: 'carrier' }).getByRole('cell');
  await shows(cells.nth(2), '2');
  assert.match(await cells.first().innerText(), /WHERE carrier = [$?]/);
});

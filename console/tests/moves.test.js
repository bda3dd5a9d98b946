import assert from 'node:assert/strict';
import { test } from 'node:test';

import { setUp } from './support/fixture.js';
import { manyOrders, orders } from './support/orders.js';
import { button, eventually, field, link, orderIdsOf, rowsOf, shows } from './support/page.js';

const { server, open } = await setUp({
  orders: [...orders, ...manyOrders('many', 3000)],
  config: 'storage.reserved_disk_mb = 0',
});
await server.call('POST', '/v1/admin/clusters', { name: 'own', tier: 'dedicated', shards: 2 });

const clusterOf = async (merchant) =>
  (await server.call('GET', `/v1/admin/merchants/${merchant}/route`)).cluster;

// Its state, subject and count of moved orders.
const lastMoveOf = async (page) => (await rowsOf(page, 'Past moves'))[0]?.slice(1, 4);

async function dryRun(page, orderCount) {
  await button(page, 'Dry run').click();
  await page.getByText(`This would move ${orderCount} orders`).waitFor();
}

test('a merchant is moved to a cluster of its own, with all its orders', async (t) => {
  const page = await open(t, '#/cluster/merchants');
  await button(page.getByRole('row', { name: 'acme' }), 'Move').click();
  await field(page, 'To the cluster').selectOption('own');
  await dryRun(page, 4);
  assert.equal(await clusterOf('acme'), 'hot-1');

  await button(page, 'Start the move').click();
  await eventually(() => lastMoveOf(page), ['done', 'acme to own', '4']);
  assert.equal(await clusterOf('acme'), 'own');
  await link(page, 'Merchants').click();
  await eventually(
    async () => (await rowsOf(page, 'Largest merchants'))[1]?.slice(0, 3),
    ['acme', 'own, 2 shards', '4'],
  );
  await link(page, 'acme').click();
  await eventually(() => orderIdsOf(page), ['A4', 'A3', 'A2', 'A1']);
});

test('a move shows its progress, and is paused, resumed and aborted', async (t) => {
  const page = await open(t, '#/cluster/moves');
  await button(page, 'New move').click();
  await field(page, 'Kind').selectOption('Move a merchant');
  await field(page, 'Merchant').fill('many');
  await field(page, 'To the cluster').selectOption('own');
  await field(page, 'Orders a second').fill('10'); // Five minutes, were it left to run.
  await dryRun(page, '3,000');
  await button(page, 'Start the move').click();

  const move = page.getByRole('article');
  const stateOnServer = async () =>
    (await server.call('GET', '/v1/admin/migrations')).migrations.at(-1).state;
  await move.getByText(/^[1-9][\d,]* of 3,000 orders copied/).waitFor();
  await button(move, 'Pause').click();
  await shows(move.locator('.badge'), 'paused');
  assert.equal(await stateOnServer(), 'paused');
  await button(move, 'Resume').click();
  await shows(move.locator('.badge'), 'running');
  assert.equal(await stateOnServer(), 'running');

  await button(move, 'Abort').click();
  await button(page, 'Abort the move').click();
  await eventually(() => lastMoveOf(page), ['aborted', 'many to own', '0']);
  assert.equal(await clusterOf('many'), 'hot-1');
  assert.equal((await server.call('GET', '/v1/merchants/many/orders?limit=0')).total, 3000);
});

test('a daily archive is scheduled and ended', async (t) => {
  const page = await open(t, '#/cluster/moves');
  await button(page, 'New move').click();
  await field(page, 'Statuses').fill('closed, refunded');
  await field(page, 'Daily at').fill('03:30');
  await dryRun(page, 0);
  await button(page, 'Schedule it').click();
  await eventually(
    async () => (await rowsOf(page, 'Daily archives'))[0]?.slice(0, 4),
    ['orders', '180d', 'closed, refunded', '03:30 Asia/Shanghai'],
  );
  await button(page, 'End').click();
  await button(page, 'End it').click();
  await eventually(() => rowsOf(page, 'Daily archives'), []);
  assert.deepEqual((await server.call('GET', '/v1/admin/migrations')).schedules, []);
});

test('an archive moves the orders of its statuses, which can still be found', async (t) => {
  const page = await open(t, '#/cluster/moves');
  await button(page, 'New move').click();
  await field(page, 'Statuses').fill('paid');
  await dryRun(page, 3);
  await button(page, 'Start the move').click();
  await eventually(async () => (await lastMoveOf(page))?.toSpliced(1, 1), ['done', '3']);
  assert.match((await lastMoveOf(page))[1], /before \w{3} \d+, \d{4}, /);
  await page.goto('#/orders?status=paid');
  await eventually(() => orderIdsOf(page), ['B1', 'A2', 'A1']);
});

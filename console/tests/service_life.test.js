// The tests follow one server in order: before its first order, with some, and after it has ended.
import { test } from 'node:test';

import { setUp } from './support/fixture.js';
import { orders } from './support/orders.js';
import { button, eventually, orderIdsOf, shows } from './support/page.js';

const { server, open } = await setUp();

test('before the first order, each page says that it has nothing', async (t) => {
  const page = await open(t, '#/orders');
  for (const [hash, title] of [
    ['#/orders', 'No orders yet'],
    ['#/reports', 'Nothing to report'],
    ['#/cluster/merchants', 'No merchant has orders yet'],
    ['#/cluster/moves', 'Nothing is moving'],
    ['#/cluster/keys', 'No keys yet'],
  ]) {
    await page.goto(hash);
    await shows(page.locator('.empty strong'), title);
    await shows(page.getByRole('alert'));
  }
});

test('when the server is gone, the last answer stays and is marked as old', async (t) => {
  await server.load(orders);
  const page = await open(t, '#/orders?merchant=bolt');
  await eventually(() => orderIdsOf(page), ['B1']);
  await server.stop();
  await button(page, 'Refresh').click();
  await shows(
    page.getByRole('alert').locator('p'),
    'The server cannot be reached.',
    'What is shown below may be out of date.',
  );
  await eventually(() => orderIdsOf(page), ['B1']);
});

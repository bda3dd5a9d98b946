import assert from 'node:assert/strict';
import { test } from 'node:test';

import { setUp } from './support/fixture.js';
import { orders } from './support/orders.js';
import { button, eventually, field, link, orderIdsOf, rowsOf, shows } from './support/page.js';

const { server, open } = await setUp({ orders });

const hasFocus = (locator) => locator.evaluate((element) => element === document.activeElement);

async function tabTo(locator) {
  for (let presses = 0; !(await hasFocus(locator)); ++presses) {
    assert.ok(presses < 40, `Tab does not reach ${locator}`);
    await locator.page().keyboard.press('Tab');
  }
}

test('the keyboard alone signs in, finds an order, opens it and comes back', async (t) => {
  const page = await open(t, '#/orders', { key: null });
  const { keyboard } = page;
  await eventually(() => hasFocus(field(page, 'Key')), true);
  await keyboard.insertText(server.adminKey);
  await keyboard.press('Enter');
  await link(page, 'All 5').waitFor();
  await keyboard.press('/');
  await keyboard.type('cup');
  await keyboard.press('Enter');
  await eventually(() => orderIdsOf(page), ['A2', 'A1']);

  await tabTo(link(page, 'A1'));
  await keyboard.press('Enter');
  await shows(page.getByRole('dialog', { name: 'Order A1' }).locator('.figure'), '€55.90');
  await keyboard.press('Escape');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await eventually(() => hasFocus(link(page, 'A1')), true);
});

test('the keyboard alone fills in a dialog, and builds a report', async (t) => {
  const page = await open(t, '#/orders');
  const { keyboard } = page;
  await link(page, 'All 5').waitFor();
  await tabTo(button(page, 'Filters'));
  await keyboard.press('Enter');
  await tabTo(field(page, 'Channel'));
  await keyboard.type('web');
  await keyboard.press('Enter');
  await eventually(() => orderIdsOf(page), ['B1', 'A2']);
  await eventually(() => hasFocus(button(page, 'Filters 1')), true);

  await tabTo(link(page, 'Reports'));
  await keyboard.press('Enter');
  await tabTo(field(page, 'Period'));
  await keyboard.press('a');
  await tabTo(field(page, 'Group by'));
  await keyboard.press('m');
  await tabTo(field(page, 'Total amount'));
  await keyboard.press('Space');
  await eventually(() => rowsOf(page, 'Report'), [['Mar 2026', '5']]);
});

test('every page fits the width of a phone', async (t) => {
  await server.createKey({ merchants: ['a-merchant-with-a-long-name'.repeat(3)] });
  const viewport = { width: 360, height: 740 };
  const page = await open(t, '#/orders', { viewport, isMobile: true, hasTouch: true });
  for (const [hash, text] of [
    ['#/orders', '€55.90'],
    ['#/reports?period=all&split=status', 'Orders by Day and Status'],
    ['#/cluster', 'hot-1'],
    ['#/cluster/merchants', 'bolt'],
    ['#/cluster/moves', 'Nothing is moving'],
    ['#/cluster/keys', 'a-merchant-with-a-long-name'],
    ['#/cluster/slow-queries', 'on this proxy'],
  ]) {
    await page.goto(hash);
    await page.getByText(text).first().waitFor();
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, hash);
  }
  const tab = await link(page, 'Slow queries').boundingBox();
  assert.ok(tab.x + tab.width <= 360, 'the current tab is in view');
  await link(page, 'Orders').tap();
  await link(page, 'A3').tap();
  await shows(page.getByRole('dialog').locator('.figure'), '€45.90');
});

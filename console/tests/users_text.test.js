// Whatever users write stays as they wrote it: in a page, a query and a spreadsheet.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { setUp } from './support/fixture.js';
import { order, orders } from './support/orders.js';
import {
  eventually,
  exportOrders,
  field,
  link,
  orderIdsOf,
  rowsOf,
  shows,
} from './support/page.js';

const markup = '<img src=x onerror=alert(1)><b>bold</b> & co';
const merchant = "o'hara/?#%' OR '1'='1";
const item = (title) => ({ title, price: 100, quantity: 1 });
const time = '2026-03-05T00:00:00Z';

const { open } = await setUp({
  orders: [
    ...orders,
    order(merchant, '../<i>1</i>', time, '<u>new</u>', [item(markup)]),
    order('sheet', 'S1', time, 'paid', [item('=1+1')]),
    order('large', 'L1', time, 'paid', [], { amount: JSON.rawJSON('9007199254740993') }),
  ],
});

test('HTML in an order is shown as text, in the list, the detail and a report', async (t) => {
  const page = await open(t, '#/orders?q=<b>bold');
  await eventually(
    async () => (await rowsOf(page, 'Orders'))[0]?.slice(4, 6),
    [markup, '<u>new</u>'],
  );
  await shows(page.locator('mark'), '<b>bold');
  await link(page, '../<i>1</i>').click();
  await shows(page.getByRole('dialog', { name: 'Order ../<i>1</i>' }).locator('bdi'), markup);
  assert.equal(await page.locator('img, b, i, u').count(), 0);

  await page.goto('#/reports?period=all&of=items&by=item&status=<u>new</u>');
  await eventually(() => rowsOf(page, 'Report'), [[markup, '1', '€1.00']]);
  assert.equal(await page.locator('img, b, i, u').count(), 0);
});

test("quotes and slashes in a merchant's name reach paths and SQL as a value", async (t) => {
  const page = await open(t, '#/cluster/merchants');
  await link(page, merchant).click();
  await eventually(() => orderIdsOf(page), ['../<i>1</i>']);

  await page.goto('#/reports?period=all&by=merchant');
  await field(page, 'Group by').waitFor();
  await field(page, 'Merchant').fill(merchant);
  await field(page, 'Merchant').press('Enter');
  await eventually(() => rowsOf(page, 'Report'), [[merchant, '1', '€1.00']]);
  assert.match(await page.locator('pre').first().innerText(), /^WHERE merchant_id = \$1$/m);
});

test('a formula is exported as text', async (t) => {
  const page = await open(t, '#/orders?merchant=sheet');
  assert.match((await exportOrders(page, 'csv')).text, /,"?'=1\+1"?[,\r]/);
});

test('an amount that a double would round keeps its digits', async (t) => {
  const page = await open(t, '#/orders?merchant=large');
  await eventually(async () => (await rowsOf(page, 'Orders'))[0]?.at(-1), '€90,071,992,547,409.93');
  await page.goto('#/reports?period=all&by=merchant&merchant=large');
  await eventually(() => rowsOf(page, 'Report'), [['large', '1', '€90,071,992,547,409.93']]);
});

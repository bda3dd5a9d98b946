import assert from 'node:assert/strict';
import { test } from 'node:test';

import { setUp } from './support/fixture.js';
import { order, orders } from './support/orders.js';
import { eventually, field, rowsOf, shows, textsOf } from './support/page.js';

const inYen = order('yen', 'Y1', '2026-04-01T00:00:00Z', 'paid', [], {
  amount: 700,
  currency: 'JPY',
});
const { server, open } = await setUp({ orders: [...orders, inYen] });

// The heights of the chart's bars from left to right, read from its pixels, with the tallest as 10.
const barsOf = (page) =>
  page.locator('canvas').evaluate((canvas) => {
    const { width, height } = canvas;
    const { data } = canvas.getContext('2d').getImageData(0, 0, width, height);
    const bars = [];
    for (let x = 0, isInBar = false; x < width; ++x) {
      let filled = 0;
      for (let at = 4 * x; at < data.length; at += 4 * width)
        if (data[at + 3] === 255 && data[at + 1] > data[at] + 100) ++filled;
      if (filled > 0) bars.push(Math.max(filled, isInBar ? bars.pop() : 0));
      isInBar = filled > 0;
    }
    return bars.map((bar) => Math.round((10 * bar) / Math.max(...bars)));
  });

test('a report has a chart, a table, and SQL that gives the same figures', async (t) => {
  const page = await open(t, '#/reports?period=custom&from=2026-03-01&until=2026-03-31');
  await eventually(
    () => rowsOf(page, 'Report'),
    [
      ['Mar 4, 2026', '2', '€83.90'],
      ['Mar 2, 2026', '2', '€55.90'],
      ['Mar 1, 2026', '1', '€55.90'],
    ],
  );
  await eventually(() => barsOf(page), [5, 10, 10]);
  await field(page, 'Measure in the chart').selectOption('Total amount');
  await page.getByRole('img', { name: 'Chart: Total amount by Day' }).waitFor();
  await eventually(() => barsOf(page), [7, 7, 10]);

  const [query, bindings] = await page
    .getByRole('region', { name: 'SQL' })
    .locator('pre')
    .allInnerTexts();
  const params = bindings.split('\n').map((line) => JSON.parse(line.replace(/^\$\d = /, '')));
  assert.deepEqual((await server.call('POST', '/v1/sql', { query, params })).rows, [
    ['2026-03-04', 'EUR', 2, 8390],
    ['2026-03-02', 'EUR', 2, 5590],
    ['2026-03-01', 'EUR', 1, 5590],
  ]);
});

test('the chosen dimensions, measures and filters survive a reload', async (t) => {
  const page = await open(t, '#/reports?merchant=acme');
  await field(page, 'Period').selectOption('All time');
  await field(page, 'Report on').selectOption('Items sold');
  await field(page, 'Group by').selectOption('SKU');
  await field(page, 'Split by').selectOption('Channel');
  await field(page, 'Units').click();
  await field(page, 'Statuses').fill('paid, unpaid');
  await field(page, 'Statuses').press('Enter');
  const expected = [
    ['pot', 'app', '€45.90'],
    ['tea', 'app', '€38.00'],
    ['cup', 'app', '€10.00'],
    ['cup', 'web', '€10.00'],
  ];
  await eventually(() => rowsOf(page, 'Report'), expected);
  await page.reload();
  await eventually(() => rowsOf(page, 'Report'), expected);
});

test('rows go by time, and then by size', async (t) => {
  const page = await open(
    t,
    '#/reports?period=all&by=month&split=status&measures=total&merchant=acme',
  );
  await eventually(
    () => rowsOf(page, 'Report'),
    [
      ['Mar 2026', 'paid', '€65.90'],
      ['Mar 2026', 'shipped', '€45.90'],
      ['Mar 2026', 'unpaid', '€38.00'],
    ],
  );
});

test('amounts in different currencies are not added up', async (t) => {
  const page = await open(t, '#/reports?period=all&by=status&status=paid');
  await eventually(
    () => rowsOf(page, 'Report'),
    [
      ['paid', 'EUR', '3', '€111.80'],
      ['paid', 'JPY', '1', '¥700'],
    ],
  );
});

test('the server accepts every dimension with every measure', async (t) => {
  const measures = 'order_count,total,average,largest,units,sales,lines,buyers';
  const page = await open(t, `#/reports?period=all&merchant=bolt&measures=${measures}`);
  for (const [subject, first, figures] of [
    ['Orders', 'Orders', ['1', '€45.90', '€45.90', '€45.90', '1']],
    ['Items sold', 'Units', ['1', '€45.90', '1', '1']],
  ]) {
    await field(page, 'Report on').selectOption(subject);
    await page.getByRole('checkbox', { name: first, exact: true }).waitFor();
    for (const dimension of await textsOf(field(page, 'Group by').locator('option'))) {
      await field(page, 'Group by').selectOption({ label: dimension });
      await shows(page.locator('h2').first(), `${first} by ${dimension}`);
      assert.deepEqual((await rowsOf(page, 'Report'))[0].slice(1), figures, dimension);
    }
  }
});

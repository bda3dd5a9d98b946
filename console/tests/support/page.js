// Reading a page as its user does.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { setTimeout } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';

import { patienceMillis } from './browser.js';

export const button = (within, name) => within.getByRole('button', { name, exact: true });
export const link = (within, name) => within.getByRole('link', { name, exact: true });
export const field = (within, label) => within.getByLabel(label, { exact: true });

const tidy = (text) => text.replace(/\s+/g, ' ').trim();

export const textsOf = async (locator) => (await locator.allInnerTexts()).map(tidy);

export async function rowsOf(page, name) {
  const rows = await page
    .getByRole('table', { name, exact: true })
    .locator('tbody tr')
    .evaluateAll((all) => all.map((row) => [...row.cells].map((cell) => cell.innerText)));
  return rows.map((cells) => cells.map(tidy));
}

export const orderIdsOf = async (page) => (await rowsOf(page, 'Orders')).map(([id]) => id);

export const linksOf = (page, name) =>
  textsOf(page.getByRole('navigation', { name, exact: true }).getByRole('link'));

// Waits until `read` gives `expected`, or fails with what it gave last.
export async function eventually(read, expected) {
  const deadline = performance.now() + patienceMillis;
  let actual = await read();
  while (!isDeepStrictEqual(actual, expected) && performance.now() < deadline) {
    await setTimeout(25);
    actual = await read();
  }
  assert.deepEqual(actual, expected);
}

export const shows = (locator, ...texts) => eventually(() => textsOf(locator), texts);

export async function exportOrders(page, format) {
  await button(page, 'Export').click();
  await field(page, 'Format').selectOption(format);
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    button(page, 'Download').click(),
  ]);
  return {
    name: download.suggestedFilename(),
    text: await readFile(await download.path(), 'utf8'),
  };
}

// One server and one browser for a file's tests, and a fresh tab for each.
import assert from 'node:assert/strict';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after } from 'node:test';

import { openTab, startBrowser } from './browser.js';
import { button } from './page.js';
import { startServer } from './server.js';

export async function signIn(page, key) {
  await page.getByLabel('Key', { exact: true }).fill(key);
  await button(page, 'Sign in').click();
}

export async function setUp({ orders = [], config = '' } = {}) {
  const started = new AsyncDisposableStack();
  after(() => started.disposeAsync());
  const folder = await mkdtemp(join(tmpdir(), 'ordex-console-'));
  started.defer(() => rm(folder, { recursive: true, force: true, maxRetries: 10 }));
  const server = started.adopt(await startServer(folder, config), (each) => each.stop());
  const browser = started.adopt(await startBrowser(folder), (each) => each.close());
  if (orders.length > 0) await server.load(orders);

  // Opens `hash`, and signs in unless `key` is null. The test fails if the tab notes any fault.
  async function open(t, hash, { key = server.adminKey, ...options } = {}) {
    const { page, faults } = await openTab(browser, server.url, options);
    t.after(async () => {
      await page.context().close();
      assert.deepEqual(faults, []);
    });
    await page.goto(hash);
    if (key !== null) {
      await signIn(page, key);
      await button(page, 'Sign out').waitFor();
    }
    return page;
  }
  return { server, open };
}

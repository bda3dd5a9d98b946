// Chromium, and tabs that note whatever a page must never do.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

import { chromium } from 'playwright-core';

// How long a page may take to get somewhere. Only a failing test waits that long.
export const patienceMillis = 30_000;

export function startBrowser(folder) {
  const executablePath = process.env.PATH.split(delimiter)
    .map((each) => join(each, 'chromium'))
    .find(existsSync);
  assert.ok(executablePath, 'chromium is not on PATH');
  // It writes to its home folder, which a build's user may not have.
  const home = { HOME: folder, XDG_CONFIG_HOME: folder, XDG_CACHE_HOME: folder };
  return chromium.launch({ executablePath, env: { ...process.env, ...home } });
}

// `faults` gathers script errors, violations of the policy, alerts and requests to other origins.
export async function openTab(browser, origin, options) {
  const context = await browser.newContext({
    baseURL: `${origin}/console/`,
    locale: 'en-US',
    timezoneId: 'Asia/Shanghai',
    viewport: { width: 1280, height: 800 },
    ...options,
  });
  context.setDefaultTimeout(patienceMillis);
  const faults = [];
  context.on('request', (request) => {
    const url = new URL(request.url());
    if (url.protocol !== 'data:' && url.origin !== origin) faults.push(`a request to ${url}`);
  });
  await context.addInitScript(() =>
    addEventListener('securitypolicyviolation', (event) =>
      console.error(`a violation of ${event.effectiveDirective}`),
    ),
  );
  const page = await context.newPage();
  page.on('pageerror', (error) => faults.push(error.stack));
  page.on('console', (message) => {
    // Chromium logs every refusal by the API, which the page then shows.
    if (message.type() === 'error' && !message.text().startsWith('Failed to load resource'))
      faults.push(message.text());
  });
  page.on('dialog', (dialog) => {
    faults.push(`an alert: ${dialog.message()}`);
    return dialog.dismiss();
  });
  return { page, faults };
}

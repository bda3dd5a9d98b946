// An `ordex serve` of the tests' own, on a free port.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';

function addressOf(child) {
  const { promise, resolve, reject } = Promise.withResolvers();
  let log = '';
  child.stderr.setEncoding('utf8').on('data', (text) => {
    log += text;
    const match = /listening on (http:\S+)\n/.exec(log);
    if (match) resolve(match[1]);
  });
  child.on('error', reject).on('close', () => reject(new Error(`the server ended:\n${log}`)));
  return promise;
}

// `config` is the text of a config file.
export async function startServer(folder, config) {
  const binary = process.env.ORDEX_BINARY;
  assert.ok(binary, 'set ORDEX_BINARY to the path of ordex');
  const adminKey = randomUUID();
  const configPath = join(folder, 'ordex.toml');
  await writeFile(configPath, config);
  const child = spawn(
    binary,
    ['serve', '--config', configPath, '--data', join(folder, 'data'), '--listen', '127.0.0.1:0'],
    { env: { ...process.env, ORDEX_ADMIN_KEY: adminKey }, stdio: ['ignore', 'ignore', 'pipe'] },
  );
  process.on('exit', () => child.kill('SIGKILL'));
  const url = await addressOf(child);
  const ended = once(child, 'close');

  // With the admin key. A body that is a text is sent as it is.
  async function call(method, path, body) {
    const response = await fetch(url + path, {
      method,
      headers: { Authorization: `Bearer ${adminKey}`, 'Content-Type': 'application/json' },
      body: typeof body === 'object' ? JSON.stringify(body) : body,
    });
    const text = await response.text();
    assert.ok(response.ok, `${method} ${path}: ${text}`);
    return JSON.parse(text);
  }

  return {
    url,
    adminKey,
    call,
    async load(orders) {
      const lines = orders.map((order) => JSON.stringify(order)).join('\n');
      assert.deepEqual((await call('POST', '/v1/import', lines)).rejected, []);
    },
    createKey: (key) => call('POST', '/v1/admin/keys', key),
    async stop() {
      child.kill('SIGKILL');
      await ended;
    },
  };
}

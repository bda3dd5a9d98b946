// The official Node clients against the ordex at ORDEX_URL. tests/proxy/clients_test.cpp runs this.
import assert from 'node:assert/strict';
import { env } from 'node:process';
import { test } from 'node:test';

import { Client as OpenSearch } from '@opensearch-project/opensearch';
import { Client as Elastic7 } from 'elasticsearch7';
import { Client as Elastic8 } from 'elasticsearch8';
import { Client as Elastic9 } from 'elasticsearch9';

const node = env.ORDEX_URL;
const basic = { username: 'any', password: env.ORDEX_ADMIN_KEY };
const apiKey = { apiKey: { id: 'any', api_key: env.ORDEX_ADMIN_KEY } };

// The older clients put a request's JSON in `body`, and a reply's too.
const older = { ask: (json) => ({ body: json }), read: (reply) => reply.body };
const newer = { ask: (json) => json, read: (reply) => reply };
const families = {
  opensearch: { client: new OpenSearch({ node, auth: basic, compression: 'gzip' }), ...older },
  elastic7: { client: new Elastic7({ node, auth: basic }), ...older },
  elastic8: { client: new Elastic8({ node, auth: apiKey, compression: true }), ...newer },
  elastic9: { client: new Elastic9({ node, auth: apiKey }), ...newer },
};

const orders = Array.from({ length: 2500 }, (_, i) => ({
  order_id: i,
  merchant_id: `shop/${i % 7}`,
  created_at: new Date(Date.UTC(2026, 0, 1, i % 100)).toISOString(),
  amount: i === 13 ? 'much' : i,
}));
const goodIds = orders.map((order) => order.order_id).filter((id) => id !== 13);
const sorted = (ids) => ids.map(Number).sort((a, b) => a - b);
const mappings = {
  properties: {
    merchant_id: { type: 'keyword' },
    created_at: { type: 'date' },
    amount: { type: 'long' },
  },
};

for (const [index, { client, ask, read }] of Object.entries(families)) {
  test(`${index}: the bulk helper stores, updates and deletes, and drops only what is bad`, async () => {
    await client.indices.create({ index, ...ask({ mappings }) });
    const dropped = [];
    const stored = await client.helpers.bulk({
      datasource: [...orders, { ...orders[0], order_id: 9999 }],
      flushBytes: 50_000,
      refreshOnCompletion: true,
      onDocument: (order) => ({ index: { _index: index, _id: order.order_id } }),
      onDrop: (drop) => dropped.push([drop.document.order_id, drop.error.type]),
    });
    assert.deepEqual([stored.successful, dropped], [2500, [[13, 'mapper_parsing_exception']]]);

    await client.helpers.bulk({
      datasource: [{ amount: -1 }],
      onDocument: () => [{ update: { _index: index, _id: '5' } }, { doc_as_upsert: true }],
    });
    await client.helpers.bulk({
      datasource: [{}],
      onDocument: () => ({ delete: { _index: index, _id: '9999' } }),
    });
    assert.equal(read(await client.get({ index, id: '5' }))._source.amount, -1);
    assert.equal(read(await client.exists({ index, id: '9999' })), false);
    await assert.rejects(client.get({ index, id: '13' }), { statusCode: 404 });
  });

  test(`${index}: the scroll helpers give each order once`, async () => {
    const ids = [];
    for await (const order of client.helpers.scrollDocuments({ index, size: 300 })) {
      ids.push(order.order_id);
    }
    assert.deepEqual(sorted(ids), goodIds);

    const request = { query: { term: { merchant_id: 'shop/0' } }, sort: [{ amount: 'desc' }] };
    const pages = [];
    for await (const page of client.helpers.scrollSearch({ index, size: 200, ...ask(request) })) {
      pages.push([page.documents.length, page.documents[0].amount]);
    }
    assert.deepEqual(pages, [[200, 2499], [158, 1099]]);
  });

  test(`${index}: a point in time pages through equal sort values`, async () => {
    const opened = { index, keep_alive: '1m' };
    const isElastic = index !== 'opensearch';
    const pit = read(await (isElastic ? client.openPointInTime(opened) : client.createPit(opened)));
    const id = pit.id ?? pit.pit_id;
    await client.deleteByQuery({ index, ...ask({ query: { match_all: {} } }) });
    const sort = isElastic ? ['created_at'] : ['created_at', '_shard_doc'];
    const ids = [];
    for (let after; ; ) {
      const request = { pit: { id }, size: 333, sort, search_after: after };
      const { hits } = read(await client.search(ask(request))).hits;
      if (hits.length === 0) break;
      ids.push(...hits.map((hit) => hit._id));
      after = hits.at(-1).sort;
    }
    assert.deepEqual(sorted(ids), goodIds);
    assert.equal(read(await client.count({ index })).count, 0);

    await (isElastic ? client.closePointInTime(ask({ id })) : client.deletePit(ask({ pit_id: [id] })));
    await assert.rejects(client.search(ask({ pit: { id } })), { statusCode: 404 });
  });
}

import type { ComponentChildren } from 'preact';

import { linkTo } from '../lib/address';
import { formatNumber, none } from '../lib/format';
import { textOf } from '../lib/json';
import { formatMoney } from '../lib/money';
import { seesPersonal, useSession } from '../lib/session';
import { formatTime, timeZone } from '../lib/time';
import { CopyButton } from '../ui/copy_button';
import { Facts } from '../ui/layout';
import { Highlighted } from './highlighted';
import { itemsOf, type Order, receiverField } from './order';
import { StatusBadge } from './status';

// By label, the field.
const details = {
  Channel: 'channel',
  Type: 'order_type',
  Carrier: 'carrier',
  'Tracking no.': 'tracking_no',
  Invoice: 'invoice_status',
  'After-sale': 'after_sale_status',
  Rating: 'rating',
  Tags: 'tags',
};
const times = {
  Created: 'created_at',
  Paid: 'paid_at',
  Promised: 'promise_at',
  Updated: 'updated_at',
};
const receiver = {
  Name: 'name',
  Phone: 'phone',
  Address: 'address',
  City: 'city',
  Province: 'province',
};

const factsOf = (fields: Record<string, string>, read: (field: string) => string) =>
  Object.entries(fields).map(([label, field]): [string, string] => [label, read(field)]);

function Section({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section>
      <h3>{title}</h3>
      {children}
    </section>
  );
}

function Items({ order, words }: { order: Order; words: string[] }) {
  return (
    <ul class="items">
      {itemsOf(order).map((item, place) => (
        <li key={place}>
          <div>
            <Highlighted text={textOf(item.title) || none} words={words} />
            <small>{[item.sku_id, item.category].map(textOf).filter(Boolean).join(' · ')}</small>
          </div>
          <span>
            {textOf(item.quantity) && `${formatNumber(textOf(item.quantity))} × `}
            {formatMoney(textOf(item.price), textOf(order.currency))}
          </span>
        </li>
      ))}
    </ul>
  );
}

export function OrderDetail({ order, words }: { order: Order; words: string[] }) {
  const { identity } = useSession();
  const field = (name: string) => textOf(order[name]);
  const receiverFacts = factsOf(receiver, (name) => receiverField(order, name));
  const buyer = field('buyer_id');
  const buyersOrders = linkTo('/orders', { in: 'buyer_id', q: buyer });
  const json = JSON.stringify(order, null, 2);
  return (
    <div class="order stack">
      <div class="order-summary">
        <span class="figure">{formatMoney(field('amount'), field('currency'))}</span>
        <StatusBadge status={field('status')} />
      </div>
      {itemsOf(order).length > 0 && (
        <Section title="Items">
          <Items order={order} words={words} />
        </Section>
      )}
      <Section title="Details">
        <Facts
          facts={[
            ['Merchant', field('merchant_id')],
            ['Buyer', buyer && <a href={buyersOrders}>{buyer}</a>],
            ...factsOf(details, field),
          ]}
        />
      </Section>
      {receiverFacts.some(([, value]) => value) && (
        <Section title="Receiver">
          <Facts facts={receiverFacts} />
        </Section>
      )}
      {!seesPersonal(identity) && <p class="muted">Personal fields are hidden from this key.</p>}
      <Section title={`Times, in ${timeZone}`}>
        <Facts facts={factsOf(times, (name) => field(name) && formatTime(field(name)))} />
      </Section>
      <details>
        <summary>All fields, as JSON</summary>
        <pre>{json}</pre>
        <CopyButton text={json} label="Copy JSON" />
      </details>
    </div>
  );
}

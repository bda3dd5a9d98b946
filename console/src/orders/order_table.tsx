import type { Address } from '../lib/address';
import { none } from '../lib/format';
import { textOf } from '../lib/json';
import { formatMoney } from '../lib/money';
import { hasOneMerchant, seesPersonal, useSession } from '../lib/session';
import { formatTime } from '../lib/time';
import { Table } from '../ui/table';
import { Highlighted } from './highlighted';
import { hasEveryWord } from './matches';
import { itemsOf, type Order, receiverField } from './order';
import { StatusBadge } from './status';

// One title stands for the order: the one that the search found.
function ItemSummary({ order, words }: { order: Order; words: string[] }) {
  const titles = itemsOf(order).map((item) => textOf(item.title ?? item.sku_id));
  const title = titles.find((each) => hasEveryWord(each, words)) ?? titles[0];
  return (
    <span class="clamped">
      <Highlighted text={title || none} words={words} />
      {titles.length > 1 && <span class="muted more"> +{titles.length - 1} more</span>}
    </span>
  );
}

export function OrderTable(props: { address: Address; orders: Order[]; words: string[] }) {
  const { identity } = useSession();
  const showsUpdates = props.address.get('sort').endsWith('updated_at');
  const linkOf = (order: Order) =>
    props.address.with({ order: textOf(order.order_id), of: textOf(order.merchant_id) });
  return (
    <Table
      label="Orders"
      rows={props.orders}
      keyOf={(order) => JSON.stringify([order.merchant_id, order.order_id])}
      columns={[
        {
          title: 'Order',
          cell: (order) => (
            <a class="row-link" href={linkOf(order)}>
              {textOf(order.order_id)}
            </a>
          ),
        },
        {
          title: showsUpdates ? 'Updated' : 'Created',
          cell: (order) => formatTime(textOf(showsUpdates ? order.updated_at : order.created_at)),
        },
        !hasOneMerchant(identity) && {
          title: 'Merchant',
          cell: (order) => textOf(order.merchant_id),
        },
        {
          title: 'Buyer',
          cell: (order) =>
            (seesPersonal(identity) && receiverField(order, 'name')) ||
            textOf(order.buyer_id) ||
            none,
        },
        {
          title: 'Items',
          kind: 'fill',
          cell: (order) => <ItemSummary order={order} words={props.words} />,
        },
        { title: 'Status', cell: (order) => <StatusBadge status={textOf(order.status)} /> },
        {
          title: 'Amount',
          kind: 'number',
          cell: (order) => formatMoney(textOf(order.amount), textOf(order.currency)),
        },
      ]}
    />
  );
}

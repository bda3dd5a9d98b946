import { change } from '../lib/address';
import { useSession } from '../lib/session';
import { useQuery } from '../lib/use_query';
import { Dialog } from '../ui/dialog';
import { Loaded } from '../ui/notice';
import type { Order } from './order';
import { OrderDetail } from './order_detail';

interface BatchReply {
  results: [{ order?: Order; error?: { detail: string } }];
}

export function OrderDrawer(props: { merchant: string; id: string; words: string[] }) {
  const { api } = useSession();
  // As a batch, since an id such as ".." cannot go in a browser's path.
  const body = { orders: [{ merchant_id: props.merchant, order_id: props.id }] };
  const query = useQuery(JSON.stringify(body), async (signal) => {
    const { results } = await api.callExactly<BatchReply>('/v1/batch/get', { body, signal });
    if (!results[0].order) throw new Error(results[0].error?.detail);
    return results[0].order;
  });
  return (
    <Dialog drawer title={`Order ${props.id}`} onClose={() => change({ order: '', of: '' })}>
      <Loaded query={query}>{(order) => <OrderDetail order={order} words={props.words} />}</Loaded>
    </Dialog>
  );
}

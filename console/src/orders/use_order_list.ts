import type { Address } from '../lib/address';
import { useSession } from '../lib/session';
import { useQuery } from '../lib/use_query';
import { pagingOf, pathOf, selectionOf } from './filters';
import { wordsOf } from './matches';
import type { OrderList } from './order';

// The page of orders that the address asks for, with the words that were searched for.
export function useOrderList(address: Address) {
  const { api } = useSession();
  const selection = selectionOf(address);
  const { page, size } = pagingOf(address);
  const options = {
    sort: address.get('sort') || '-created_at',
    page: String(page),
    limit: String(size),
    counts: 'status',
  };
  return useQuery(JSON.stringify([selection, options]), async (signal) => {
    const { status, ...parameters } = selection.parameters;
    const get = (path: string) => api.callExactly<OrderList>(path, { signal });
    const [list, ofAnyStatus] = await Promise.all([
      get(pathOf('orders', selection, options)),
      // The statuses' counts do not add up to this, since an order need not have one.
      status ? get(pathOf('orders', { ...selection, parameters }, { limit: '0' })) : undefined,
    ]);
    return { list, all: (ofAnyStatus ?? list).total, words: wordsOf(parameters.q ?? '') };
  });
}

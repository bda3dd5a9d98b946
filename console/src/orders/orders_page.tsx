import { Download, Inbox, RefreshCw, SearchX } from 'lucide-preact';
import { useState } from 'preact/hooks';

import { type Address, change } from '../lib/address';
import { BareSelect } from '../ui/field';
import { PageHeader } from '../ui/layout';
import { Empty, Failure, Loading } from '../ui/notice';
import { Pager } from '../ui/pager';
import { ExportDialog } from './export_dialog';
import { maxPagedOrders, narrowingNames, pageSizes, pagingOf, selectionOf } from './filters';
import { OrderDrawer } from './order_drawer';
import { OrderTable } from './order_table';
import { StatusTabs } from './status_tabs';
import { Toolbar } from './toolbar';
import { useOrderList } from './use_order_list';

function NoOrders({ address, total }: { address: Address; total: number }) {
  if (total > 0) {
    return (
      <Empty icon={SearchX} title="This page is past the end">
        <a href={address.with({ page: '' })}>Go to the first page</a>
      </Empty>
    );
  }
  if (narrowingNames.some((name) => address.get(name))) {
    return (
      <Empty icon={SearchX} title="No orders match">
        To find an id or a tracking number, choose that beside the search box. Or{' '}
        <a href="#/orders">clear the search and the filters</a>.
      </Empty>
    );
  }
  return (
    <Empty icon={Inbox} title="No orders yet">
      They appear here as soon as they are written, or loaded with <code>ordex import</code>.
    </Empty>
  );
}

export function OrdersPage({ address }: { address: Address }) {
  const { data, previous, error, reload } = useOrderList(address);
  const [isExporting, setIsExporting] = useState(false);
  const { page, size } = pagingOf(address);
  const shown = data ?? previous;
  return (
    <>
      <PageHeader title="Orders">
        <button type="button" class="button icon" aria-label="Refresh" onClick={reload}>
          <RefreshCw />
        </button>
        <button type="button" class="button" onClick={() => setIsExporting(true)}>
          <Download />
          Export
        </button>
      </PageHeader>
      <div class="card orders" aria-busy={!data && !error}>
        <StatusTabs address={address} list={shown?.list} all={shown?.all} />
        <Toolbar address={address} />
        <Failure error={error} isStale={!!data} onRetry={reload} />
        {!shown && !error && <Loading />}
        {shown && (
          <div class="results">
            {shown.list.orders.length > 0 ? (
              <OrderTable address={address} orders={shown.list.orders} words={shown.words} />
            ) : (
              <NoOrders address={address} total={shown.list.total} />
            )}
          </div>
        )}
        {shown && shown.list.total > 0 && (
          <Pager
            {...{ page, size, total: shown.list.total, reach: maxPagedOrders }}
            onPage={(to) => {
              change({ page: to > 1 ? String(to) : '' });
              scrollTo(0, 0);
            }}
          >
            <BareSelect
              name="Orders on a page"
              options={pageSizes.map((each) => [String(each), `${each} a page`])}
              value={String(size)}
              onValue={(chosen) => change({ size: chosen, page: '' })}
            />
          </Pager>
        )}
      </div>
      {address.get('order') && (
        <OrderDrawer
          merchant={address.get('of')}
          id={address.get('order')}
          words={data?.words ?? []}
        />
      )}
      {isExporting && (
        <ExportDialog
          selection={selectionOf(address)}
          total={data?.list.total}
          onClose={() => setIsExporting(false)}
        />
      )}
    </>
  );
}

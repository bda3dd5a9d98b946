// The frame around every page, and the choice of page.
import { ChartColumn, Compass, LogOut, Package, Server } from 'lucide-preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

import { ClusterPage } from './cluster/cluster_page';
import { useAddress } from './lib/address';
import { type Identity, useSession } from './lib/session';
import { OrdersPage } from './orders/orders_page';
import { ReportsPage } from './reports/reports_page';
import { Logo } from './ui/logo';
import { Empty } from './ui/notice';

const allPages = [
  { path: '/orders', title: 'Orders', Icon: Package, Page: OrdersPage },
  { path: '/reports', title: 'Reports', Icon: ChartColumn, Page: ReportsPage },
  { path: '/cluster', title: 'Cluster', Icon: Server, Page: ClusterPage, isForAdmin: true },
];

function describe({ admin, name, id, merchants }: Identity): string {
  if (admin) return 'Admin';
  const reach = merchants?.length === 1 ? merchants[0] : `${merchants?.length ?? 'all'} merchants`;
  return `${name || id} · ${reach}`;
}

export function Shell({ onSignOut }: { onSignOut: () => void }) {
  const { identity } = useSession();
  const address = useAddress();
  const main = useRef<HTMLElement>(null);
  const pages = allPages.filter((page) => identity.admin || !page.isForAdmin);
  const current = pages.find(({ path }) => `${address.path}/`.startsWith(`${path}/`));

  useLayoutEffect(() => {
    document.title = `${current?.title ?? 'No such page'} · ordex`;
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [current]);

  return (
    <>
      <header class="top-bar">
        <Logo />
        <nav aria-label="Main">
          {pages.map(({ path, title, Icon }) => (
            <a key={path} href={`#${path}`} aria-current={path === current?.path && 'page'}>
              <Icon />
              {title}
            </a>
          ))}
        </nav>
        <span class="identity">{describe(identity)}</span>
        <button type="button" onClick={onSignOut}>
          <LogOut />
          Sign out
        </button>
      </header>
      <main ref={main} class="page stack" tabindex={-1}>
        {current ? (
          <current.Page address={address} />
        ) : (
          <Empty icon={Compass} title="There is no such page for this key">
            <a href="#/orders">Go to the orders</a>
          </Empty>
        )}
      </main>
    </>
  );
}

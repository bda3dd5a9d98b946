import { Compass } from 'lucide-preact';

import type { Address } from '../lib/address';
import { PageHeader } from '../ui/layout';
import { Empty } from '../ui/notice';
import { Tabs } from '../ui/tabs';
import { Keys } from './keys/keys';
import { Merchants } from './merchants';
import { Moves } from './moves/moves';
import { Overview } from './overview/overview';
import { SlowQueries } from './slow_queries';

const tabs = [
  { path: '/cluster', title: 'Overview', Tab: Overview },
  { path: '/cluster/merchants', title: 'Merchants', Tab: Merchants },
  { path: '/cluster/moves', title: 'Moves', Tab: Moves },
  { path: '/cluster/keys', title: 'Keys', Tab: Keys },
  { path: '/cluster/slow-queries', title: 'Slow queries', Tab: SlowQueries },
];

export function ClusterPage({ address }: { address: Address }) {
  const current = tabs.find(({ path }) => path === address.path);
  return (
    <>
      <PageHeader title="Cluster" />
      <Tabs
        label="Cluster"
        tabs={tabs.map(({ path, title }) => ({ name: path, href: `#${path}`, content: title }))}
        current={address.path}
      />
      {current ? <current.Tab /> : <Empty icon={Compass} title="There is no such page" />}
    </>
  );
}

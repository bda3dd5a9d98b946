import { ArrowRightLeft, Plus } from 'lucide-preact';
import { useState } from 'preact/hooks';

import { useSession } from '../../lib/session';
import { useQuery } from '../../lib/use_query';
import { Card } from '../../ui/layout';
import { Empty, Loaded } from '../../ui/notice';
import { ActiveMove } from './active_move';
import { History } from './history';
import { isUnderWay, type Migrations } from './migration';
import { Schedules } from './schedules';
import { StartDialog } from './start_dialog';

export function Moves() {
  const { api } = useSession();
  const query = useQuery(
    'migrations',
    (signal) => api.call<Migrations>('/v1/admin/migrations', { signal }),
    (data) => (data?.migrations.some(isUnderWay) ? 500 : 3000),
  );
  const [isStarting, setIsStarting] = useState(false);
  const { migrations = [], schedules = [] } = query.data ?? {};
  const active = migrations.filter(isUnderWay);
  const past = migrations.filter((migration) => !isUnderWay(migration)).reverse();
  const start = (
    <button type="button" class="button primary" onClick={() => setIsStarting(true)}>
      <Plus />
      New move
    </button>
  );
  return (
    <>
      <Card title="Under way" note="Moves run one at a time, in the order given." actions={start}>
        <Loaded query={query}>
          {() =>
            active.length > 0 ? (
              active.map((each) => (
                <ActiveMove key={each.id} migration={each} onSteered={query.reload} />
              ))
            ) : (
              <Empty icon={ArrowRightLeft} title="Nothing is moving">
                Archive old orders, give a merchant shards of its own, or even out the shards, while
                the service goes on.
              </Empty>
            )
          }
        </Loaded>
      </Card>
      {schedules.length > 0 && <Schedules schedules={schedules} onChange={query.reload} />}
      {past.length > 0 && <History migrations={past} />}
      {isStarting && <StartDialog onStarted={query.reload} onClose={() => setIsStarting(false)} />}
    </>
  );
}

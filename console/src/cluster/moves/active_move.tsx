import { Pause, Play, Square } from 'lucide-preact';
import { useState } from 'preact/hooks';

import { capitalised, formatCount, formatNumber } from '../../lib/format';
import { useSession } from '../../lib/session';
import { useAction } from '../../lib/use_action';
import { FormDialog } from '../../ui/dialog';
import { Badge, Bar } from '../../ui/layout';
import { Failure } from '../../ui/notice';
import { type Migration, stateTones, subjectOf } from './migration';

export function ActiveMove(props: { migration: Migration; onSteered: () => void }) {
  const { api } = useSession();
  const { id, kind, state, phase, problem, ...counts } = props.migration;
  const action = useAction();
  const [isAborting, setIsAborting] = useState(false);
  const isPaused = state === 'paused';

  async function steer(how: 'pause' | 'resume' | 'abort') {
    await api.call(`/v1/admin/migrations/${id}/${how}`, { method: 'POST' });
    setIsAborting(false);
    props.onSteered();
  }
  const progress = [
    `${formatNumber(counts.copied_orders)} of ${formatCount(counts.total_orders, 'order')} copied`,
    `${formatNumber(counts.moved_orders)} switched`,
    counts.rate_limit > 0 && `at most ${formatNumber(counts.rate_limit)} a second`,
    phase && `phase: ${phase}`,
  ];
  return (
    <article class="move" aria-label={`Move ${id}`}>
      <div class="move-head">
        <div>
          <h3>
            {id}. {capitalised(kind)} <Badge tone={stateTones[state]}>{state}</Badge>
          </h3>
          <p class="muted">{subjectOf(props.migration)}</p>
        </div>
        {state !== 'aborting' && state !== 'failing' && (
          <div class="actions">
            <button
              type="button"
              class="button small"
              aria-busy={action.isBusy}
              onClick={() => action.run(() => steer(isPaused ? 'resume' : 'pause'))}
            >
              {isPaused ? <Play /> : <Pause />}
              {isPaused ? 'Resume' : 'Pause'}
            </button>
            <button type="button" class="button small" onClick={() => setIsAborting(true)}>
              <Square />
              Abort
            </button>
          </div>
        )}
      </div>
      <Bar share={counts.copied_orders / counts.total_orders} label="Orders copied" />
      <p class="muted">{progress.filter(Boolean).join(' · ')}</p>
      {problem && <p class={state === 'queued' ? 'muted' : 'problem'}>{capitalised(problem)}</p>}
      <Failure error={action.error} />
      {isAborting && (
        <FormDialog
          title={`Abort move ${id}?`}
          submit="Abort the move"
          dangerous
          onSubmit={() => steer('abort')}
          onClose={() => setIsAborting(false)}
        >
          <p>What is being copied is undone. Orders that have switched stay where they are now.</p>
        </FormDialog>
      )}
    </article>
  );
}

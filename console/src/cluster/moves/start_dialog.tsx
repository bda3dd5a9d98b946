// Starts a move, but only one whose dry run the operator has seen.
import { useState } from 'preact/hooks';

import { formatBytes, formatCount } from '../../lib/format';
import { useSession } from '../../lib/session';
import { timeZone } from '../../lib/time';
import { useForm } from '../../lib/use_form';
import { FormDialog } from '../../ui/dialog';
import { Input, Select } from '../../ui/field';
import { Failure, Notice } from '../../ui/notice';
import { useStatus } from '../status';
import { blankForm, requestOf } from './move_request';

const kinds = [
  ['archive', 'Archive old orders'],
  ['merchant', 'Move a merchant'],
  ['rebalance', 'Rebalance the shards'],
] as const;

interface Estimate {
  orders: number;
  bytes: number;
  slots: number;
}

interface Props {
  merchant?: string;
  onStarted: () => void;
  onClose: () => void;
}

export function StartDialog({ merchant, onStarted, onClose }: Props) {
  const { api } = useSession();
  const status = useStatus();
  const [values, bind] = useForm({ ...blankForm, ...(merchant && { kind: 'merchant', merchant }) });
  const [dryRun, setDryRun] = useState<{ of: string; estimate: Estimate }>();

  const targets = (status.data?.clusters ?? []).filter(({ tier }) => tier !== 'cold');
  const to = values.to || (targets.find(({ tier }) => tier === 'dedicated') ?? targets[0])?.name;
  const form = { ...values, to: to ?? '' };
  const estimate = dryRun?.of === JSON.stringify(form) ? dryRun.estimate : undefined;
  const isSchedule = form.kind === 'archive' && form.daily !== '';

  async function submit() {
    const { path, body } = requestOf(form);
    if (estimate) {
      await api.call(path, { body });
      onClose();
      onStarted();
    } else {
      const counted = await api.call<Estimate>(path, { body: { ...body, dry_run: true } });
      setDryRun({ of: JSON.stringify(form), estimate: counted });
    }
  }
  const label = !estimate ? 'Dry run' : isSchedule ? 'Schedule it' : 'Start the move';
  return (
    <FormDialog title="New move" submit={label} onSubmit={submit} onClose={onClose}>
      <div class="form-grid">
        <Select label="Kind" wide options={kinds} {...bind('kind')} />
        {form.kind === 'archive' && (
          <>
            <Input label="Older than, in days" type="number" min={1} required {...bind('days')} />
            <Input
              label="Statuses"
              placeholder="Any"
              hint="Such as completed, cancelled"
              {...bind('statuses')}
            />
            <Input
              label="Daily at"
              type="time"
              hint={`In ${timeZone}. Empty runs it once, now`}
              {...bind('daily')}
            />
          </>
        )}
        {form.kind === 'merchant' && (
          <>
            <Input label="Merchant" wide required {...bind('merchant')} />
            <Select
              label="To the cluster"
              wide
              hint="Add one on the Overview tab"
              options={targets.map(({ name, tier }) => [name, `${name} (${tier})`])}
              {...bind('to')}
              value={form.to}
            />
            <Input
              label="Spread over shards"
              type="number"
              min={1}
              placeholder="Automatic"
              {...bind('spread')}
            />
          </>
        )}
        <Input
          label="Orders a second"
          type="number"
          min={0}
          placeholder="Default"
          hint="0 is no limit"
          {...bind('rate')}
        />
      </div>
      {form.kind === 'merchant' && <Failure error={status.error} />}
      {estimate && (
        <Notice tone="info">
          This would move {formatCount(estimate.orders, 'order')}, {formatBytes(estimate.bytes)} on
          one copy{form.kind === 'rebalance' && `, in ${formatCount(estimate.slots, 'slot')}`}.
          Nothing has changed yet.
        </Notice>
      )}
    </FormDialog>
  );
}

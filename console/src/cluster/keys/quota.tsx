// A key as GET /v1/admin/keys lists it, and the fields for its quota.
import type { Binding } from '../../lib/use_form';
import { Input, Select } from '../../ui/field';

export interface Quota {
  qps: number;
  concurrency: number;
  timeout: string;
  priority: string;
}

export interface Key extends Quota {
  id: string;
  name: string;
  all_merchants: boolean;
  merchants: string[];
  scopes: string[];
  created_at: string;
}

type QuotaForm = Record<keyof Quota, string>;

export const defaultQuota: Quota = { qps: 0, concurrency: 0, timeout: '30s', priority: 'normal' };

export const formOf = ({ qps, concurrency, timeout, priority }: Quota): QuotaForm => ({
  qps: qps ? String(qps) : '',
  concurrency: concurrency ? String(concurrency) : '',
  timeout,
  priority,
});

export const quotaOf = ({ qps, concurrency, timeout, priority }: QuotaForm): Quota => ({
  qps: Number(qps),
  concurrency: Number(concurrency),
  timeout: timeout.trim(),
  priority,
});

const priorities = [
  ['low', 'Low'],
  ['normal', 'Normal'],
  ['high', 'High'],
] as const;

export function QuotaFields({ bind }: { bind: (name: keyof Quota) => Binding }) {
  const limit = { type: 'number', min: 0, placeholder: 'No limit' } as const;
  return (
    <>
      <Input label="Requests a second" {...limit} {...bind('qps')} />
      <Input label="Requests at once" {...limit} {...bind('concurrency')} />
      <Input label="Time-out" required hint="Such as 5s or 2m" {...bind('timeout')} />
      <Select
        label="Priority"
        hint="Low is refused first under load"
        options={priorities}
        {...bind('priority')}
      />
    </>
  );
}

// The form for a new move, and the request that it stands for.
import { segment } from '../../lib/api';
import { timeZone } from '../../lib/time';
import { optionalNumber, splitList } from '../../lib/use_form';

export const blankForm = {
  kind: 'archive',
  days: '180',
  statuses: '',
  daily: '',
  merchant: '',
  to: '',
  spread: '',
  rate: '',
};

export type MoveForm = typeof blankForm;

export function requestOf(form: MoveForm): { path: string; body: object } {
  const rate = optionalNumber(form.rate);
  if (form.kind === 'rebalance') return { path: '/v1/admin/rebalance', body: { rate } };
  if (form.kind === 'merchant') {
    return {
      path: `/v1/admin/merchants/${segment(form.merchant)}/move`,
      body: { to: form.to, spread: optionalNumber(form.spread), rate },
    };
  }
  const statuses = splitList(form.statuses);
  return {
    path: '/v1/admin/archive',
    body: {
      older_than: `${form.days}d`,
      ...(statuses.length > 0 && { status: statuses }),
      ...(form.daily && { daily: form.daily, tz: timeZone }),
      rate,
    },
  };
}

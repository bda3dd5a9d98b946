import { ChevronLeft, ChevronRight } from 'lucide-preact';
import type { ComponentChildren } from 'preact';

import { formatNumber } from '../lib/format';

interface Props {
  page: number; // From 1.
  size: number;
  total: number;
  reach?: number; // How many rows can be paged to, if not all.
  onPage: (page: number) => void;
  children?: ComponentChildren;
}

export function Pager({ page, size, total, reach = total, onPage, children }: Props) {
  const last = Math.max(1, Math.ceil(Math.min(total, reach) / size));
  const first = (page - 1) * size + 1;
  const range = `${formatNumber(first)}–${formatNumber(Math.min(page * size, total))} of `;
  // Not `disabled`, which would drop the keyboard's focus on reaching the last page.
  const step = (label: string, to: number, icon: ComponentChildren) => (
    <button
      type="button"
      class="button icon"
      aria-label={label}
      aria-disabled={to < 1 || to > last}
      onClick={() => to >= 1 && to <= last && onPage(to)}
    >
      {icon}
    </button>
  );
  return (
    <nav class="pager" aria-label="Pages">
      <span class="muted" role="status">
        {first <= total && range}
        {formatNumber(total)}
        {page >= last && total > reach && '. Narrow the filters, or export, for the rest.'}
      </span>
      <div class="actions">
        {children}
        {step('Previous page', Math.min(page - 1, last), <ChevronLeft />)}
        {step('Next page', page + 1, <ChevronRight />)}
      </div>
    </nav>
  );
}

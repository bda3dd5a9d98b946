// What a page says in place of its content, or beside it.
import { CircleAlert, CircleCheck, Info, type LucideIcon, TriangleAlert } from 'lucide-preact';
import type { ComponentChildren } from 'preact';

import type { Query } from '../lib/use_query';

const icons = { good: CircleCheck, info: Info, warn: TriangleAlert, bad: CircleAlert };

export function Notice(props: { tone: keyof typeof icons; children: ComponentChildren }) {
  const Icon = icons[props.tone];
  return (
    <div class={`notice ${props.tone}`} role={props.tone === 'bad' ? 'alert' : 'status'}>
      <Icon />
      <div>{props.children}</div>
    </div>
  );
}

export function Failure(props: { error?: Error; isStale?: boolean; onRetry?: () => void }) {
  if (!props.error) return null;
  return (
    <Notice tone="bad">
      <p>{props.error.message}</p>
      {props.isStale && <p>What is shown below may be out of date.</p>}
      {props.onRetry && (
        <button type="button" class="link" onClick={props.onRetry}>
          Try again
        </button>
      )}
    </Notice>
  );
}

export function Empty(props: { icon: LucideIcon; title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <props.icon />
      <strong>{props.title}</strong>
      {props.children && <p>{props.children}</p>}
    </div>
  );
}

export const Loading = () => <div class="loading" role="status" aria-label="Loading" />;

// A query's failure, its answer, or a sign that it is on its way.
export function Loaded<T>(props: { query: Query<T>; children: (data: T) => ComponentChildren }) {
  const { data, error, reload } = props.query;
  return (
    <>
      <Failure error={error} isStale={data !== undefined} onRetry={reload} />
      {data === undefined ? !error && <Loading /> : props.children(data)}
    </>
  );
}

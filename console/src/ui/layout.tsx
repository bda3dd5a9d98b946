// The small parts that pages are laid out with.
import type { ComponentChildren } from 'preact';

export type Tone = 'good' | 'info' | 'warn' | 'bad' | 'plain';

export function PageHeader(props: { title: string; children?: ComponentChildren }) {
  return (
    <div class="page-header">
      <h1>{props.title}</h1>
      <div class="actions">{props.children}</div>
    </div>
  );
}

interface CardProps {
  title: string;
  note?: ComponentChildren;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function Card({ title, note, actions, children }: CardProps) {
  return (
    <section class="card" aria-label={title}>
      <header>
        <div>
          <h2>{title}</h2>
          {note && <p class="muted">{note}</p>}
        </div>
        {actions && <div class="actions">{actions}</div>}
      </header>
      {children}
    </section>
  );
}

export function Stat(props: { label: string; note?: string; children: ComponentChildren }) {
  return (
    <div class="card stat">
      <dt>{props.label}</dt>
      <dd class="figure">{props.children}</dd>
      {props.note && <dd class="muted">{props.note}</dd>}
    </div>
  );
}

export function Badge(props: { tone: Tone; children: ComponentChildren }) {
  return <span class={`badge ${props.tone}`}>{props.children}</span>;
}

// `share` is from 0 to 1.
export function Bar({ share, label }: { share: number; label: string }) {
  return <progress value={Number.isFinite(share) ? share : 0} aria-label={label} />;
}

// Leaves out the facts that have no value.
export function Facts({ facts }: { facts: [name: string, value: ComponentChildren][] }) {
  return (
    <dl class="facts">
      {facts
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

interface Props {
  label: string;
  tabs: { name: string; href: string; content: ComponentChildren }[];
  current: string;
}

// Links in a row, which on a narrow screen scrolls to keep the current one in view.
export function Tabs({ label, tabs, current }: Props) {
  const nav = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const row = nav.current;
    const tab = row?.querySelector<HTMLElement>('[aria-current="page"]');
    if (row && tab) row.scrollLeft = tab.offsetLeft - (row.clientWidth - tab.offsetWidth) / 2;
  }, [current, tabs.length]);
  return (
    <nav ref={nav} class="tabs" aria-label={label}>
      {tabs.map(({ name, href, content }) => (
        <a key={name} href={href} aria-current={name === current && 'page'}>
          {content}
        </a>
      ))}
    </nav>
  );
}

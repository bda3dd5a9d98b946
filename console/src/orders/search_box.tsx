import { Search } from 'lucide-preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

import { type Address, change } from '../lib/address';
import { seesPersonal, useSession } from '../lib/session';
import { BareSelect } from '../ui/field';
import { searches, searchOf } from './filters';

const typingPauseMillis = 300;

export function SearchBox({ address }: { address: Address }) {
  const { identity } = useSession();
  const applied = address.get('q');
  const [text, setText] = useState(applied);
  const input = useRef<HTMLInputElement>(null);
  const timer = useRef<number | undefined>(undefined);
  const sent = useRef(applied);

  // The box follows the address, except for its own echo, as the user may have typed on since.
  useLayoutEffect(() => {
    if (applied === sent.current) return;
    clearTimeout(timer.current);
    sent.current = applied;
    setText(applied);
  }, [applied]);

  useLayoutEffect(() => {
    function focusOnSlash(event: KeyboardEvent) {
      if (event.key !== '/' || event.ctrlKey || event.metaKey) return;
      if ((event.target as Element).closest('input, select, textarea, dialog')) return;
      event.preventDefault();
      input.current?.focus();
      input.current?.select();
    }
    addEventListener('keydown', focusOnSlash);
    return () => {
      removeEventListener('keydown', focusOnSlash);
      clearTimeout(timer.current);
    };
  }, []);

  function search(q: string, history?: 'replace') {
    clearTimeout(timer.current);
    sent.current = q;
    change({ q, page: '' }, history);
  }
  function onType(q: string) {
    setText(q);
    clearTimeout(timer.current);
    // Typing on refines one search, which Back should undo in one step.
    const history = q && sent.current ? 'replace' : undefined;
    timer.current = setTimeout(() => search(q, history), typingPauseMillis);
  }

  const allowed = searches.filter(({ isPersonal }) => !isPersonal || seesPersonal(identity));
  return (
    <form
      class="search"
      role="search"
      onSubmit={(event) => {
        event.preventDefault();
        search(input.current?.value ?? '');
      }}
    >
      <BareSelect
        name="Search in"
        options={allowed.map(({ name, label }) => [name, label])}
        value={searchOf(address)}
        onValue={(name) => change({ in: name === 'q' ? '' : name, page: '' })}
      />
      <Search />
      <input
        ref={input}
        type="search"
        aria-label="Search"
        aria-keyshortcuts="/"
        placeholder={searches.find(({ name }) => name === searchOf(address))?.example}
        autocomplete="off"
        value={text}
        onInput={(event) => onType(event.currentTarget.value)}
      />
      {!text && <kbd aria-hidden="true">/</kbd>}
    </form>
  );
}

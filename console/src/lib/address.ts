// The page and its state live in the address's hash, as in #/orders?status=paid.
import { useLayoutEffect, useState } from 'preact/hooks';

// An empty value removes the parameter.
export type Changes = Record<string, string>;

export class Address {
  readonly path: string;
  readonly #parameters: URLSearchParams;

  constructor(hash: string) {
    const [path = '', ...query] = hash.replace(/^#/, '').split('?');
    this.path = path.length > 1 ? path : '/orders';
    this.#parameters = new URLSearchParams(query.join('?'));
  }

  get(name: string): string {
    return this.#parameters.get(name) ?? '';
  }

  // The link to this page with some parameters changed.
  with(changes: Changes): string {
    const parameters = new URLSearchParams(this.#parameters);
    for (const [name, value] of Object.entries(changes)) {
      if (value) parameters.set(name, value);
      else parameters.delete(name);
    }
    return `#${this.path}${parameters.size > 0 ? `?${parameters}` : ''}`;
  }
}

export const linkTo = (path: string, parameters: Changes) => new Address(path).with(parameters);

// Changes parameters of the address as it is now, which may be newer than the one last drawn.
export function change(changes: Changes, history: 'push' | 'replace' = 'push') {
  const link = new Address(location.hash).with(changes);
  if (history === 'push') location.hash = link;
  else location.replace(link);
}

export function useAddress(): Address {
  const [hash, setHash] = useState(location.hash);
  useLayoutEffect(() => {
    const follow = () => setHash(location.hash);
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  return new Address(hash);
}

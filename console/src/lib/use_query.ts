import { useLayoutEffect, useState } from 'preact/hooks';

export interface Query<T> {
  // The answer for the current key. It stays, beside `error`, if a later refresh fails.
  data?: T;
  error?: Error;
  // While there is neither: the answer for the key before, to keep the page's layout steady.
  previous?: T;
  reload: () => void;
}

// Loads whenever `key` changes, and again `refreshMillis` after each answer while the tab is in
// view. `key` must cover all that `load` asks for. A superseded request is cancelled and its answer
// dropped, so replies may arrive in any order.
export function useQuery<T>(
  key: string,
  load: (signal: AbortSignal) => Promise<T>,
  refreshMillis?: (data: T | undefined) => number,
): Query<T> {
  const [state, setState] = useState<{ key?: string; data?: T; error?: Error }>({});
  const [reloads, setReloads] = useState(0);

  useLayoutEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    let timer: number | undefined;

    async function run() {
      let data: T | undefined;
      try {
        data = await load(signal);
        if (!signal.aborted) setState({ key, data });
      } catch (caught) {
        const error = caught as Error;
        if (!signal.aborted) setState((old) => ({ ...(old.key === key && old), key, error }));
      }
      if (refreshMillis && !signal.aborted) timer = setTimeout(runInView, refreshMillis(data));
    }
    function runInView() {
      if (!document.hidden) void run();
      else document.addEventListener('visibilitychange', runInView, { once: true, signal });
    }

    void run();
    return () => {
      controller.abort();
      clearTimeout(timer);
    };
  }, [key, reloads]);

  const reload = () => setReloads((count) => count + 1);
  return state.key === key
    ? { data: state.data, error: state.error, reload }
    : { previous: state.data, reload };
}

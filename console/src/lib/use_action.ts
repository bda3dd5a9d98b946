import { useRef, useState } from 'preact/hooks';

export interface Action {
  isBusy: boolean;
  error?: Error;
  run: (work: () => Promise<unknown>) => void;
}

// Runs what a button does, once at a time, and keeps its failure.
export function useAction(): Action {
  const [state, setState] = useState<{ isBusy: boolean; error?: Error }>({ isBusy: false });
  const isRunning = useRef(false); // A second click can come before the state is drawn.

  async function run(work: () => Promise<unknown>) {
    if (isRunning.current) return;
    isRunning.current = true;
    setState({ isBusy: true });
    try {
      await work();
      setState({ isBusy: false });
    } catch (error) {
      setState({ isBusy: false, error: error as Error });
    } finally {
      isRunning.current = false;
    }
  }
  return { ...state, run: (work) => void run(work) };
}

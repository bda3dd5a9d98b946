// Signs in and out.
import { useLayoutEffect, useState } from 'preact/hooks';

import { forgetKey, openSession, type Session, SessionContext, storedKey } from './lib/session';
import { Shell } from './shell';
import { SignIn } from './sign_in';
import { Loading } from './ui/notice';

interface State {
  session?: Session;
  isResuming?: boolean;
  reason?: Error; // Why the user has to sign in again.
}

export function App() {
  const [state, setState] = useState<State>({ isResuming: storedKey() !== null });

  function signOut(reason?: Error) {
    forgetKey();
    document.title = 'ordex';
    setState({ reason });
  }
  async function signIn(key: string) {
    const onRefused = () =>
      storedKey() === key && signOut(new Error('The key is no longer valid. Sign in again.'));
    setState({ session: await openSession(key, onRefused) });
  }
  function leave() {
    signOut();
    location.hash = ''; // The next user should not start from this one's search.
  }

  useLayoutEffect(() => {
    const key = storedKey();
    if (key !== null) signIn(key).catch((reason: Error) => setState({ reason }));
  }, []);

  if (state.isResuming) return <Loading />;
  if (!state.session) return <SignIn reason={state.reason} onKey={signIn} />;
  return (
    <SessionContext value={state.session}>
      <Shell onSignOut={leave} />
    </SessionContext>
  );
}

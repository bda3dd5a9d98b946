import { useLayoutEffect, useRef, useState } from 'preact/hooks';

import { useAction } from './lib/use_action';
import { Input } from './ui/field';
import { Logo } from './ui/logo';
import { Failure } from './ui/notice';

export function SignIn(props: { reason?: Error; onKey: (key: string) => Promise<void> }) {
  const [key, setKey] = useState('');
  const action = useAction();
  const form = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => form.current?.querySelector('input')?.focus(), []);
  return (
    <main class="sign-in">
      <Logo />
      <form
        ref={form}
        class="card stack"
        onSubmit={(event) => {
          event.preventDefault();
          action.run(() => props.onKey(key.trim()));
        }}
      >
        <div>
          <h1>Sign in</h1>
          <p class="muted">Use your merchant’s key, or the admin key.</p>
        </div>
        <Input
          label="Key"
          type="password"
          hint="It is kept in this tab only, until you sign out."
          required
          value={key}
          onValue={setKey}
        />
        {!action.isBusy && <Failure error={action.error ?? props.reason} />}
        <button class="button primary" aria-busy={action.isBusy}>
          Sign in
        </button>
      </form>
    </main>
  );
}

// Modal dialogs. The browser keeps the focus inside, and closes them on Escape.
import { X } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';

import { useAction } from '../lib/use_action';
import { Failure } from './notice';

interface DialogProps {
  title: string;
  drawer?: boolean;
  onClose: () => void;
  children: ComponentChildren;
}

// Open for as long as it is rendered.
export function Dialog({ title, drawer, onClose, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    element?.querySelector<HTMLElement>('input, select, textarea')?.focus();
    return () => element?.close(); // Gives the focus back to what opened it.
  }, []);
  return (
    <dialog
      ref={dialog}
      class={drawer ? 'drawer' : undefined}
      aria-labelledby={titleId}
      onCancel={onClose}
      onMouseDown={(event) => drawer && event.target === dialog.current && onClose()}
    >
      <header>
        <h2 id={titleId}>{title}</h2>
        <button type="button" class="button quiet icon" aria-label="Close" onClick={onClose}>
          <X />
        </button>
      </header>
      <div class="dialog-body">{children}</div>
    </dialog>
  );
}

interface FormDialogProps extends DialogProps {
  submit: string;
  dangerous?: boolean;
  onSubmit: () => Promise<unknown>;
}

// Shows why `onSubmit` failed. Closing after a success is up to the caller.
export function FormDialog({ submit, dangerous, onSubmit, children, ...dialog }: FormDialogProps) {
  const action = useAction();
  return (
    <Dialog {...dialog}>
      <form
        class="stack"
        onSubmit={(event) => {
          event.preventDefault();
          action.run(onSubmit);
        }}
      >
        {children}
        <Failure error={action.error} />
        <div class="actions end">
          <button type="button" class="button" onClick={dialog.onClose}>
            Cancel
          </button>
          <button class={`button ${dangerous ? 'danger' : 'primary'}`} aria-busy={action.isBusy}>
            {submit}
          </button>
        </div>
      </form>
    </Dialog>
  );
}

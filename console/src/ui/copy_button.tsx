import { Check, Copy } from 'lucide-preact';
import { useState } from 'preact/hooks';

// Browsers offer the clipboard only over HTTPS and on loopback; elsewhere there is no button.
export function CopyButton({ text, label }: { text: string; label: string }) {
  const [outcome, setOutcome] = useState<{ text: string; isCopied: boolean }>();
  if (!isSecureContext) return null;
  const isCopied = outcome?.text === text ? outcome.isCopied : undefined;
  const copy = () =>
    navigator.clipboard.writeText(text).then(
      () => setOutcome({ text, isCopied: true }),
      () => setOutcome({ text, isCopied: false }),
    );
  return (
    <button type="button" class="button small" onClick={copy} onBlur={() => setOutcome(undefined)}>
      {isCopied ? <Check /> : <Copy />}
      {isCopied === undefined ? label : isCopied ? 'Copied' : 'Copying was refused'}
    </button>
  );
}

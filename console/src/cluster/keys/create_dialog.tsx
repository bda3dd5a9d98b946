import { useState } from 'preact/hooks';

import { useSession } from '../../lib/session';
import { splitList, useForm } from '../../lib/use_form';
import { Checkboxes } from '../../ui/checkboxes';
import { CopyButton } from '../../ui/copy_button';
import { Dialog, FormDialog } from '../../ui/dialog';
import { Input, Select, TextArea } from '../../ui/field';
import { Notice } from '../../ui/notice';
import { defaultQuota, formOf, QuotaFields, quotaOf } from './quota';

const reaches = [
  ['some', 'Named merchants'],
  ['all', 'All merchants'],
] as const;

const scopeOptions = [
  ['read', 'Read orders'],
  ['write', 'Write orders'],
  ['personal', 'See personal fields'],
  ['metrics', 'Read metrics (all merchants only)'],
] as const;

export function CreateDialog(props: { onCreated: () => void; onClose: () => void }) {
  const { api } = useSession();
  const [values, bind] = useForm({
    name: '',
    reach: 'some',
    merchants: '',
    ...formOf(defaultQuota),
  });
  const [scopes, setScopes] = useState(['read']);
  const [secret, setSecret] = useState<string>();

  async function create() {
    const reach =
      values.reach === 'all'
        ? { all_merchants: true }
        : { merchants: splitList(values.merchants, '\n') };
    const body = { name: values.name.trim(), ...reach, scopes, ...quotaOf(values) };
    setSecret((await api.call<{ key: string }>('/v1/admin/keys', { body })).key);
    props.onCreated();
  }

  if (secret) {
    return (
      <Dialog title="The new key" onClose={props.onClose}>
        <div class="stack">
          <Notice tone="warn">Copy it now. It cannot be shown again.</Notice>
          <pre class="secret">{secret}</pre>
          <div class="actions end">
            <CopyButton text={secret} label="Copy the key" />
            <button type="button" class="button small primary" onClick={props.onClose}>
              Done
            </button>
          </div>
        </div>
      </Dialog>
    );
  }
  return (
    <FormDialog title="New key" submit="Create" onSubmit={create} onClose={props.onClose}>
      <div class="form-grid">
        <Input label="Name" placeholder="Who uses it" {...bind('name')} />
        <Select label="For" options={reaches} {...bind('reach')} />
        {values.reach === 'some' && (
          <TextArea label="Merchants" wide hint="One on each line" {...bind('merchants')} />
        )}
        <Checkboxes legend="Scopes" options={scopeOptions} chosen={scopes} onChosen={setScopes} />
        <QuotaFields bind={bind} />
      </div>
    </FormDialog>
  );
}

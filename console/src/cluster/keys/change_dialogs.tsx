import { useSession } from '../../lib/session';
import { useForm } from '../../lib/use_form';
import { FormDialog } from '../../ui/dialog';
import { formOf, type Key, QuotaFields, quotaOf } from './quota';

interface Props {
  subject: Key;
  onChanged: () => void;
  onClose: () => void;
}

export function QuotaDialog({ subject, onChanged, onClose }: Props) {
  const { api } = useSession();
  const [values, bind] = useForm(formOf(subject));
  async function save() {
    await api.call(`/v1/admin/keys/${subject.id}`, { method: 'PATCH', body: quotaOf(values) });
    onChanged();
  }
  return (
    <FormDialog
      title={`Quota of ${subject.name || subject.id}`}
      submit="Save"
      onSubmit={save}
      onClose={onClose}
    >
      <p class="muted">It applies at once, on each proxy by itself.</p>
      <div class="form-grid">
        <QuotaFields bind={bind} />
      </div>
    </FormDialog>
  );
}

export function RevokeDialog({ subject, onChanged, onClose }: Props) {
  const { api } = useSession();
  async function revoke() {
    await api.call(`/v1/admin/keys/${subject.id}`, { method: 'DELETE' });
    onChanged();
  }
  return (
    <FormDialog
      title={`Revoke ${subject.name || subject.id}?`}
      submit="Revoke the key"
      dangerous
      onSubmit={revoke}
      onClose={onClose}
    >
      <p>It stops working at once, and its running exports end. This cannot be undone.</p>
    </FormDialog>
  );
}

import { useSession } from '../../lib/session';
import { optionalNumber, useForm } from '../../lib/use_form';
import { FormDialog } from '../../ui/dialog';
import { Input, Select } from '../../ui/field';

const tiers = [
  ['dedicated', 'Dedicated: merchants that you place'],
  ['hot', 'Hot: merchants by their hash'],
  ['cold', 'Cold: archived orders'],
] as const;

export function AddClusterDialog(props: { onAdded: () => void; onClose: () => void }) {
  const { api } = useSession();
  const [values, bind] = useForm({ name: '', tier: 'dedicated', shards: '4', replicas: '' });
  async function add() {
    const body = {
      name: values.name.trim(),
      tier: values.tier,
      shards: Number(values.shards),
      replicas: optionalNumber(values.replicas),
    };
    await api.call('/v1/admin/clusters', { body });
    props.onAdded();
    props.onClose();
  }
  return (
    <FormDialog title="Add a cluster" submit="Add" onSubmit={add} onClose={props.onClose}>
      <p class="muted">A cluster cannot be removed, and its number of shards is fixed.</p>
      <div class="form-grid">
        <Input label="Name" wide required placeholder="dedicated-1" {...bind('name')} />
        <Select label="Tier" wide options={tiers} {...bind('tier')} />
        <Input label="Shards" type="number" min={1} required {...bind('shards')} />
        <Input
          label="Replicas"
          type="number"
          min={0}
          placeholder="Automatic"
          {...bind('replicas')}
        />
      </div>
    </FormDialog>
  );
}

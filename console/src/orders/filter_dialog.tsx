import { type Address, change } from '../lib/address';
import { timeZone } from '../lib/time';
import { useForm } from '../lib/use_form';
import { FormDialog } from '../ui/dialog';
import { Input } from '../ui/field';
import { filters } from './filters';

const inputs = {
  firstDay: { type: 'date' },
  lastDay: { type: 'date' },
  money: { pattern: '-?[0-9]+', hint: 'In minor units: 4590 for 45.90' },
  sql: { wide: true, placeholder: "rating <= 2 AND carrier = 'dhl'" },
} as const;

export function FilterDialog({ address, onClose }: { address: Address; onClose: () => void }) {
  const [values, bind] = useForm(
    Object.fromEntries(filters.map(({ name }) => [name, address.get(name)])),
  );
  async function apply() {
    const trimmed = Object.entries(values).map(([name, value]) => [name, value.trim()]);
    change({ ...Object.fromEntries(trimmed), page: '' });
    onClose();
  }
  return (
    <FormDialog title="Filters" submit="Apply" onSubmit={apply} onClose={onClose}>
      <p class="muted">
        Days are in {timeZone}, and include the last. Put commas between several values.
      </p>
      <div class="form-grid">
        {filters.map(({ name, label, kind }) => (
          <Input key={name} label={label} {...(kind && inputs[kind])} {...bind(name)} />
        ))}
      </div>
    </FormDialog>
  );
}

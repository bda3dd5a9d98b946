import { hasOneMerchant, useSession } from '../lib/session';
import type { Binding } from '../lib/use_form';
import { Select, SettledInput } from './field';

// Chooses among the key's merchants, if it has a choice.
export function MerchantField(binding: Binding) {
  const { identity } = useSession();
  if (hasOneMerchant(identity)) return null;
  if (!identity.merchants)
    return <SettledInput label="Merchant" placeholder="All merchants" {...binding} />;
  const options = identity.merchants.map((merchant) => [merchant, merchant] as const);
  return <Select label="Merchant" options={[['', 'All merchants'], ...options]} {...binding} />;
}

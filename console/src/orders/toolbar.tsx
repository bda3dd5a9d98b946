// The search, the merchant, the sort and the filters in force.
import { ListFilter, X } from 'lucide-preact';
import { useState } from 'preact/hooks';

import { type Address, change } from '../lib/address';
import { Select } from '../ui/field';
import { MerchantField } from '../ui/merchant_field';
import { FilterDialog } from './filter_dialog';
import { filters } from './filters';
import { SearchBox } from './search_box';

const sorts = [
  ['', 'Newest first'],
  ['created_at', 'Oldest first'],
  ['-updated_at', 'Last updated'],
  ['-amount', 'Highest amount'],
  ['amount', 'Lowest amount'],
] as const;

export function Toolbar({ address }: { address: Address }) {
  const [isFiltering, setIsFiltering] = useState(false);
  const active = filters.filter(({ name }) => address.get(name));
  const bind = (name: string) => ({
    value: address.get(name),
    onValue: (value: string) => change({ [name]: value, page: '' }),
  });
  return (
    <>
      <div class="toolbar">
        <SearchBox address={address} />
        <MerchantField {...bind('merchant')} />
        <Select label="Sort" options={sorts} {...bind('sort')} />
        <button type="button" class="button" onClick={() => setIsFiltering(true)}>
          <ListFilter />
          <span class="caption">Filters</span>{' '}
          {active.length > 0 && <span class="count">{active.length}</span>}
        </button>
      </div>
      {active.length > 0 && (
        <div class="chips">
          {active.map(({ name, label }) => (
            <a key={name} href={address.with({ [name]: '', page: '' })}>
              <span class="unseen">Remove the filter </span>
              {label} <b>{address.get(name)}</b>
              <X />
            </a>
          ))}
        </div>
      )}
      {isFiltering && <FilterDialog address={address} onClose={() => setIsFiltering(false)} />}
    </>
  );
}

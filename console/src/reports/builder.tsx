import { type Address, change } from '../lib/address';
import { Checkboxes } from '../ui/checkboxes';
import { Select, SettledInput } from '../ui/field';
import { MerchantField } from '../ui/merchant_field';
import { dimensionsOf, measures } from './catalog';
import { periods, type Report, splitsOf } from './report';

const subjects = [
  ['orders', 'Orders'],
  ['items', 'Items sold'],
] as const;

const optionsOf = (choices: { name: string; label: string }[]) =>
  choices.map(({ name, label }) => [name, label] as const);

export function Builder({ address, report }: { address: Address; report: Report }) {
  const { subject, by } = report;
  const bind = (name: string, value = address.get(name)) => ({
    value,
    onValue: (chosen: string) => change({ [name]: chosen }),
  });
  function choosePeriod(period: string) {
    const isCustom = period === 'custom';
    change({
      period,
      from: isCustom ? report.firstDay : '',
      until: isCustom ? report.lastDay : '',
    });
  }
  return (
    <section class="card builder" aria-label="Report settings">
      <Select label="Report on" options={subjects} {...bind('of', subject)} />
      <Select label="Period" options={periods} value={report.period} onValue={choosePeriod} />
      {report.period === 'custom' && (
        <>
          <SettledInput type="date" label="From" {...bind('from')} />
          <SettledInput type="date" label="Until" {...bind('until')} />
        </>
      )}
      <Select
        label="Group by"
        options={optionsOf(dimensionsOf(subject))}
        {...bind('by', by.name)}
      />
      <Select
        label="Split by"
        options={[['', 'Nothing'], ...optionsOf(splitsOf(subject, by))]}
        {...bind('split', report.split?.name ?? '')}
      />
      <Checkboxes
        legend="Measures"
        options={optionsOf(measures[subject])}
        chosen={report.measures.map(({ name }) => name)}
        onChosen={(names) => change({ measures: names.join(',') })}
      />
      <MerchantField {...bind('merchant')} />
      <SettledInput
        label="Statuses"
        placeholder="All statuses"
        hint="Such as paid, shipped"
        {...bind('status')}
      />
    </section>
  );
}

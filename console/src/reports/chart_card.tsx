import { type Address, change } from '../lib/address';
import { timeZone } from '../lib/time';
import { BareSelect } from '../ui/field';
import { Card } from '../ui/layout';
import { Chart } from './chart';
import { plotOf } from './plot';
import type { Report } from './report';
import type { Row } from './statement';

// A chart has one measure and one currency; the address says which.
export function ChartCard(props: { address: Address; report: Report; rows: Row[] }) {
  const { address, report } = props;
  const { measures, by, split } = report;
  const measure = measures.find(({ name }) => name === address.get('chart')) ?? measures[0];
  const byCurrency = Map.groupBy(props.rows, ({ currency }) => currency);
  const currencies = [...byCurrency].sort(([, a], [, b]) => b.length - a.length).map(([c]) => c);
  // The parameter has a prefix, since an empty one could not choose the orders without a currency.
  const currency =
    currencies.find((c) => `in-${c}` === address.get('money')) ?? currencies[0] ?? '';
  const plot = plotOf(report, byCurrency.get(currency) ?? [], measures.indexOf(measure));
  const title = `${measure.label} by ${[by, split].flatMap((d) => d?.label ?? []).join(' and ')}`;
  const notes = [
    ...(by.grain ? [`By the time of creation, in ${timeZone}.`] : []),
    ...(currencies.length > 1 ? ['The chart has the orders of one currency.'] : []),
    ...plot.notes,
  ];
  const choices = (
    <>
      {currencies.length > 1 && (
        <BareSelect
          name="Currency in the chart"
          options={currencies.map((each) => [`in-${each}`, each || 'No currency'])}
          value={`in-${currency}`}
          onValue={(money) => change({ money })}
        />
      )}
      {measures.length > 1 && (
        <BareSelect
          name="Measure in the chart"
          options={measures.map(({ name, label }) => [name, label])}
          value={measure.name}
          onValue={(chart) => change({ chart })}
        />
      )}
    </>
  );
  return (
    <Card title={title} note={notes.join(' ')} actions={choices}>
      <Chart {...{ title, plot, measure, currency }} isOverTime={!!by.grain} />
    </Card>
  );
}

import {
  BarController,
  BarElement,
  CategoryScale,
  Chart as ChartJs,
  type ChartConfiguration,
  Legend,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
} from 'chart.js';
import { useLayoutEffect, useRef } from 'preact/hooks';

import { decimalsOf } from '../lib/money';
import type { Measure } from './catalog';
import { formatValue } from './labels';
import type { Plot } from './plot';

ChartJs.register(BarController, BarElement, LineController, LineElement, PointElement);
ChartJs.register(CategoryScale, LinearScale, Legend, Tooltip);

// These read on both the light and the dark background.
const colours = '#0d9488 #6366f1 #f59e0b #ec4899 #38bdf8 #84cc16 #a855f7 #94a3b8'.split(' ');
const ink = '#7c8798';
const gridLine = '#7c879826';
const maxLabelLength = 24;

interface Props {
  title: string;
  plot: Plot;
  measure: Measure;
  currency: string;
  isOverTime: boolean;
}

const shortened = (label = '') =>
  label.length > maxLabelLength ? `${label.slice(0, maxLabelLength - 1)}…` : label;

function configurationOf(props: Props): ChartConfiguration<'bar' | 'line'> {
  const { plot, measure, currency, isOverTime } = props;
  const unit = measure.isMoney ? 10 ** decimalsOf(currency) : 1;
  const stacked = !!measure.addsUp;
  const type = isOverTime && !stacked ? 'line' : 'bar';
  const groupAxis = {
    stacked,
    grid: { display: false },
    ticks: {
      color: ink,
      maxRotation: 0,
      autoSkip: isOverTime,
      autoSkipPadding: 24,
      callback: (place: string | number) => shortened(plot.labels[Number(place)]),
    },
  };
  const valueAxis = {
    stacked,
    beginAtZero: true,
    grid: { color: gridLine },
    border: { display: false },
    title: { display: !!measure.isMoney && !!currency, text: currency, color: ink },
    ticks: { color: ink, maxTicksLimit: 6, ...(unit === 1 && { precision: 0 }) },
  };
  return {
    type,
    data: {
      labels: plot.labels,
      datasets: plot.series.map(({ label, values }, place) => ({
        label,
        // Doubles only place the marks. What is read comes from the digits.
        data: values.map((digits) => (digits ? Number(digits) / unit : null)),
        backgroundColor: colours[place],
        borderColor: colours[place],
        borderWidth: type === 'line' ? 2 : 0,
        borderRadius: 3,
        maxBarThickness: 48,
        pointRadius: 2,
      })),
    },
    options: {
      animation: false,
      maintainAspectRatio: false,
      indexAxis: isOverTime ? 'x' : 'y',
      interaction: { mode: 'index', intersect: false, axis: isOverTime ? 'x' : 'y' },
      scales: isOverTime ? { x: groupAxis, y: valueAxis } : { x: valueAxis, y: groupAxis },
      plugins: {
        legend: {
          display: plot.series.some(({ label }) => label !== measure.label),
          position: 'bottom',
          labels: { color: ink, usePointStyle: true, boxHeight: 7, padding: 16 },
        },
        tooltip: {
          callbacks: {
            label: ({ datasetIndex, dataIndex, dataset }) => {
              const digits = plot.series[datasetIndex]?.values[dataIndex] ?? '';
              return `${dataset.label}: ${formatValue(digits, measure, currency)}`;
            },
          },
        },
      },
    },
  };
}

export function Chart(props: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    if (!canvas.current) return;
    ChartJs.defaults.font.family = getComputedStyle(canvas.current).fontFamily;
    const chart = new ChartJs(canvas.current, configurationOf(props));
    return () => chart.destroy();
  }, [JSON.stringify(props)]);
  return (
    <div class="chart">
      <canvas ref={canvas} role="img" aria-label={`Chart: ${props.title}`} />
    </div>
  );
}

// Money is an integer in minor units. The point is moved in the text, so no digit is lost.
import { none } from './format';

// By ISO 4217, from which the browser's own table departs for several currencies.
const unusualDecimals: [number, string][] = [
  [0, 'BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF'],
  [3, 'BHD IQD JOD KWD LYD OMR TND'],
  [4, 'CLF UYW'],
];

// Two for an unknown currency, or none.
export function decimalsOf(currency: string): number {
  const code = currency.toUpperCase();
  return unusualDecimals.find(([, codes]) => codes.split(' ').includes(code))?.[0] ?? 2;
}

const formats = new Map<string, Intl.NumberFormat>();

export function formatMoney(minorUnits: string, currency: string): string {
  if (!/^-?\d+(\.\d+)?$/.test(minorUnits)) return minorUnits || none;
  const decimals = decimalsOf(currency);
  const isCode = /^[a-z]{3}$/i.test(currency);
  const format =
    formats.get(currency) ??
    new Intl.NumberFormat(undefined, {
      ...(isCode && { style: 'currency', currency }),
      minimumFractionDigits: decimals,
      maximumFractionDigits: 20,
    });
  formats.set(currency, format);
  const amount = format.format(`${minorUnits}e-${decimals}` as `${number}`);
  return isCode || !currency ? amount : `${amount} ${currency}`;
}

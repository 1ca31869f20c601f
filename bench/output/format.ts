// Figures as text, for the table and the chart.
import type { Place, Row, Unit } from '../results';

const digits = (value: number): string =>
  value >= 1000 ? value.toFixed(0) : value === 0 ? '0' : value.toPrecision(3);

export function amount(value: number, unit: Unit): string {
  if (unit === 'share of input') return `${Number(value.toPrecision(4))} of the input`;
  if (unit !== 's') return `${digits(value)} ${unit}`;
  if (value >= 1) return `${digits(value)} s`;
  return value < 1e-4 ? `${digits(value * 1e6)} µs` : `${digits(value * 1e3)} ms`;
}

export const ratio = (speed: number): string =>
  speed < 0.2 ? speed.toPrecision(2) : speed.toFixed(speed < 100 ? 2 : 0);

export function rateOf({ rate }: Row, whose: 'ours' | 'theirs'): string {
  const value = rate?.[whose];
  if (!value) return '';
  const isSlow = rate.unit === 'TFLOP/s' && value < 1;
  return isSlow ? `${digits(1000 * value)} GFLOP/s` : `${digits(value)} ${rate.unit}`;
}

export function targetOf({ target, unit }: Row): string {
  if (!target) return '';
  if ('speed' in target) return ratio(target.speed);
  return 'atMost' in target
    ? `at most ${amount(target.atMost, unit)}`
    : `under ${amount(target.under, unit)}`;
}

export const placeOf = ({ suite, benchmark, device, peer }: Place): string =>
  [suite, benchmark, device, peer].filter(Boolean).join(' · ');

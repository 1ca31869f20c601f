import { globalIdx, type i32 } from 'superstep';
import { floats, source } from './inputs';
import { floatOutput, sumOver, type Problem } from './problem';

interface Market {
  rate: number;
  volatility: number;
}

/** The approximation of Abramowitz and Stegun. */
function normalBelow(d: number): number {
  const k = 1 / (1 + 0.2316419 * Math.abs(d));
  const series =
    k *
    (0.31938153 + k * (-0.356563782 + k * (1.781477937 + k * (-1.821255978 + k * 1.330274429))));
  const tail = (Math.exp(-0.5 * d * d) / Math.sqrt(2 * Math.PI)) * series;
  return d > 0 ? 1 - tail : tail;
}

function callPrice(spot: number, strike: number, years: number, market: Market): number {
  const { rate, volatility } = market;
  const spread = volatility * Math.sqrt(years);
  const d1 = (Math.log(spot / strike) + (rate + 0.5 * volatility ** 2) * years) / spread;
  return spot * normalBelow(d1) - strike * Math.exp(-rate * years) * normalBelow(d1 - spread);
}

/* @kernel */
function blackScholes(
  spot: Float32Array,
  strike: Float32Array,
  years: Float32Array,
  price: Float32Array,
  market: Market,
): void {
  const i = globalIdx.x;
  if (i < price.length) price[i] = callPrice(spot[i], strike[i], years[i], market);
}

/* @kernel */
function movingAverage(prices: Float32Array, average: Float32Array, window: number): void {
  const day = globalIdx.x;
  let sum = 0;
  for (let back = 0; back < window; back++) sum += prices[day - back] ?? 0;
  average[day] = sum / window;
}

/* @kernel */
function covariance(
  returns: Float32Array,
  means: Float32Array,
  out: Float32Array,
  days: i32,
  assets: i32,
): void {
  const a = globalIdx.x;
  const b = globalIdx.y;
  let sum = 0;
  for (let day = 0; day < days; day++)
    sum += (returns[day * assets + a] - means[a]) * (returns[day * assets + b] - means[b]);
  out[a * assets + b] = sum / (days - 1);
}

const prices = source(Float32Array, (share) => 50 + 100 * share);
const terms = source(Float32Array, (share) => 0.25 + 2 * share);

export const FINANCE: Problem[] = [
  {
    title: 'Black-Scholes',
    kernel: blackScholes,
    task: 'black_scholes',
    sizes: { gpu: [20_000_000], cpu: [2_000_000], small: [2003] },
    pose(options) {
      const [spot, strike, years] = [prices(options), prices(options), terms(options)];
      const market = { rate: 0.02, volatility: 0.3 };
      const price = floatOutput([options], (i) => callPrice(spot[i], strike[i], years[i], market));
      return {
        threads: options,
        args: [spot, strike, years, price, market],
        work: { bytes: 16 * options },
      };
    },
  },
  {
    title: 'moving average',
    kernel: movingAverage,
    task: 'moving_average',
    sizes: { gpu: [20_000_000, 50], cpu: [1_000_000, 50], small: [2003, 50] },
    pose(days, window) {
      const series = prices(days);
      const average = floatOutput(
        [days],
        (day) => sumOver(Math.min(window, day + 1), (back) => series[day - back]) / window,
      );
      return { threads: days, args: [series, average, window], work: { bytes: 8 * days } };
    },
  },
  {
    title: 'covariance of returns',
    kernel: covariance,
    task: 'covariance',
    sizes: { gpu: [2520, 1500], cpu: [756, 300], small: [63, 35] },
    pose(days, assets) {
      const returns = floats(days * assets);
      const means = Float32Array.from(
        { length: assets },
        (_, asset) => sumOver(days, (day) => returns[day * assets + asset]) / days,
      );
      const excess = (day: number, asset: number): number =>
        returns[day * assets + asset] - means[asset];
      const out = floatOutput(
        [assets, assets],
        (a, b) => sumOver(days, (day) => excess(day, a) * excess(day, b)) / (days - 1),
      );
      return {
        threads: [assets, assets],
        args: [returns, means, out, days, assets],
        work: { flops: 2 * days * assets ** 2 },
      };
    },
  },
];

import { globalIdx, type i32 } from 'superstep';
import { floats, source, wholeFloats } from './inputs';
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

/* @kernel */
function drawdown(paths: Float32Array, worst: Float32Array, days: number): void {
  const path = globalIdx.x;
  let peak = 0;
  let loss = 0;
  for (let day = 0; day < days; day++) {
    const price = paths[path * days + day];
    peak = Math.max(peak, price);
    loss = Math.max(loss, peak - price);
  }
  worst[path] = loss;
}

/* @kernel */
function balances(flows: Float32Array, totals: Float32Array, days: number): void {
  const start = globalIdx.x * days;
  let balance = 0;
  for (let i = start; i < start + days; i++) {
    balance += flows[i];
    totals[i] = balance;
  }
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
  {
    title: 'worst drawdown of paths',
    kernel: drawdown,
    task: 'drawdown',
    sizes: { gpu: [20_000, 2520], cpu: [2000, 2520], small: [35, 300] },
    pose(count, days) {
      const paths = prices(count * days);
      const worst = floatOutput([count], (path) => {
        let peak = 0;
        const losses = paths
          .subarray(path * days, (path + 1) * days)
          .map((price) => (peak = Math.max(peak, price)) - price);
        return Math.max(...losses);
      });
      return { threads: count, args: [paths, worst, days], work: { bytes: 4 * paths.length } };
    },
  },
  {
    title: 'running totals of rows',
    kernel: balances,
    task: 'running_totals',
    sizes: { gpu: [30_000, 1250], cpu: [3000, 1250], small: [35, 300] },
    pose(accounts, days) {
      const flows = wholeFloats(accounts * days);
      const totals = floatOutput([accounts, days], (account, day) =>
        sumOver(day + 1, (i) => flows[account * days + i]),
      );
      return { threads: accounts, args: [flows, totals, days], work: { bytes: 8 * flows.length } };
    },
  },
];

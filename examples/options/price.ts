// Prices an option on the mean of a stock's prices at `steps` dates. With one step it is European.
import { globalIdx, launch, Vector, type f32, type i32, type u32 } from 'superstep';
import { dot, randomNormal, sum } from 'superstep/std';

export interface Option {
  spot: f32;
  strike: f32;
  rate: f32;
  volatility: f32;
  years: f32;
  steps: i32;
  put: boolean;
}

/* @kernel */
function simulate(payoffs: Float32Array, option: Option, seed: u32): void {
  const { spot, strike, rate, volatility, years, steps, put } = option;
  const dt = years / steps;
  let [growth, total] = [0, 0];
  for (let step = 0; step < steps; step++) {
    // Each path has a stream of its own, so a seed gives the same paths on any device.
    const shock = volatility * Math.sqrt(dt) * randomNormal(seed, globalIdx.x, step);
    growth += (rate - volatility ** 2 / 2) * dt + shock;
    total += spot * Math.exp(growth);
  }
  const gain = total / steps - strike;
  payoffs[globalIdx.x] = Math.exp(-rate * years) * Math.max(put ? -gain : gain, 0);
}

/** Calls may overlap: each has its own `Vector`, and none blocks the event loop. */
export async function price(
  option: Option,
  paths: number,
  seed: number,
): Promise<{ price: number; standardError: number }> {
  using payoffs = new Vector(Float32Array, paths);
  await launch(simulate, paths, payoffs, option, seed);
  const [total, squares] = await Promise.all([sum(payoffs), dot(payoffs, payoffs)]);
  const mean = total / paths;
  return {
    price: mean,
    standardError: Math.sqrt(Math.max(squares / paths - mean ** 2, 0) / paths),
  };
}

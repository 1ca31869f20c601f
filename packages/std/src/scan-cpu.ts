// A running sum on a CPU: the total of each stretch, a scan of those, and then a loop over each stretch.
import { blockIdx, globalIdx, type i32, type Vector } from 'superstep';
import type { Batch } from './batch';
import { LANES, STRETCH, sumOfStretch } from './cpu';
import type { ElementType } from './operands';

type Summable = Int32Array | Float32Array | Float64Array;

/* @kernel block=8 targets=wasm+js unchecked wraps */
function addStretches<T extends Summable>(x: T, totals: T): void {
  totals[globalIdx.x] = sumOfStretch(x.length, true, (index) => x[index]);
}

/** The running total is taken up again after each run, so that a long sum of floats loses little. */
function scanRuns(
  x: Summable,
  out: Summable,
  first: i32,
  end: i32,
  before: number,
  exclusive: boolean,
): void {
  let carry = before;
  for (let start = first; end - start > 0; start += 64) {
    const stop: i32 = start + Math.min(end - start, 64);
    const base = carry;
    let total = 0;
    for (let i = start; i < stop; i++) {
      const earlier = total;
      total += x[i];
      out[i] = base + (exclusive ? earlier : total);
    }
    carry += total;
  }
}

/* @kernel block=1 targets=wasm+js unchecked wraps */
function scanTotals(totals: Summable): void {
  scanRuns(totals, totals, 0, totals.length, 0, true);
}

/* @kernel block=1 targets=wasm+js unchecked wraps */
function scanStretches<T extends Summable>(x: T, out: T, totals: T, exclusive: boolean): void {
  const first: i32 = blockIdx.x * STRETCH;
  const end: i32 = first + Math.min(out.length - first, STRETCH);
  const before = totals[blockIdx.x * LANES];
  if (x.length > 0) scanRuns(x, out, first, end, before, exclusive);
  else scanRuns(out, out, first, end, before, exclusive);
}

/** With no `input`, it works in place. */
export function scanOnCpu(
  batch: Batch,
  type: ElementType,
  input: Vector | undefined,
  output: Vector,
  exclusive: boolean,
): void {
  const grid = Math.ceil(output.length / STRETCH);
  const totals = batch.scratch(type, grid * LANES);
  if (grid > 1) {
    batch.launch(addStretches, { grid }, input ?? output, totals);
    batch.launch(scanTotals, { grid: 1 }, totals);
  }
  batch.launch(scanStretches, { grid }, input ?? batch.scratch(type, 0), output, totals, exclusive);
}

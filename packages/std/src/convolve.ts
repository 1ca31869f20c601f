// Convolution, with zeros around the input. A line is an image of one row.
import { globalIdx, type i32 } from 'superstep';
import { Call, type CallOptions } from './call';
import { isCpu } from './cpu';
import type { Data, Operand, Like } from './operands';

/** Options of `convolve`. */
export interface ConvolveOptions extends CallOptions {
  /** The result has the input's size, or every overlap, or only the whole ones. It is `same` by default. */
  mode?: 'same' | 'full' | 'valid' | undefined;
}

/** Sizes and options of `convolve2d`. */
export interface Convolve2dOptions extends ConvolveOptions {
  rows: number;
  columns: number;
  tapRows: number;
  tapColumns: number;
}

type Reals = Float32Array | Float64Array;

/** The sizes along one axis. The result starts `skipped` elements into the full one. */
interface Axis {
  input: i32;
  taps: i32;
  output: i32;
  skipped: i32;
}

/** A thread has this many neighbours, which use the same taps and nearly the same inputs. */
const RUN = 4;

/* @kernel unchecked wraps */
function convolveRuns<T extends Reals>(x: T, taps: T, out: T, down: Axis, across: Axis): void {
  const runs = Math.ceil(across.output / RUN);
  const row = Math.floor(globalIdx.x / runs);
  const column: i32 = (globalIdx.x % runs) * RUN;
  const [y, first] = [row + down.skipped, column + across.skipped];
  const isInside = first >= across.taps - 1 && first <= across.input - RUN;
  const sums = new Array<number>(RUN).fill(0);
  for (let i = Math.max(y - down.input + 1, 0); i < Math.min(y + 1, down.taps); i++) {
    const line: i32 = (y - i) * across.input + first;
    const weights: i32 = i * across.taps;
    if (isInside) {
      let [b, c, d] = [x[line + 1], x[line + 2], x[line + 3]];
      /* @unroll 4 */
      for (let j = 0; j < across.taps; j++) {
        const [a, tap] = [x[line - j], taps[weights + j]];
        sums[0] += tap * a;
        sums[1] += tap * b;
        sums[2] += tap * c;
        sums[3] += tap * d;
        [b, c, d] = [a, b, c];
      }
    } else {
      /* @unroll */
      for (let lane = 0; lane < RUN; lane++) {
        const at = first + lane;
        for (let j = Math.max(at - across.input + 1, 0); j < Math.min(at + 1, across.taps); j++)
          sums[lane] += taps[weights + j] * x[line + lane - j];
      }
    }
  }
  for (let lane = 0; lane < RUN; lane++)
    if (column + lane < across.output) out[row * across.output + column + lane] = sums[lane];
}

/** For a CPU, whose lanes already share the taps. */
/* @kernel unchecked targets=wasm+js wraps */
function convolveElements<T extends Reals>(x: T, taps: T, out: T, down: Axis, across: Axis): void {
  let sum = 0;
  for (let i = 0; i < down.taps; i++) {
    for (let j = 0; j < across.taps; j++) {
      const [row, column] = [globalIdx.y + down.skipped - i, globalIdx.x + across.skipped - j];
      if (row >= 0 && row < down.input && column >= 0 && column < across.input)
        sum += taps[i * across.taps + j] * x[row * across.input + column];
    }
  }
  out[globalIdx.y * across.output + globalIdx.x] = sum;
}

const MAX_REACH = 2 ** 31 - 1 - RUN;

function axisOf(call: Call<ConvolveOptions>, input: number, taps: number): Axis {
  const mode = call.oneOf('mode', ['same', 'full', 'valid'] as const);
  if (taps === 0) throw call.invalid('taps must not be empty.');
  if (input + taps > MAX_REACH)
    throw call.invalid(`x and taps together are longer than ${MAX_REACH}.`);
  if (mode === 'same') return { input, taps, output: input, skipped: (taps - 1) >> 1 };
  if (mode === 'full') return { input, taps, output: input && input + taps - 1, skipped: 0 };
  return { input, taps, output: Math.max(input - taps + 1, 0), skipped: taps - 1 };
}

function operandsOf(call: Call<CallOptions>, x: Data, taps: Data, out: Data): Operand[] {
  const input = call.array('x', x, 'reads', ['f32', 'f64']);
  call.computesWith(input);
  return [
    input,
    call.array('taps', taps, 'reads', input),
    call.array('out', out, 'replaces', input),
  ];
}

function run(
  call: Call<ConvolveOptions>,
  operands: Operand[],
  down: Axis,
  across: Axis,
): Promise<void> {
  const shape = down.taps * down.input > 1 ? `${down.output} × ${across.output} ` : '';
  call.checkLength(
    operands[2],
    down.output * across.output,
    `${shape}in the mode "${call.options.mode ?? 'same'}"`,
  );
  // The plain kernel tries every tap, mostly in vain if there are more taps than inputs.
  const hasFewTaps = [down, across].every(({ taps, input }) => taps <= input);
  return call.run((batch) => {
    const args = [...operands.map(({ vector }) => vector), down, across];
    if (hasFewTaps && isCpu(batch.device))
      batch.launch(convolveElements, { threads: [across.output, down.output] }, ...args);
    else
      batch.launch(
        convolveRuns,
        { threads: down.output * Math.ceil(across.output / RUN) },
        ...args,
      );
  });
}

/** In the mode `full`, `out[i]` is the sum of `taps[j] * x[i - j]`. The other modes give its middle. */
export async function convolve<Type extends Reals>(
  x: Data<Type>,
  taps: Like<Type>,
  out: Like<Type>,
  options?: ConvolveOptions,
): Promise<void> {
  const call = new Call('convolve', options, ['mode']);
  const operands = operandsOf(call, x, taps, out);
  return run(call, operands, axisOf(call, 1, 1), axisOf(call, x.length, taps.length));
}

/** The same along both axes of row-major matrices. */
export async function convolve2d<Type extends Reals>(
  x: Data<Type>,
  taps: Like<Type>,
  out: Like<Type>,
  options: Convolve2dOptions,
): Promise<void> {
  const sizes = ['rows', 'columns', 'tapRows', 'tapColumns'] as const;
  const call = new Call('convolve2d', options, [...sizes, 'mode']);
  const operands = operandsOf(call, x, taps, out);
  const [rows, columns, tapRows, tapColumns] = sizes.map((option) => call.size(option));
  call.checkLength(operands[0], rows * columns, 'rows × columns');
  call.checkLength(operands[1], tapRows * tapColumns, 'tapRows × tapColumns');
  return run(call, operands, axisOf(call, rows, tapRows), axisOf(call, columns, tapColumns));
}

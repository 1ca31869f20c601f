// The library's functions on resident data, each warmed up and checked.
import { Vector, type TypedArray } from 'superstep';
import * as std from 'superstep/std';
import { random, randomBits, sharedRandom } from '../random';
import type { Trial } from '../run';
import { fromHalves, toHalves } from './halves';
import * as judges from './judges';

export type Call = () => Promise<unknown>;

/**
 * The first call tunes, by running several candidates. The call that is checked comes after it, and
 * writes to a new Vector, so that it inherits no right answer.
 */
async function warmedUp<Data extends TypedArray>(
  trial: Trial,
  newOutput: () => Vector<Data>,
  call: (output: Vector<Data>) => Promise<unknown>,
  judge: (result: Data) => void,
): Promise<Call> {
  const first = trial.own(newOutput());
  await call(first);
  first.dispose();
  const output = trial.own(newOutput());
  await call(output);
  judge((await output.read()) as Data);
  return () => call(output);
}

const floats = (length: number) => () => new Vector<Float32Array>(Float32Array, length);

export async function sum(trial: Trial, device: string, length: number): Promise<Call> {
  const data = sharedRandom(length);
  const x = trial.own(Vector.from(data));
  await std.sum(x, { device });
  judges.judgeSum(data, await std.sum(x, { device }));
  return () => std.sum(x, { device });
}

export function scan(trial: Trial, device: string, length: number): Promise<Call> {
  const data = sharedRandom(length);
  const x = trial.own(Vector.from(data));
  return warmedUp(
    trial,
    floats(length),
    (out) => std.scan(x, out, { device }),
    (out) => judges.judgeScan(data, out),
  );
}

/** `keys` is what the call sorts, and `data` what it held at first. */
export async function sort(
  trial: Trial,
  device: string,
  length: number,
): Promise<{ call: Call; keys: Vector<Uint32Array>; data: Uint32Array }> {
  const data = randomBits(length);
  let keys!: Vector<Uint32Array>;
  const call = await warmedUp(
    trial,
    () => (keys = Vector.from(data)),
    (unsorted) => std.sort(unsorted, { device }),
    (sorted) => judges.judgeSort(data, sorted),
  );
  return { call, keys, data };
}

export function transpose(trial: Trial, device: string, n: number): Promise<Call> {
  const data = sharedRandom(n * n);
  const x = trial.own(Vector.from(data));
  return warmedUp(
    trial,
    floats(n * n),
    (out) => std.transpose(x, out, { rows: n, columns: n, device }),
    (out) => judges.judgeTranspose(data, out, n),
  );
}

export function softmax(
  trial: Trial,
  device: string,
  rows: number,
  columns: number,
): Promise<Call> {
  const data = sharedRandom(rows * columns);
  const x = trial.own(Vector.from(data));
  return warmedUp(
    trial,
    floats(data.length),
    (out) => std.softmax(x, out, { rows, columns, device }),
    (out) => judges.judgeSoftmax(data, out, columns),
  );
}

export function histogram(
  trial: Trial,
  device: string,
  length: number,
  bins: number,
): Promise<Call> {
  const data = random(length);
  const x = trial.own(Vector.from(data));
  return warmedUp(
    trial,
    () => Vector.from(randomBits(bins)),
    (counts) => std.histogram(x, counts, { min: 0, max: 1, device }),
    (counts) => judges.judgeHistogram(data, counts),
  );
}

const ENCODINGS: Record<judges.Precision, (values: Float32Array) => TypedArray> = {
  f16: toHalves,
  f32: (values) => values,
  f64: (values) => new Float64Array(values),
};

export function matmul(
  trial: Trial,
  device: string,
  n: number,
  precision: judges.Precision,
): Promise<Call> {
  // The compiler's library lacks Float16Array, so all three pass for Float32Array.
  const encode = ENCODINGS[precision] as (values: Float32Array) => Float32Array;
  const decode = (data: Float32Array): Float32Array =>
    precision === 'f16' ? fromHalves(data) : data;
  const data = sharedRandom(2 * n * n);
  const [left, right] = [data.subarray(0, n * n), data.subarray(n * n)].map(encode);
  const [a, b] = [left, right].map((matrix) => trial.own(Vector.from(matrix)));
  return warmedUp(
    trial,
    () => Vector.from(encode(new Float32Array(n * n))),
    (c) => std.matmul(a, b, c, { m: n, n, k: n, device }),
    (c) => judges.judgeMatmul(decode(left), decode(right), decode(c), precision),
  );
}

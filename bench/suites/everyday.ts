// What classes and nested arrays cost, beside the same work with flat arrays.
import { globalIdx, launch, Vector, type f32 } from 'superstep';
import { makeScene } from '../../examples/paths/scene';
import { colourAt, render } from '../../examples/paths/tracer';
import { WrongResult } from '../errors';
import { flatten, renderFlat } from '../flat-tracer';
import { oneByOne, pipelined, type Timed } from '../measure';
import { random } from '../random';
import type { Run, Trial } from '../run';

const meanOf = (values: ArrayLike<number>): number =>
  Array.from(values).reduce((a, b) => a + b) / values.length;

function expectNear(found: number, expected: number, tolerance: number, what: string): void {
  if (!(Math.abs(found - expected) <= tolerance * Math.abs(expected)))
    throw new WrongResult(`${what} is ${found}, and JavaScript gives ${expected}.`);
}

async function pathTracer(trial: Trial, { device, small }: Run): Promise<void> {
  const isGpu = device.kind !== 'cpu' && !small;
  const [width, height, samples] = isGpu ? [1920, 1080, 16] : [320, 180, 4];
  const [scene, shape] = [makeScene(), { threads: [width, height] as [number, number], device }];
  const picture = trial.own(new Vector(Float32Array, 3 * width * height));
  const [boxes, links, balls] = flatten(scene);
  const withClasses = (): Promise<void> =>
    launch(render, shape, scene, picture, width, height, samples);
  const withScalars = (): Promise<void> =>
    launch(renderFlat, shape, boxes, links, balls, picture, width, height, samples);

  // Plain JavaScript traces one pixel in so many, and its time is scaled up.
  const sparseness = isGpu ? 1021 : 61;
  const pixels = Array.from({ length: (width * height) / sparseness }, (_, i) => i * sparseness);
  const plainly = (): number[] =>
    pixels.map((i) => colourAt(scene, i % width, Math.floor(i / width), width, height, samples).y);
  const expected = meanOf(plainly());
  for (const draw of [withClasses, withScalars]) {
    picture.write(new Float32Array(picture.length));
    const [, drawn] = await Promise.all([draw(), picture.read()]);
    expectNear(meanOf(pixels.map((i) => drawn[3 * i + 1])), expected, 0.04, 'The mean light');
  }
  const inJavaScript: Timed = (repeats) => {
    const start = performance.now();
    for (let i = 0; i < repeats; i++) plainly();
    return (sparseness * (performance.now() - start)) / 1000;
  };
  await trial.compare({
    ours: oneByOne(withClasses),
    peers: [
      { name: 'flat arrays and scalars', target: 0.9, prepare: () => oneByOne(withScalars) },
      { name: 'plain JavaScript', target: isGpu ? 300 : undefined, prepare: () => inJavaScript },
    ],
  });
}

/* @kernel */
function byRows(a: Float32Array[], b: Float32Array[], out: Float32Array[]): void {
  const { x, y } = globalIdx;
  let sum = 0;
  for (let k = 0; k < b.length; k++) sum += a[y][k] * b[k][x];
  out[y][x] = sum;
}

/* @kernel */
function byIndex(a: Float32Array, b: Float32Array, out: Float32Array, n: number): void {
  const { x, y } = globalIdx;
  let sum = 0;
  for (let k = 0; k < n; k++) sum += a[y * n + k] * b[k * n + x];
  out[y * n + x] = sum;
}

async function reshaped(trial: Trial, { device, small }: Run): Promise<void> {
  const n = small ? 60 : device.kind === 'cpu' ? 600 : 3000;
  const [left, right] = [random(n * n), random(n * n)];
  const [a, b, out] = [left, right, new Float32Array(n * n)].map((data) =>
    trial.own(Vector.from(data)),
  );
  const [rowsOfA, rowsOfB, rowsOut] = [a, b, out].map((vector) => vector.reshape([n, n]));
  const shape = { threads: [n, n] as [number, number], device };
  const nested = (): Promise<void> => launch(byRows, shape, rowsOfA, rowsOfB, rowsOut);
  const flat = (): Promise<void> => launch(byIndex, shape, a, b, out, n);
  for (const multiply of [nested, flat]) {
    out.write(new Float32Array(n * n));
    const [, product] = await Promise.all([multiply(), out.read()]);
    for (let y = 0, x = n - 1; y < n; y++, x--) {
      const expected = left
        .subarray(y * n, (y + 1) * n)
        .reduce((sum, value, k) => sum + value * right[k * n + x], 0);
      expectNear(product[y * n + x], expected, 1e-4, `Element ${y}, ${x}`);
    }
  }
  await trial.compare({
    ours: pipelined(nested),
    peers: [{ name: 'a flat index', target: 0.97, prepare: () => pipelined(flat) }],
  });
}

interface Point {
  x: f32;
  y: f32;
  mass: f32;
}

/* @kernel */
function lastPoint(points: Point[], out: Float64Array): void {
  const { x, y, mass } = points[points.length - 1];
  out[0] = x + y + mass;
}

/* @kernel */
function lastCell(rows: number[][], out: Float64Array): void {
  out[0] = rows[rows.length - 1].at(-1)!;
}

/* @kernel */
function lastOf(values: Float32Array | Float64Array, out: Float64Array, count: number): void {
  for (const value of values.subarray(-count)) out[0] += value;
}

/** The kernels do next to nothing, so the time is that of passing the argument. */
async function passing(
  trial: Trial,
  expected: number,
  ...ways: ((out: Float64Array) => Promise<void>)[]
): Promise<void> {
  const [ours, theirs] = ways.map((way) =>
    oneByOne(async () => {
      const out = new Float64Array(1);
      await way(out);
      expectNear(out[0], expected, 1e-6, 'The last element');
    }),
  );
  await trial.compare({
    ours,
    peers: [{ name: 'a loop that flattens them', target: 0.5, prepare: () => theirs }],
  });
}

function flattened(points: Point[]): Float32Array {
  const values = new Float32Array(3 * points.length);
  for (let i = 0; i < points.length; i++) {
    values[3 * i] = points[i].x;
    values[3 * i + 1] = points[i].y;
    values[3 * i + 2] = points[i].mass;
  }
  return values;
}

function records(trial: Trial, { device, small }: Run): Promise<void> {
  const shape = { threads: 1, device };
  const points = Array.from(random(small ? 1000 : 1e6), (x) => ({ x, y: x / 2, mass: 1 + x }));
  const byHand = (out: Float64Array): Promise<void> =>
    launch(lastOf, shape, flattened(points), out, 3);
  const { x, y, mass } = points.at(-1)!;
  return passing(trial, x + y + mass, (out) => launch(lastPoint, shape, points, out), byHand);
}

/* @kernel */
function drift(points: Point[]): void {
  const point = points[globalIdx.x];
  point.x += point.y * point.mass;
}

/* @kernel */
function driftFlat(values: Float32Array): void {
  const at = 3 * globalIdx.x;
  values[at] += values[at + 1] * values[at + 2];
}

async function changedRecords(trial: Trial, { device, small }: Run): Promise<void> {
  const points = Array.from(random(small ? 1000 : 1e6), (x) => ({ x, y: x / 2, mass: 1 + x }));
  const shape = { threads: points.length, device };
  const asRecords = (): Promise<void> => launch(drift, shape, points);
  async function byHand(): Promise<void> {
    const values = flattened(points);
    await launch(driftFlat, shape, values);
    for (let i = 0; i < points.length; i++) points[i].x = values[3 * i];
  }
  for (const way of [asRecords, byHand]) {
    const expected = meanOf(points.map(({ x, y, mass }) => x + y * mass));
    await way();
    expectNear(meanOf(points.map(({ x }) => x)), expected, 1e-6, 'The mean position');
  }
  await trial.compare({
    ours: oneByOne(asRecords),
    peers: [
      {
        name: 'loops that flatten them and copy back',
        target: 0.5,
        prepare: () => oneByOne(byHand),
      },
    ],
  });
}

function rows(trial: Trial, { device, small }: Run): Promise<void> {
  const [shape, n] = [{ threads: 1, device }, small ? 30 : 1000];
  const table = Array.from({ length: n }, () => Array.from(random(n)));
  function byHand(out: Float64Array): Promise<void> {
    const values = new Float64Array(n * n);
    for (let y = 0; y < n; y++) for (let x = 0; x < n; x++) values[y * n + x] = table[y][x];
    return launch(lastOf, shape, values, out, 1);
  }
  return passing(trial, table[n - 1][n - 1], (out) => launch(lastCell, shape, table, out), byHand);
}

export async function everyday(run: Run): Promise<void> {
  await run.benchmark('a path tracer with classes', (trial) => pathTracer(trial, run));
  await run.benchmark('a product of reshaped Vectors', (trial) => reshaped(trial, run));
  await run.benchmark('passing a million records', (trial) => records(trial, run));
  await run.benchmark('changing a million records', (trial) => changedRecords(trial, run));
  await run.benchmark('passing 1000 rows of 1000 numbers', (trial) => rows(trial, run));
}

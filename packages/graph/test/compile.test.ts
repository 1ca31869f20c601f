import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as runtime from 'superstep';
import { globalIdx, stats } from 'superstep';
import { openGraph, readSafetensors } from 'superstep/graph';
import {
  buildGraph,
  compileGraph,
  optimiseGraph,
  quantiseGraph,
  selectOutputs,
  withParams,
} from 'superstep/graph/compiler';
import { floats } from '../../../fixtures/harness/case';
import { readBinary } from '../src/format/binary';

const binaryOf = (model, options) => compileGraph(model, { targets: ['js'], ...options });
const planOf = async (build) => (await readBinary(await binaryOf(buildGraph(build)))).plan;

/* @kernel */
function square(x: Float32Array, out: Float32Array) {
  if (globalIdx.x < x.length) out[globalIdx.x] = x[globalIdx.x] ** 2;
}

/* @kernel */
function shift(x: Float32Array, out: Float32Array) {
  out[globalIdx.x] = x[globalIdx.x + 1] ?? 0;
}

/* @kernel */
function twoResults(a: Float32Array, b: Float32Array) {
  a[0] = b[0] = 1;
}

test.each([
  ['a chain', (g, x) => g.tanh(g.add(g.relu(x), 1)), ['y = relu, add, tanh']],
  ['a chain into a reduction', (g, x) => g.sum(g.exp(g.neg(x))), ['y = neg, exp, sum']],
  ['a product into a chain', (g, x) => g.relu(g.add(g.matmul(x, x), 1)), ['y = matmul, add, relu']],
  [
    "a user's element-wise kernel",
    (g, x) => g.exp(g.kernel(square, [g.matmul(x, x)])),
    ['y = matmul, square, exp'],
  ],
  [
    'a read of a neighbour',
    (g, x) => g.exp(g.kernel(shift, [g.neg(x)])),
    ['neg', 'shift', 'y = exp'],
  ],
  ['a transposed read', (g, x) => g.exp(g.transpose(g.neg(x))), ['neg', 'y = transpose, exp']],
  ['a broadcast total', (g, x) => g.div(x, g.sum(x)), ['sum', 'y = div']],
])('the kernels of %s', async (_, make, labels) => {
  const { steps } = await planOf((g) => g.output('y', make(g, g.input('x', [8, 8]))));
  expect(steps.map(({ label }) => label)).toEqual(labels);
});

test.each([
  // Unfused, one step clears the kernel's output and the next launches it.
  ['pointwise', ['neg', 'bend', 'bend', 'y = neg']],
  ['elementwise', ['y = neg, bend, neg']],
])('a kernel that was prebuilt with `%s` is a node', async (field, labels) => {
  const stored = join(__dirname, '../../../test/formats/elementwise-1.json');
  const module = {};
  new Function('require', 'module', JSON.parse(readFileSync(stored, 'utf8'))[field])(
    () => runtime,
    module,
  );
  const x = floats(9, -2, 2);
  const binary = await binaryOf(
    buildGraph((g) =>
      g.output('y', g.neg(g.kernel(module.exports, [g.neg(g.input('x', [9])), 0.25, true]))),
    ),
  );
  expect((await readBinary(binary)).plan.steps.map(({ label }) => label)).toEqual(labels);
  const { y } = await (await openGraph(binary)).tick({ x });
  x.forEach((value, i) => {
    let expected = -value > 0 ? -value : 0.25 * -value;
    for (let k = 0; k < (i & 3); k++) expected = Math.sin(expected) + k / 4;
    expect(y[i]).toBeCloseTo(-expected, 5);
  });
});

test('a chain of products needs the scratch memory of two', async () => {
  const { regions } = await planOf((g) => {
    const x = g.input('x', [8, 8]);
    g.output(
      'y',
      Array.from({ length: 30 }).reduce((h) => g.matmul(h, x), x),
    );
  });
  expect(regions.scratch).toBe(2 * 4 * 8 * 8);
});

test.each([
  [
    (g) => g.kernel(twoResults, [g.input('x', [1])]),
    /exactly one of its arguments, but writes a and b/,
  ],
  [(g) => g.kernel(() => {}, []), /Expected a compiled kernel/],
  [(g) => g.kernel(square, [1], { shape: [1] }), /must be a Float32Array/],
  [(g) => buildGraph((other) => other.relu(g.input('x', [1]))), /of another graph/],
  [(g) => g.add([1, 2], 1), /Expected a tensor or a number/],
  [
    (g, x = g.input('x', [1])) => g.output('y', g.grad(g.kernel(square, [x]), x)),
    /square has no gradient/,
  ],
  [
    (g, x = g.input('x', [2 ** 28])) => [...'abc'].forEach((name) => g.output(name, x)),
    /needs an arena of/,
  ],
])('a builder that is misused is told so: %#', (build, message) =>
  expect((async () => binaryOf(buildGraph(build)))()).rejects.toThrow(message),
);

describe('a binary', () => {
  const model = buildGraph((g) =>
    g.output('loss', g.crossEntropy(g.param('w', [2, 3], floats(6)), g.input('labels', [2]))),
  );

  test.each([
    ['cut', (bytes) => bytes.slice(0, -1), 'artifact-damaged', 'cut short'],
    ['altered', (bytes) => bytes.with(-50, 77), 'artifact-damaged', 'altered'],
    ['newer', (bytes) => bytes.with(8, 2), 'artifact-version', 'format 2'],
    ['empty', () => new Uint8Array(0), 'artifact-damaged', "not a graph's binary"],
  ])('that is %s is refused before anything is allocated', async (_, spoil, code, message) => {
    const { liveBytes } = stats();
    await expect(openGraph(spoil(await binaryOf(model)))).rejects.toMatchObject({
      code,
      message: expect.stringContaining(message),
    });
    expect(stats().liveBytes).toBeLessThanOrEqual(liveBytes);
  });

  test('says which target it lacks', async () => {
    await expect(openGraph(await binaryOf(model), { device: 'wasm' })).rejects.toThrow(
      'without the target "wasm"',
    );
  });

  test.each([
    [{}, 'The input labels is missing'],
    [{ labels: [0, 1], more: 1 }, 'no input "more"'],
    [{ labels: [0, '1'] }, 'labels[1] is "1"'],
    [{ labels: [0, 3] }, 'classes from 0 to 2, but its element 1 is 3'],
    [[0, 1], 'Expected an object'],
  ])('refuses the inputs %j', async (inputs, message) => {
    await expect((await openGraph(await binaryOf(model))).tick(inputs)).rejects.toThrow(message);
  });

  test('takes other params', async () => {
    const graph = await openGraph(await binaryOf(withParams(model, { w: 0 })));
    expect((await graph.tick({ labels: [0, 2] })).loss[0]).toBeCloseTo(Math.log(3), 6);
  });
});

test('safetensors of every float type are read', () => {
  const parts = {
    F16: [0x00, 0xc1, 0x01, 0x00],
    BF16: [0x20, 0xc0],
    I8: [5],
    F64: [0, 0, 0, 0, 0, 0, 0xe0, 0x3f],
  };
  let end = 0;
  const entries = Object.entries(parts).map(([dtype, { length }]) => [
    dtype,
    { dtype, shape: dtype === 'F16' ? [2] : [], data_offsets: [end, (end += length)] },
  ]);
  const header = Buffer.from(
    JSON.stringify({ __metadata__: { a: 'b' }, ...Object.fromEntries(entries) }),
  );
  const tensors = readSafetensors(
    Uint8Array.of(
      header.length & 255,
      header.length >> 8,
      0,
      0,
      0,
      0,
      0,
      0,
      ...header,
      ...Object.values(parts).flat(),
    ),
  );
  expect(Object.entries(tensors).map(([name, { data }]) => [name, ...data])).toEqual([
    ['F16', -2.5, 2 ** -24],
    ['BF16', -2.5],
    ['F64', 0.5],
  ]);
});

describe('the optimiser', () => {
  /** A large bias keeps the relu from ever cutting. */
  const network = (bias) =>
    buildGraph((g) => {
      const param = (name, ...shape) =>
        g.param(
          name,
          shape,
          floats(
            shape.reduce((a, b) => a * b),
            -1,
            1 + name.length / 9,
          ),
        );
      const first = g.name('first', g.matmul(g.input('x', [4, 6]), param('w', 6, 9)));
      const second = g.name(
        'second',
        g.matmul(g.relu(g.add(first, g.param('b', [9], bias))), param('ww', 9, 3)),
      );
      const y = g.batchnorm(
        second,
        param('scale', 3),
        param('offset', 3),
        param('mean', 3),
        g.param('variance', [3], 2),
      );
      g.output('y', y);
      g.output('loss', g.squaredError(y, g.input('wanted', [4, 3])));
    });
  const samples = [1, 2, 3].map((high) => ({
    x: floats(24, -1, high),
    wanted: floats(12, -1, high),
  }));
  const verdicts = ({ rewrites }) =>
    rewrites.map(({ kind, nodes, applied }) => `${kind} ${nodes} ${applied}`);

  async function lossOf(model) {
    const graph = await openGraph(await binaryOf(model));
    const all = await Promise.all(samples.map((sample) => graph.tick(sample)));
    return all.reduce((sum, { loss }) => sum + loss[0] / all.length, 0);
  }

  test('keeps the change in loss below the tolerance, and reports each rewrite', async () => {
    const result = await optimiseGraph(network(0.1), { samples, tolerance: 0.05 });
    expect(verdicts(result)).toEqual([
      'merge first, add, relu, second false',
      'merge second, y true',
      'quantise w true',
      'quantise ww*scale true',
    ]);
    const change = Math.abs((await lossOf(result.model)) - (await lossOf(network(0.1))));
    expect(change).toBeLessThan(0.05);
    expect(result.rewrites.at(-1).change).toBeCloseTo(change, 4);
  });

  test('merges over a relu that never cuts, and refuses what costs too much', async () => {
    const result = await optimiseGraph(selectOutputs(network(12), ['y']), {
      samples: samples.map(({ x }) => ({ x })),
      tolerance: 1e-8,
    });
    expect(verdicts(result)).toEqual([
      'merge first, add, relu, second true',
      'merge w*ww, second, y true',
      'quantise w*ww*scale false',
    ]);
    expect(Object.values(result.model.params)).toEqual([[6, 3], [3]]);
  });

  test('quantises only what a product reads', () => {
    expect(() => quantiseGraph(network(0), ['scale'])).toThrow(
      'no quantisable param "scale". It has w, ww',
    );
  });
});

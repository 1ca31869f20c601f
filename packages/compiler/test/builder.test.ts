import { defineKernel, launch } from 'superstep';
import { compileIr } from '../src/compile-ir';
import * as ir from '../src/ir/builder';

const { add, globalIdx, KernelBuilder, mul } = ir;

const compiled = (builder, options) =>
  compileIr(builder.finish('built', options), { targets: ['wasm'], verify: true });
const run = (builder, threads, args, options) =>
  launch(defineKernel(compiled(builder, options)), { threads, device: 'wasm' }, ...args);
const upTo = (length) => Float32Array.from({ length }, (_, i) => i);

test.each([
  [undefined, (i, j, k) => 12 * i + 4 * j + k],
  [[1, 2, 6], (i, j, k) => i + 2 * j + 6 * k],
  [[7, 0, 3], (i, _, k) => 7 * i + 3 * k],
  [[8, 4, 2], (i, j, k) => 8 * i + 4 * j + 2 * k],
])('a view with the strides %j reads its elements', async (strides, indexOf) => {
  const builder = new KernelBuilder();
  const from = builder.buffer('from', 'f32').reshape([2, 3, 4], strides);
  const to = builder.buffer('to', 'f32').reshape([2, 3, 4]);
  const { x, y, z } = globalIdx;
  to.store([z, y, x], from.load(z, y, x));
  const out = new Float32Array(24);
  await run(builder, [4, 3, 2], [upTo(24), out]);
  expect(out).toEqual(
    upTo(24).map((n) => indexOf(Math.floor(n / 12), Math.floor(n / 4) % 3, n % 4)),
  );
});

test('a view refuses a wrong count of indexes', () => {
  expect(() => new KernelBuilder().buffer('m', 'f32').reshape([2, 2]).load(0)).toThrow('2 axes');
});

test.each([1, 3])('a long sum in steps of %d keeps its small terms', async (step) => {
  const builder = new KernelBuilder();
  const [out, term] = [builder.buffer('out', 'f32'), builder.scalar('term', 'f32')];
  const range = { name: 'k', to: step * 2 ** 20, step };
  out.store(
    [0],
    builder.reduce('sum', range, (_, take) => take(term)),
  );
  const total = new Float32Array(1);
  await run(builder, 1, [total, 0.1]);
  expect(total[0] / (0.1 * 2 ** 20)).toBeCloseTo(1, 4);
});

test('threads meet in a shared array, and keep private ones', async () => {
  const builder = new KernelBuilder();
  const x = builder.buffer('x', 'f32');
  const tile = builder.sharedArray('tile', 'f32', [8]);
  const sums = builder.privateArray('sums', [2], 0.5);
  tile.store([ir.threadIdx.x], x.load(globalIdx.x));
  builder.barrier();
  builder.for({ name: 'k', from: ir.threadIdx.x, to: 8 }, (k) => {
    const side = builder.value('side', ir.rem(k, 2), 'i32');
    sums.store([side], add(sums.load(side), tile.load(k)));
  });
  x.store([globalIdx.x], mul(sums.load(0), sums.load(1)));
  const data = upTo(16);
  await run(builder, 16, [data], { block: [8, 1, 1] });
  const expected = upTo(16).map((i) => {
    const sums = [0.5, 0.5];
    for (let k = i; k < (i | 7) + 1; k++) sums[k % 2] += k;
    return sums[0] * sums[1];
  });
  expect(data).toEqual(expected);
});

test('a read is guarded, unless the sizes of the launch prove it in range', async () => {
  const shifted = () => {
    const builder = new KernelBuilder();
    const [from, to] = [builder.buffer('from', 'f32'), builder.buffer('to', 'f32')];
    to.store([globalIdx.x], from.load(add(mul(globalIdx.x, 2), builder.scalar('by', 'i32'))));
    return builder;
  };
  const { proof } = compiled(shifted());
  const allows = (by) => proof([10, 4, by, 4, 1, 1, 1, 1, 1, 256, 1, 1]);
  expect([-1, 0, 3, 4].map(allows)).toEqual([false, true, true, false]);
  await expect(run(shifted(), 4, [upTo(10), upTo(4), 4])).rejects.toMatchObject({
    code: 'out-of-range',
  });
});

test('IR that breaks a rule of the language is refused', () => {
  const builder = new KernelBuilder();
  builder.if(ir.lt(ir.threadIdx.x, 4), () => builder.barrier());
  expect(() => compiled(builder)).toThrow(/barrier/);
});

// These kernels go through the Babel plugin, and run in Jest's own realm.
import {
  configure,
  defineKernel,
  devices,
  getDevice,
  globalIdx,
  launch,
  SuperstepError,
  threadIdx,
  Vector,
  type i32,
  type u32,
} from 'superstep';

/* @kernel */
function fill(o: Float32Array, n: i32, value: u32, on: boolean) {
  if (on && globalIdx.x < n) o[globalIdx.x] = value;
}

/* @kernel */
function inBlocks(o: Int32Array) {
  o[globalIdx.x] = threadIdx.x;
}

/* @kernel block=4 */
function inFours(o: Int32Array) {
  o[globalIdx.x] = threadIdx.x;
}

/* @kernel */
function slow(x: Float32Array, o: Float32Array) {
  let sum = 0;
  for (let k = 0; k < 20000; k++) sum = sum / 2 + k;
  o[globalIdx.x] = x[globalIdx.x] + (sum > 0 ? 1 : 0);
}

beforeEach(() => configure({ device: 'native' }));

const o = new Float32Array(4);
const refuses = (promise, code, message) =>
  expect(promise).rejects.toMatchObject({ code, message: expect.stringMatching(message) });

test.each([
  [[o, 1, 1], /takes 4 arguments .* but got 3/],
  [
    [[1], 1, 1, true],
    /Argument 1 \(o\) of fill must be a Float32Array or a Vector of one, but is \[1\]/,
  ],
  [[new Int32Array(1), 1, 1, true], /but is an Int32Array/],
  [[new Vector(Int32Array, 1), 1, 1, true], /but is a Vector of Int32Array/],
  [[o, '1', 1, true], /Argument 2 \(n\) of fill must be a whole number.*, but is "1"/],
  [[o, 1.5, 1, true], /whole number .* but is 1.5/],
  [[o, 2 ** 31, 1, true], /but is 2147483648/],
  [[o, 1, -1, true], /from 0 to 4294967295, but is -1/],
  [[o, 1, 1, 1], /must be a boolean/],
])('wrong arguments: %#', (args, message) =>
  refuses(launch(fill, 4, ...args), 'invalid-argument', message),
);

test.each([
  [inBlocks, 4, /needs a block size/],
  [inFours, { threads: 4, block: 2 }, /fixes the block at 4/],
  [inFours, -1, /but got -1/],
  [inFours, NaN, /but got NaN/],
  [inFours, [1, 2, 3, 4], /n, \[x, y\] or \[x, y, z\]/],
  [inFours, undefined, /threads must be/],
  [inFours, new Int32Array(4), /but got an Int32Array/],
  [inFours, { threads: 4, grid: 1 }, /either threads or grid/],
  [inFours, { threads: 4, blocks: 1 }, /"blocks" is unknown/],
  [inFours, 2 ** 31, /too many/],
  [inBlocks, { threads: 4, block: 0 }, /from 1 up/],
])('wrong shapes: %#', (kernel, shape, message) =>
  refuses(launch(kernel, shape, new Int32Array(4)), 'invalid-shape', message),
);

test('a kernel cannot be called, and a function cannot be launched', async () => {
  expect(() => fill(o, 1, 1, true)).toThrow(/await launch\(fill/);
  expect(() => globalIdx.x).toThrow(SuperstepError);
  await refuses(
    launch(function plain() {}, 1),
    'not-a-kernel',
    /function plain.*@kernel/,
  );
  await refuses(
    launch(defineKernel({ format: 99, name: 'newer', file: 'lib.ts' }), 1),
    'artifact-version',
    /newer of lib.ts was compiled to format 99/,
  );
});

test('a named device is never replaced', async () => {
  await refuses(
    launch(inFours, { threads: 4, device: 'metal' }, new Int32Array(4)),
    'device-unavailable',
    /The backends are cuda/,
  );
  await refuses(
    getDevice('native:9'),
    'device-unavailable',
    /has native:parallel, native:sequential/,
  );
  configure({ device: 'cuda:99' });
  await refuses(launch(inFours, 4, new Int32Array(4)), 'device-unavailable', /cuda:99/);
  await launch(inFours, { threads: 4, device: await getDevice('native') }, new Int32Array(4));
});

test('the automatic choice is the first device, and never a software driver', async () => {
  configure({ device: undefined });
  const [best] = await devices();
  const vector = new Vector(Int32Array, 4);
  await launch(inFours, 4, vector);
  expect([vector.device, await getDevice()]).toEqual([best, best]);
  expect(best.kind).not.toBe('software');
});

test('a long launch lets the event loop turn, and has taken its input', async () => {
  const [x, out] = [new Float32Array(4000).fill(1), new Float32Array(4000)];
  await launch(slow, 1, x, out);
  let turns = 0;
  const timer = setInterval(() => turns++, 0);
  const running = launch(slow, 4000, x, out);
  x.fill(50);
  await running;
  clearInterval(timer);
  expect(turns).toBeGreaterThan(2);
  expect(new Set(out)).toEqual(new Set([2]));
});

test('a result with nowhere to go is an error', async () => {
  const out = new Int32Array(3);
  const running = launch(inBlocks, { threads: 3, block: 3 }, out);
  structuredClone(out.buffer, { transfer: [out.buffer] });
  await refuses(running, 'invalid-argument', /detached/);
});

describe('Vector', () => {
  test('is a copy, and is sliced as a typed array is', async () => {
    const data = Int32Array.of(1, 2, 3, 4, 5);
    const vector = Vector.from(data);
    const expected = data.slice();
    data.fill(0);
    for (const bounds of [[], [1], [-2], [1, -1], [4, 2], [0, 99]]) {
      expect([...(await vector.subarray(...bounds).read())]).toEqual([
        ...expected.subarray(...bounds),
      ]);
    }
  });

  test('refuses wrong types and sizes', async () => {
    const vector = new Vector(Float32Array, 2);
    expect(() => new Vector(Array, 2)).toThrow(/type must be a typed array class/);
    expect(() => new Vector(Float32Array, -1)).toThrow(/but got -1/);
    expect(() => Vector.from([Math.abs])).toThrow(/but element 0 is/);
    expect(() => vector.write(new Int32Array(2))).toThrow(/but got an Int32Array/);
    expect(() => vector.write(new Float32Array(2), 1)).toThrow(/2 elements at offset 1/);
    await refuses(vector.read(new Float32Array(1)), 'invalid-argument', /room for 2/);
  });

  test('is unusable once disposed, but finishes earlier calls', async () => {
    const vector = new Vector(Int32Array, 4);
    const part = vector.subarray(2);
    launch(inFours, 4, vector);
    const reading = part.read();
    vector[Symbol.dispose]();
    vector.dispose();
    expect([...(await reading)]).toEqual([2, 3]);
    await refuses(part.read(), 'disposed', /disposed/);
    await refuses(launch(inFours, 4, vector), 'disposed', /Argument 1/);
  });
});

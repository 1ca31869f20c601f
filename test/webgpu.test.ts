// What WebGPU does on other machines: a lost device, the limits of WGSL, and slow answers.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { app, node, root, testWith } from './support/machine';

const test = testWith('webgpu');

const HEAD = `import * as superstep from 'superstep';
  import { barrier, getDevice, globalIdx, launch, shared, threadIdx, Vector } from 'superstep';
  const { create, globals } = await import(${JSON.stringify(join(root, 'node_modules/webgpu/index.js'))});
  const gpu = (globalThis.kept = create([]));
  const ownDevice = async () => (await gpu.requestAdapter()).requestDevice();
  const outcome = (call) => call.then(() => 'ok', (error) => error.code + ': ' + error.message);
  const seen = {};
  /* @kernel */
  function bump(x: Int32Array) { x[globalIdx.x] += 1; }`;

/** The app opens Dawn itself, so what that and Mesa say of the machine's drivers is not hidden. */
const ABOUT_DRIVERS =
  /^Warning: .*\n - While initializing adapter.*\n( +at .*\n)*\n|^error: XDG_RUNTIME_DIR.*\n/gm;

/** Gives what the code put into `seen`. The process must end by itself. */
function run(code, variables) {
  const { cwd } = app({ 'a.mts': `${HEAD}\n${code}\nconsole.log(JSON.stringify(seen));` });
  const env = { ...process.env, SUPERSTEP_DISABLE: 'cuda,vulkan,opencl', ...variables };
  const { stdout, stderr, status } = node(['--import', 'superstep/register', 'a.mts'], {
    cwd,
    env,
  });
  expect([status, stderr.replace(ABOUT_DRIVERS, '')]).toEqual([0, '']);
  return JSON.parse(stdout);
}

/** Superstep's own adapter then passes for a GPU, and is chosen with no name. */
const AS_HARDWARE = `async function requestAdapter() {
    const found = await gpu.requestAdapter();
    const { limits, features } = found;
    return { info: { vendor: 'intel' }, limits, features, requestDevice: (...args) => found.requestDevice(...args) };
  }
  Object.defineProperty(globalThis, 'navigator', { value: { gpu: { requestAdapter } } });`;

const LOST = expect.stringMatching(/^device-error: The WebGPU device was lost/);

test.each([
  ['named', '', { SUPERSTEP_DEVICE: 'webgpu' }],
  ['not named', AS_HARDWARE, {}],
])('a lost device that is %s is asked for again', (_, setup, variables) => {
  const seen = run(
    `${setup}
    import { sum } from 'superstep/std';
    import { capture } from 'superstep/graph';
    const stream = (await getDevice()).stream();
    async function work() {
      const v = Vector.from(Int32Array.of(1, 2));
      await launch(bump, 2, v);
      await launch(bump, { threads: 2, stream }, v);
      await stream.finish();
      await (await capture(() => void launch(bump, 2, v))).run();
      const a = new Int32Array(64);
      const before = superstep.stats().launches;
      /* @force_gpu await */
      for (let i = 0; i < a.length; i++) a[i] = i;
      return [superstep.stats().launches > before, a[9], v.device.id, await sum(v)];
    }
    seen.first = await work();
    const [lent, only, written] = [0, 1, 2].map(() => new Vector(Int32Array, 2));
    const { device } = await superstep.gpuBufferOf(lent);
    await launch(bump, 2, only);
    await launch(bump, 2, written);
    const inFlight = outcome(launch(bump, 2, written));
    device.destroy();
    seen.failed = [await inFlight, await outcome(written.read()), await outcome(only.read())];
    seen.second = await work();
    for (const v of [only, lent]) seen.failed.push(await outcome(launch(bump, 2, v)));
    await only.write(Int32Array.of(5, 6));
    await launch(bump, 2, only);
    seen.healed = [...(await only.read()), only.device.id];`,
    variables,
  );
  expect(seen).toEqual({
    first: [true, 9, 'webgpu', 9],
    second: [true, 9, 'webgpu', 9],
    failed: Array(5).fill(LOST),
    healed: [6, 7, 'webgpu'],
  });
});

test("an adopted device is the app's to replace", () => {
  const seen = run(`
    const tried = () => outcome(launch(bump, { threads: 1, device: 'webgpu' }, new Int32Array(1)));
    const device = await ownDevice();
    await superstep.adoptGpuDevice(device);
    device.destroy();
    await device.lost;
    seen.lost = await tried();
    await superstep.adoptGpuDevice(await ownDevice());
    seen.replaced = await tried();`);
  expect(seen).toEqual({ lost: LOST, replaced: 'ok' });
});

test("a kernel past WGSL's limits goes to the next device, and a named one tries it", () => {
  const nest = `${'if (o[1]) {'.repeat(70)} o[0] = 3; ${'} o[1] = 1;'.repeat(70)}`;
  const seen = run(`
    const TABLE = [${Array.from({ length: 2048 }, (_, i) => i + 1)}];
    /* @kernel block=4 */
    function voting(o: Int32Array) {
      const t = shared(Int32Array, 4096);
      for (let i = 0; o[1] > i; i++) { t[threadIdx.x] = 4; barrier(); o[0] = t[0]; barrier(); }
    }
    /* @kernel block=4 */
    function padded(o: Int32Array) {
      const a = shared(Int32Array, 4094), b = shared(Int32Array, 1), c = shared(Int32Array, 1);
      a[threadIdx.x] = 1; b[0] = 2; c[0] = 3; barrier(); o[0] = a[0] + b[0] + c[0];
    }
    /* @kernel block=4 */
    function full(o: Int32Array) { const a = shared(Int32Array, 4096); a[threadIdx.x] = 1; barrier(); o[0] = a[0]; }
    /* @kernel block=256 */
    function crowded(o: Int32Array) {
      const a = new Float64Array(65536), b = new Int32Array(65536);
      a[o[1]] = b[o[1]] = 3; if (threadIdx.x === 0) o[0] = a[1] + b[1];
    }
    /* @kernel targets=wgsl */
    function nowhereElse(o: Int32Array) { ${nest} }
    /* @kernel */
    function huge(o: Int32Array) { const h = new Int32Array(40000); h[o[1]] = 8; o[0] = h[1]; }
    /* @kernel */
    function table(o: Int32Array) { o[0] = TABLE[o[1]]; }
    /* @kernel */
    function deep(o: Int32Array) { ${nest} }
    await superstep.adoptGpuDevice(await ownDevice());
    for (const [name, kernel] of Object.entries({ voting, padded, full, crowded, nowhereElse, huge, table, deep })) {
      const [free, named] = [0, 1].map(() => Vector.from(Int32Array.of(0, 1)));
      await launch(kernel, 4, free).catch((error) => (seen[name] = error.code));
      if (seen[name]) continue;
      seen[name] = [free.device.id, (await free.read())[0], await outcome(launch(kernel, { threads: 4, device: 'webgpu' }, named))];
    }`);
  const refused = (reason) => expect.stringMatching(`^feature-unsupported: .*"webgpu".*${reason}`);
  expect(seen).toEqual({
    voting: ['wasm', 4, refused('16400 bytes of shared memory')],
    padded: ['wasm', 6, refused('16416 bytes of shared memory')],
    full: ['webgpu', 1, 'ok'],
    crowded: ['wasm', 6, refused('201326592 bytes of private arrays')],
    nowhereElse: 'feature-unsupported',
    huge: ['webgpu', 8, 'ok'],
    table: ['webgpu', 2, 'ok'],
    deep: ['wasm', 3, refused('levels of nesting')],
  });
});

test('large private arrays take bounded memory, however many threads there are', () => {
  const seen = run(`
    /* @kernel */
    function far(keys: Int32Array, o: Int32Array) {
      const i = globalIdx.y * 700 + globalIdx.x;
      if (i % 97) return;
      const h = new Int32Array(40000);
      h[keys[i % 2]] = i;
      o[i] = h[keys[0]] - h[keys[1]];
    }
    /* @kernel */
    function flat(keys: Int32Array, o: Int32Array) {
      if (globalIdx.x % 97) return;
      const h = new Int32Array(4000);
      h[keys[0]] = globalIdx.x;
      o[globalIdx.x] += h[keys[1]];
    }
    const device = await ownDevice(), sizes = [], make = device.createBuffer.bind(device);
    device.createBuffer = (options) => (sizes.push(options.size), make(options));
    await superstep.adoptGpuDevice(device);
    const o = new Int32Array(700 * 300);
    await launch(far, { threads: [700, 300], device: 'webgpu' }, Int32Array.of(39999, 5), o);
    seen.far = o.every((value, i) => value === (i % 97 ? 0 : i % 2 ? -i : i));
    // More blocks than one axis takes are folded into rows.
    await launch(flat, { threads: o.length, block: 1, device: 'webgpu' }, Int32Array.of(7, 7), o.fill(0));
    seen.flat = o.every((value, i) => value === (i % 97 ? 0 : i));
    seen.isBounded = sizes.reduce((a, b) => a + b) < 2 ** 28 + 2 ** 23;`);
  expect(seen).toEqual({ far: true, flat: true, isBounded: true });
});

test('a device with 8 bindings pools arrays of every kind, in as many pools as their size needs', () => {
  const names = [...'abcdefghjk'];
  const seen = run(`
    const TABLE = [${Array.from({ length: 2048 }, (_, i) => i + 1)}];
    interface Cell { n: superstep.i32; x: number }
    /* @kernel */
    function mixed(f: Float32Array, i: Int32Array, d: Float64Array, b: Uint8Array, r: Cell[],
      F: Float32Array, I: Int32Array, U: Uint32Array, B: Int8Array, R: Cell[], D: Float64Array) {
      const own = new Int32Array(3000);
      own[i[0]] = TABLE[b[0]];
      superstep.atomic.min(I, 0, -own[1]);
      superstep.atomic.add(U, 0, r[0].n);
      R[i[0] - 1].n -= 2;
      if (globalIdx.x === 0) { F[0] = f[0]; B[0] = -b[0]; D[0] = d[0]; R[0].x = r[0].x; }
    }
    /* @kernel */
    function ends(${names.map((name) => `${name}: Int32Array`)}) {
      ${names.map((name, k) => `${name}[${name}.length - 1] += ${k};`).join(' ')}
    }
    const device = await ownDevice();
    // Its pools are then full after two of the arrays below.
    const limits = { maxStorageBufferBindingSize: 1 << 20 };
    for (const name in device.limits) limits[name] ??= device.limits[name];
    Object.defineProperty(device, 'limits', { value: limits });
    await superstep.adoptGpuDevice(device);
    const on = (threads) => ({ threads, device: 'webgpu' });
    const outs = [new Float32Array(1), new Int32Array(1), new Uint32Array(1), new Int8Array(1), [{ n: 0, x: 0 }], new Float64Array(1)];
    await launch(mixed, on(3), Float32Array.of(0.5), Int32Array.of(1), Float64Array.of(0.1), Uint8Array.of(9), [{ n: 4, x: 0.3 }], ...outs);
    seen.mixed = outs.map(([first]) => first);
    const ten = (length) => Array.from({ length: 10 }, () => new Int32Array(length).fill(1));
    const arrays = ten(100_000);
    await launch(ends, on(1), ...arrays);
    seen.ends = arrays.map((array) => array[0] + array.at(-1));
    seen.tooLarge = await outcome(launch(ends, on(1), ...ten(200_000)));`);
  expect(seen).toEqual({
    mixed: [0.5, -10, 12, -9, { n: -6, x: 0.3 }, 0.1],
    ends: names.map((_, k) => 2 + k),
    tooLarge: expect.stringMatching(
      /^feature-unsupported: .*do not fit 7 buffers of 1048576 bytes/,
    ),
  });
});

test('a seed, pools, buffers for tables and private arrays, and calls of format 4 still work', () => {
  const stored = JSON.parse(readFileSync(join(root, 'test/formats/memory-4.json'), 'utf8'));
  const seen = run(`${stored['many.js']}
    const arrays = Array.from({ length: 18 }, (_, i) => Int32Array.of(i));
    const on = { threads: 1, seed: 0, device: 'webgpu' };
    await launch(many, on, arrays);
    seen.results = [arrays[0][0], arrays[1][0]];
    arrays[2][0] = 5000;
    seen.failure = await outcome(launch(many, on, arrays));`);
  expect(seen).toEqual({
    // The first is the top of Random123's known answer for zeros.
    results: [0x662, 2 + 152],
    failure: expect.stringMatching(/index 5000.*\n {2}in entry, called at many.ts:/),
  });
});

test('every wait ends on a device that answers only at a later submission, and marks dispatch', () => {
  const seen = run(`
    const { GPUBuffer, GPUComputePassEncoder, GPUDevice, GPUQueue } = globals;
    const patch = ({ prototype }, name, around) => {
      const value = function (...args) { return around(own.apply(this, args), this); };
      const own = prototype[name];
      Object.defineProperty(prototype, name, { value });
    };
    const held = [];
    const hold = async (answer) => {
      await answer;
      await new Promise((resolve) => held.push(resolve));
      return answer;
    };
    patch(GPUQueue, 'onSubmittedWorkDone', hold);
    patch(GPUBuffer, 'mapAsync', hold);
    patch(GPUDevice, 'popErrorScope', hold);
    patch(GPUQueue, 'submit', () => held.splice(0).forEach((release) => release()));
    patch(GPUComputePassEncoder, 'dispatchWorkgroups', (_, pass) => (pass.isUsed = true));
    seen.emptyPasses = 0;
    patch(GPUComputePassEncoder, 'end', (_, pass) => (seen.emptyPasses += !pass.isUsed));
    const alive = setInterval(() => {}, 1000);
    const [stream, x] = [(await getDevice('webgpu')).stream(), Int32Array.of(1)];
    const start = stream.record();
    await launch(bump, { threads: 1, stream }, x);
    seen.results = [x[0], (await stream.record().timeSince(start)) > 0];
    clearInterval(alive);`);
  expect(seen).toEqual({ emptyPasses: 0, results: [2, true] });
});

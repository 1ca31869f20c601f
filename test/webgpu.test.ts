// What WebGPU does on other machines: a lost device, the limits of WGSL, and slow answers.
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
    /* @kernel */
    function roomy(o: Int32Array) { const h = new Int32Array(2049); h[o[1]] = 7; o[0] = h[1]; }
    /* @kernel targets=wgsl */
    function nowhereElse(o: Int32Array) { const h = new Int32Array(2049); h[o[1]] = 7; o[0] = h[1]; }
    /* @kernel */
    function huge(o: Int32Array) { const h = new Int32Array(40000); h[o[1]] = 8; o[0] = h[1]; }
    /* @kernel */
    function table(o: Int32Array) { o[0] = TABLE[o[1]]; }
    /* @kernel */
    function deep(o: Int32Array) { ${nest} }
    await superstep.adoptGpuDevice(await ownDevice());
    for (const [name, kernel] of Object.entries({ voting, padded, full, roomy, nowhereElse, huge, table, deep })) {
      const [free, named] = [0, 1].map(() => Vector.from(Int32Array.of(0, 1)));
      await launch(kernel, 4, free);
      seen[name] = [free.device.id, (await free.read())[0], await outcome(launch(kernel, { threads: 4, device: 'webgpu' }, named))];
    }`);
  const refused = (reason) => expect.stringMatching(`^feature-unsupported: .*"webgpu".*${reason}`);
  expect(seen).toEqual({
    voting: ['wasm', 4, refused('16400 bytes of shared memory')],
    padded: ['wasm', 6, refused('16416 bytes of shared memory')],
    full: ['webgpu', 1, 'ok'],
    roomy: ['wasm', 7, 'ok'],
    nowhereElse: ['webgpu', 7, 'ok'],
    huge: ['wasm', 8, refused('1600\\d\\d bytes of private arrays')],
    table: ['wasm', 2, 'ok'],
    deep: ['wasm', 3, refused('levels of nesting')],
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

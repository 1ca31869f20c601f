// The dispatch of a kernel that needs buffers of the runtime's own. Its pooled arrays are copied in before it, and those that
// it writes are copied back. If its private arrays are in a buffer, its grid runs in parts that take turns there.
import { volume, type ArrayParam } from '../../artifact';
import type { Dispatch } from '../../backend';
import { partsOf } from '../parts';
import { ArgumentBlock } from '../scalars';
import { alignedWords, bindGroupOf, writeArguments } from './arguments';
import { requireUsage, type WebGpuDriver } from './driver';
import { spillBytesOf } from './limits';
import { bindingsOf, elementBytes, spanOf } from './pools';
import type { WebGpuProgram } from './program';
import { USAGE } from './usage';

const PARTS_PER_SUBMISSION = 256;
const IDLE_MS = 1000;
const POOL_USAGE = USAGE.storage | USAGE.copySource | USAGE.copyTarget;

/** The buffers that a device's dispatches take turns at. They are freed when none has come for a while. */
class Workspace {
  private readonly buffers = new Map<string, GPUBuffer>();
  private timer?: ReturnType<typeof setTimeout>;

  constructor(private readonly device: GPUDevice) {}

  /** What has been submitted keeps a destroyed buffer until it is complete. */
  readonly free = (): void => {
    for (const buffer of this.buffers.values()) buffer.destroy();
    this.buffers.clear();
  };

  take(name: string, size: number, usage = POOL_USAGE): GPUBuffer {
    const known = this.buffers.get(name);
    if (known && known.size >= size) return known;
    known?.destroy();
    const buffer = this.device.createBuffer({ size: Math.max(size, 16), usage });
    this.buffers.set(name, buffer);
    return buffer;
  }

  freeWhenIdle(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(this.free, IDLE_MS);
    this.timer.unref?.();
  }
}

const workspaces = new WeakMap<WebGpuDriver, Workspace>();

interface Copy {
  buffer: GPUBuffer;
  begin: number;
  /** The parameter that has its pool's binding, and the place in that pool. */
  pool: number;
  at: number;
  bytes: number;
}

interface Staging {
  offsets: number[];
  sizes: Map<number, number>;
  before: Copy[];
  after: Copy[];
}

function stagingOf({ spec }: WebGpuProgram, dispatch: Dispatch<GPUBuffer>): Staging {
  const { artifact, sharing, pools } = spec;
  const { values, buffers } = dispatch;
  const staging: Staging = {
    offsets: [...dispatch.offsets],
    sizes: new Map(),
    before: [],
    after: [],
  };
  for (const positions of pools ? bindingsOf(artifact, sharing) : []) {
    const [pool, buffer] = [pools![positions[0]], buffers[positions[0]]!];
    if (pool < 0) continue;
    const { begin, end, unit } = spanOf(artifact, positions, values, dispatch.offsets);
    const shift = Math.ceil(((staging.sizes.get(pool) ?? 0) - begin) / unit) * unit;
    const copyOf = (part: { begin: number; end: number }): Copy => ({
      buffer,
      pool,
      begin: part.begin,
      at: part.begin + shift,
      bytes: part.end - part.begin,
    });
    requireUsage(buffer, USAGE.copySource, 'COPY_SRC');
    staging.sizes.set(pool, end + shift);
    staging.before.push(copyOf({ begin, end }));
    for (const position of positions) {
      if (!values[position]) continue;
      staging.offsets[position] += shift / elementBytes(artifact, position);
      if (!(artifact.params[position] as ArrayParam).writes) continue;
      requireUsage(buffer, USAGE.copyTarget, 'COPY_DST');
      staging.after.push(copyOf(spanOf(artifact, [position], values, dispatch.offsets)));
    }
  }
  return staging;
}

export function dispatchStaged(
  driver: WebGpuDriver,
  program: WebGpuProgram,
  dispatch: Dispatch<GPUBuffer>,
): void {
  const { device } = driver;
  if (!workspaces.has(driver)) workspaces.set(driver, new Workspace(device));
  const workspace = workspaces.get(driver)!;
  const { offsets, sizes, before, after } = stagingOf(program, dispatch);
  const blockBytes =
    volume(program.spec.block) * (program.spec.artifact.wgslMemory!.threadBytes ?? 0);
  const room = spillBytesOf(device.limits);
  const parts = [...partsOf(dispatch, room / blockBytes)];
  const stride = alignedWords(program);
  const block = new ArgumentBlock(stride * Math.min(parts.length, PARTS_PER_SUBMISSION));

  function encode(encoder: GPUCommandEncoder, first: number): void {
    const own = parts.slice(first, first + PARTS_PER_SUBMISSION);
    const buffers = [...dispatch.buffers];
    [...sizes].forEach(([pool, size], i) => (buffers[pool] = workspace.take(`pool ${i}`, size)));
    const args = workspace.take(
      'arguments',
      block.words.byteLength,
      USAGE.uniform | USAGE.copyTarget,
    );
    const spilled = blockBytes
      ? workspace.take('spilled', blockBytes * volume(parts[0].groups))
      : undefined;
    own.forEach(({ base }, i) =>
      writeArguments(block, i * stride, program, { ...dispatch, offsets, base }),
    );
    device.queue.writeBuffer(args, 0, block.words);

    for (const { buffer, begin, pool, at, bytes } of first === 0 ? before : [])
      encoder.copyBufferToBuffer(buffer, begin, buffers[pool]!, at, bytes);
    const group = bindGroupOf(device, program, { ...dispatch, buffers }, args, spilled);
    const pass = encoder.beginComputePass();
    pass.setPipeline(program.pipeline);
    own.forEach(({ groups }, i) => {
      pass.setBindGroup(0, group, [4 * i * stride]);
      pass.dispatchWorkgroups(...groups);
    });
    pass.end();
    for (const { buffer, begin, pool, at, bytes } of first + own.length === parts.length
      ? after
      : [])
      encoder.copyBufferToBuffer(buffers[pool]!, at, buffer, begin, bytes);
  }

  // A buffer that could not be made shows only in the report, and must not be kept.
  for (let first = 0; first < parts.length; first += PARTS_PER_SUBMISSION)
    void driver
      .encode('running a launch', (encoder) => encode(encoder, first))
      .then((failure) => failure && workspace.free());
  workspace.freeWhenIdle();
}

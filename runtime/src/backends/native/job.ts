// One launch on the CPU, which can stop after any box of threads and go on later.
import type { Closure, Size3 } from '../../artifact';
import type { Dispatch, ProgramSpec } from '../../backend';
import { classOf, sizeOf, type TypedArray } from '../../memory/elements';

export interface HostBuffer {
  bytes: Uint8Array;
  /** The caller's own array, which may change once the launch has returned. */
  borrowed: boolean;
}

/** How long one call of the closure should take. */
const CALL_MS = 1;
const FIRST_THREADS = 64;
/** About what a copy into fresh memory manages. */
const COPY_BYTES_PER_MS = 2e6;

/** Thrown through a closure, once its failure has been noted. */
export class Stopped {}

export interface Runner {
  closure: Closure;
  fail: Parameters<Closure>[2];
}

export class Job {
  private readonly arrays: (TypedArray | undefined)[];
  /** In threads, or in blocks if the kernel runs whole blocks. */
  private readonly size: Size3;
  private readonly at: Size3 = [0, 0, 0];
  private readonly takesRows: boolean;
  private stride: number;
  private msPerUnit = Infinity;

  constructor(
    { artifact }: ProgramSpec,
    private readonly dispatch: Dispatch<HostBuffer>,
    private readonly runner: Runner,
  ) {
    const { values, buffers, offsets } = dispatch;
    const sizes = artifact.params.length + (artifact.wholeBlocks ? 3 : 0);

    this.takesRows = artifact.axes[1];
    this.size = [values[sizes], values[sizes + 1], values[sizes + 2]];
    this.stride = artifact.wholeBlocks ? 1 : FIRST_THREADS;
    this.arrays = artifact.params.map((param, position) => {
      if (!param.array) return undefined;
      const { buffer, byteOffset } = buffers[position]!.bytes;
      const length = param.reads || param.writes ? values[position] : 0;
      const { type } = param;
      const start = length && byteOffset + offsets[position] * sizeOf(type);
      if (typeof type !== 'string') return new Uint8Array(buffer, start, length * type.size);
      return new (classOf(type === 'f16' ? 'u16' : type))(buffer, start, length);
    });
  }

  /** Runs whole rows where the stride allows, and returns how many units that was. */
  private runBox(): number {
    const { at, size, stride } = this;
    const [x, y, z] = at;
    const x1 = Math.min(size[0], x + stride);
    const y1 =
      this.takesRows && x === 0 && x1 === size[0]
        ? Math.min(size[1], y + Math.floor(stride / x1))
        : y + 1;
    this.runner.closure(this.dispatch.values, this.arrays, this.runner.fail, x, x1, y, y1, z);
    at[0] = x1 % size[0];
    if (at[0] === 0) at[1] = y1 % size[1];
    if (at[0] === 0 && at[1] === 0) at[2]++;
    return (x1 - x) * (y1 - y);
  }

  /** Works until about `deadline`, and returns whether the launch is complete. */
  runUntil(deadline: number): boolean {
    try {
      for (let now = performance.now(); now < deadline;) {
        const units = this.runBox();
        if (this.at[2] === this.size[2]) return true;
        const start = now;
        now = performance.now();
        this.msPerUnit = (now - start) / units;
        this.stride = Math.ceil(Math.min(this.stride * 8, CALL_MS / this.msPerUnit, 2 ** 29)) | 0;
      }
      return false;
    } catch (error) {
      if (error instanceof Stopped) return true;
      throw error;
    }
  }

  get remainingMs(): number {
    const { at, size } = this;
    return (
      (size[0] * size[1] * size[2] - (at[0] + size[0] * (at[1] + size[1] * at[2]))) * this.msPerUnit
    );
  }

  /** How long `keepInputs` would block. */
  get copyMs(): number {
    return (
      this.dispatch.buffers.reduce(
        (bytes, buffer) => bytes + (buffer?.borrowed ? buffer.bytes.length : 0),
        0,
      ) / COPY_BYTES_PER_MS
    );
  }

  keepInputs(): void {
    this.dispatch.buffers.forEach((buffer, position) => {
      if (buffer?.borrowed) this.arrays[position] = this.arrays[position]!.slice();
    });
  }
}

// What the calling thread and the workers share: running a stretch of a launch, as boxes of its grid.
import type { Closure, LaunchValues, WasmEntry } from '../../artifact';

/** Thrown through a kernel, once its fault has been noted. */
export class Stopped {}

export type Fail = Parameters<Closure>[2];
export type RunBox = (x0: number, x1: number, y0: number, y1: number, z: number) => void;

/** Its units are threads, or blocks if the kernel runs whole blocks. They are numbered with x first. */
export interface Grid {
  across: number;
  down: number;
  units: number;
  /** Whether a box may have several rows. */
  takesRows: boolean;
  /** A stretch should be a multiple of this, so that vectors are full. */
  grain: number;
}

export function runStretch(
  run: RunBox,
  { across, down, takesRows }: Grid,
  from: number,
  to: number,
): void {
  while (from < to) {
    const x = from % across;
    const row = (from - x) / across;
    const y = row % down;
    const width = Math.min(across - x, to - from);
    const rows =
      takesRows && width === across ? Math.min(down - y, Math.floor((to - from) / across)) : 1;
    run(x, x + width, y, y + rows, (row - y) / down);
    from += width * rows;
  }
}

/** The units to run next, to take about `ms`. The last ones may have been cheaper than the rest. */
export const nextStride = ({ grain }: Grid, stride: number, took: number, ms: number): number =>
  grain * Math.ceil((stride * Math.min(8, ms / took)) / grain);

export const closureBoxes =
  (closure: Closure, values: LaunchValues, arrays: Parameters<Closure>[1], fail: Fail): RunBox =>
  (x0, x1, y0, y1, z) =>
    closure(values, arrays, fail, x0, x1, y0, y1, z);

export const wasmBoxes =
  (
    entry: WasmEntry,
    memory: WebAssembly.Memory,
    values: number,
    scratch: number,
    fail: Fail,
  ): RunBox =>
  (x0, x1, y0, y1, z) => {
    try {
      entry(values, scratch, x0, x1, y0, y1, z);
    } catch (trap) {
      const [site, index, length] = new Int32Array(memory.buffer, scratch, 3);
      throw site ? fail(index, length, site) : trap;
    }
  };

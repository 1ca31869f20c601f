// What the calling thread and the workers share: running a stretch of a launch, as boxes of its grid.
import type { Closure, LaunchValues, WasmEntry } from '../../artifact';

/** Thrown through a kernel, once its fault has been noted. */
export class Stopped {}

export type Fail = Parameters<Closure>[2];
/** Gives whether the kernel has paused. The next call must then have the same box. */
export type RunBox = (x0: number, x1: number, y0: number, y1: number, z: number) => boolean;

/** Its units are threads, or blocks if the kernel runs whole blocks. They are numbered with x first. */
export interface Grid {
  across: number;
  down: number;
  units: number;
  /** Whether a box may have several rows. */
  takesRows: boolean;
  /** A stretch should be a multiple of this, so that vectors are full. */
  grain: number;
  /** The most units in a stretch. */
  most: number;
}

/** Runs some units at a time, and finds how many make a stretch of the wanted length. */
export class Stretches {
  /** What is left of the current stretch. */
  from = 0;
  to = 0;
  /** Whether the kernel is in the middle of the units at `from`. */
  paused = false;
  /** The current stretch's units, and its time so far. */
  units = 0;
  ms = 0;

  constructor(
    private readonly grid: Grid,
    private readonly run: RunBox,
    /** The units that the next stretch should have. */
    public stride: number,
  ) {}

  begin(from: number): void {
    this.from = from;
    this.to = Math.min(from + this.stride, this.grid.units);
    this.units = this.to - from;
    this.ms = 0;
  }

  /** Runs one box, or a part of it. It takes the time, and gives the time afterwards. */
  advance(start: number, wantedMs: number): number {
    const { from, to } = this;
    const { across, down, takesRows, grain, most } = this.grid;
    const x = from % across;
    const row = (from - x) / across;
    const y = row % down;
    const width = Math.min(across - x, to - from);
    const rows =
      takesRows && width === across ? Math.min(down - y, Math.floor((to - from) / across)) : 1;
    this.paused = this.run(x, x + width, y, y + rows, (row - y) / down);
    if (!this.paused) this.from += width * rows;
    const now = performance.now();
    this.ms += now - start;
    // The last units may have been cheaper than the rest.
    const stride = this.units * Math.min(8, wantedMs / this.ms);
    this.stride = Math.min(grain * Math.ceil(stride / grain), most);
    return now;
  }
}

/** What a closure keeps between calls. Launches share it, unless one has paused in it. */
export interface Keeper {
  kept?: unknown[];
}

export function closureBoxes(
  closure: Closure,
  keeper: Keeper,
  { values, arrays }: { values: LaunchValues; arrays: Parameters<Closure>[1] },
  fail: Fail,
): RunBox {
  let kept: unknown[] | undefined;
  return (x0, x1, y0, y1, z) => {
    const own = kept ?? (keeper.kept?.[0] === 0 ? keeper.kept : (keeper.kept = [0]));
    closure(values, arrays, fail, x0, x1, y0, y1, z, own);
    kept = own[0] ? own : undefined;
    return !!kept;
  };
}

/** Addresses, and whether the entry has run there and so left its tables. */
export interface WasmPlace {
  values: number;
  scratch: number;
  hasTables?: boolean;
}

export function wasmBoxes(
  entry: WasmEntry,
  memory: WebAssembly.Memory,
  place: WasmPlace,
  fail: Fail,
): RunBox {
  const { values, scratch } = place;
  let site = 0;
  return (x0, x1, y0, y1, z) => {
    try {
      site = entry(values, scratch, x0, x1, y0, y1, z, 1, site, place.hasTables ? 1 : 0);
    } catch (trap) {
      const [faulted, index, length] = new Int32Array(memory.buffer, scratch, 3);
      throw faulted ? fail(index, length, faulted) : trap;
    }
    place.hasTables = true;
    return site > 0;
  };
}

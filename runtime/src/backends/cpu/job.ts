// One launch on the calling thread, which can stop at any time and go on later.
import type { Artifact, LaunchValues } from '../../artifact';
import { Stopped, Stretches, type Grid, type RunBox } from './boxes';

const MOST_LANES = 8;
/** The threads to begin with, if none can take long. */
const FIRST_THREADS = 512;
/** A kernel pauses only in its own long loops, so this bounds the time between two looks at the clock. */
const MOST_THREADS = 2 ** 16;
/** How long one stretch should take. */
const STRETCH_MS = 1;

export function gridOf({ params, wholeBlocks, axes }: Artifact, values: LaunchValues): Grid {
  const at = params.length + (wholeBlocks ? 3 : 0);
  const threads = wholeBlocks ? values[at + 3] * values[at + 4] * values[at + 5] : 1;
  return {
    across: values[at],
    down: values[at + 1],
    units: values[at] * values[at + 1] * values[at + 2],
    takesRows: axes[1],
    grain: wholeBlocks ? 1 : MOST_LANES,
    most: Math.ceil(MOST_THREADS / threads),
  };
}

/** The grid that a schedule has put in the place of the launch's. One of its threads may do the work of many. */
export const ownGrid = (across: number, down: number): Grid => ({
  across,
  down,
  units: across * down,
  takesRows: true,
  grain: MOST_LANES,
  most: MOST_THREADS,
});

export class Job {
  readonly grid: Grid;
  msPerUnit = Infinity;
  private readonly stretches: Stretches;

  constructor(artifact: Artifact, values: LaunchValues, run: RunBox, regridded?: Grid) {
    const grid = (this.grid = regridded ?? gridOf(artifact, values));
    const first =
      regridded || artifact.wholeBlocks || artifact.unbounded ? grid.grain : FIRST_THREADS;
    this.stretches = new Stretches(grid, run, first);
  }

  /** The units before this one are complete. */
  get done(): number {
    return this.stretches.from;
  }

  set done(unit: number) {
    this.stretches.from = this.stretches.to = unit;
  }

  /** Only this thread can then go on with it. */
  get paused(): boolean {
    return this.stretches.paused;
  }

  get remainingMs(): number {
    return (this.grid.units - this.done) * this.msPerUnit;
  }

  /** Works until about `deadline`, or until `isEnough`. It returns whether the launch is complete. */
  runUntil(deadline: number, isEnough?: () => boolean): boolean {
    const { stretches } = this;
    const { units } = this.grid;
    try {
      for (let now = performance.now(); this.done < units && now < deadline && !isEnough?.();) {
        if (stretches.from === stretches.to) stretches.begin(stretches.from);
        now = stretches.advance(now, Math.min(STRETCH_MS, deadline - now + 0.01));
        this.msPerUnit =
          stretches.ms / (stretches.units - (stretches.to - stretches.from) || this.grid.grain);
      }
      return this.done === units;
    } catch (error) {
      if (error instanceof Stopped) return true;
      throw error;
    }
  }
}

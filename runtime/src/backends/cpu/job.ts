// One launch on the calling thread, which can stop after any stretch and go on later.
import type { Artifact, LaunchValues } from '../../artifact';
import { nextStride, runStretch, Stopped, type Grid, type RunBox } from './boxes';

const MOST_LANES = 8;
/** The threads to begin with, if none can take long. */
const FIRST_THREADS = 512;
/** How long one stretch should take. */
const STRETCH_MS = 1;

export class Job implements Grid {
  readonly across: number;
  readonly down: number;
  readonly units: number;
  readonly takesRows: boolean;
  readonly grain: number;
  done = 0;
  msPerUnit = Infinity;
  private stride: number;

  constructor(
    { params, wholeBlocks, axes, unbounded }: Artifact,
    values: LaunchValues,
    private readonly run: RunBox,
  ) {
    const at = params.length + (wholeBlocks ? 3 : 0);
    this.across = values[at];
    this.down = values[at + 1];
    this.units = this.across * this.down * values[at + 2];
    this.takesRows = axes[1];
    this.grain = wholeBlocks ? 1 : MOST_LANES;
    this.stride = wholeBlocks || unbounded ? this.grain : FIRST_THREADS;
  }

  /** Works until about `deadline`, and returns whether the launch is complete. */
  runUntil(deadline: number): boolean {
    try {
      for (let now = performance.now(); this.done < this.units && now < deadline;) {
        const [from, start] = [this.done, now];
        this.done = Math.min(from + this.stride, this.units);
        runStretch(this.run, this, from, this.done);
        now = performance.now();
        this.msPerUnit = (now - start) / (this.done - from);
        this.stride = nextStride(
          this,
          this.stride,
          now - start,
          Math.min(STRETCH_MS, Math.abs(deadline - now) + 0.01),
        );
      }
      return this.done === this.units;
    } catch (error) {
      if (error instanceof Stopped) return true;
      throw error;
    }
  }

  get remainingMs(): number {
    return (this.units - this.done) * this.msPerUnit;
  }
}

// The rest of one launch, in the hands of the workers.
import { IN_NODE } from '../../platform';
import type { Job } from './job';
import { ABORTED, BROKEN, NONE_LEFT, STATE, type Order, type Reply } from './orders';
import { give, hasStarted, leave, type Client } from './pool';

/** A worker takes at most this share of its part at once. */
const LEAST_STRETCHES = 16;

export class Spread implements Client {
  readonly state: Int32Array;
  /** Why the launch failed, if its site is `BROKEN`. */
  problem: Reply;
  private readonly next = new BigInt64Array(new SharedArrayBuffer(8));
  /** Where the workers were stopped. */
  private recalledAt?: number;

  constructor(
    private readonly job: Job,
    order: Pick<Order, 'number' | 'code' | 'args'>,
    readonly workers: number[],
    private readonly ended: () => void,
  ) {
    const { grid, done } = job;
    const { next } = this;
    const count = workers.length;
    const state = (this.state = new Int32Array(new SharedArrayBuffer(4 * (STATE.busy + count))));
    next[0] = BigInt(done);
    const share = Math.ceil((grid.units - done) / (count * LEAST_STRETCHES * grid.grain));
    const most = Math.min(grid.grain * share, grid.most);
    give(this, { ...order, grid: { ...grid, most }, next, state });
  }

  private get busy(): number {
    for (let at = STATE.busy; at < this.state.length; at++)
      if (Atomics.load(this.state, at)) return at;
    return 0;
  }

  private recall(): void {
    this.recalledAt ??= Number(Atomics.exchange(this.next, 0, NONE_LEFT));
  }

  /** A worker says that it is busy before it takes anything, so the tests must come in this order. */
  private settle(): boolean {
    const { job, state } = this;
    if (Atomics.load(state, STATE.unable)) this.recall();
    if (Atomics.load(this.next, 0) < job.grid.units || this.busy) return false;
    const done = Math.min(this.recalledAt ?? Infinity, job.grid.units);
    if (done > job.done)
      job.msPerUnit = (state[STATE.microseconds] >>> 0) / 1000 / (done - job.done);
    job.done = done;
    leave(this);
    return true;
  }

  heard(problem?: Reply): void {
    this.problem ??= problem;
    if (this.settle()) this.ended();
  }

  /** It ends when each worker has left the launch, which is at the kernel's next pause. */
  stop(): void {
    Atomics.compareExchange(this.state, STATE.site, 0, ABORTED);
    this.recall();
    this.heard();
  }

  lost(number: number, cause?: string): void {
    const worker = this.workers.indexOf(number);
    if (worker < 0) return;
    this.recall();
    Atomics.store(this.state, STATE.busy + worker, 0);
    if (cause) Atomics.store(this.state, STATE.site, BROKEN);
    this.heard(cause && `A worker died. ${cause}`);
  }

  /** Workers that have not started may need the event loop for that, so the calling thread takes their work back. */
  block(): void {
    if (!this.workers.some(hasStarted)) this.recall();
    // A page's main thread may only spin.
    while (!this.settle())
      if (IN_NODE) Atomics.wait(this.state, this.busy || STATE.busy, this.busy ? 1 : 0, 1);
  }
}

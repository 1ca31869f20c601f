// One context's events, which are reused, and the clock that timed ones are read against.
import type { Signal } from '../staging';
import type { Teardown } from '../teardown';
import { check, enter, ERROR_NOT_READY, EVENT_DISABLE_TIMING, produce } from './bindings';

const RUNNING = 'running earlier work';
/** CUDA gives only the time between two events, as a float. To stay exact, the first is moved on. */
const MAX_ELAPSED_MS = 1000;

export class Event implements Signal {
  /** Its mark, and the clock while it is the origin. */
  users = 1;

  constructor(
    private readonly events: Events,
    readonly handle: number,
    readonly timed: boolean,
  ) {}

  reached(): boolean {
    const status = enter(this.events.context).cuEventQuery(this.handle);
    if (status !== ERROR_NOT_READY) check(status, RUNNING);
    return status === 0;
  }

  block(): void {
    check(enter(this.events.context).cuEventSynchronize(this.handle), RUNNING);
  }

  time(): number {
    return this.events.timeOf(this);
  }

  release(): void {
    if (--this.users === 0) this.events.spare[Number(this.timed)].push(this.handle);
  }
}

export class Events {
  /** Those that keep no time, then those that do. */
  readonly spare: number[][] = [[], []];
  private origin?: { event: Event; time: number };

  constructor(
    readonly context: number,
    private readonly teardown: Teardown,
  ) {}

  private create(timed: boolean): number {
    const api = enter(this.context);
    const handle = produce(api.cuEventCreate, RUNNING, timed ? 0 : EVENT_DISABLE_TIMING);
    this.teardown.add(api.cuEventDestroy_v2, handle);
    return handle;
  }

  record(stream: number, timed: boolean): Event {
    const api = enter(this.context);
    const handle = this.spare[Number(timed)].pop() ?? this.create(timed);
    check(api.cuEventRecord(handle, stream), RUNNING);
    return new Event(this, handle, timed);
  }

  timeOf(event: Event): number {
    const { origin } = this;
    const elapsed = new Float32Array(1);
    const api = enter(this.context);
    if (origin) check(api.cuEventElapsedTime(elapsed, origin.event.handle, event.handle), RUNNING);
    const time = (origin?.time ?? 0) + elapsed[0];
    if (!origin || elapsed[0] > MAX_ELAPSED_MS) {
      event.users++;
      origin?.event.release();
      this.origin = { event, time };
    }
    return time;
  }
}

// Streams and events. A call takes its turn on its stream as it does on its Vectors.
import type { Adapter, Mark } from './backend';
import { Context } from './context';
import { deviceOf, type Device } from './devices';
import { asSuperstepError, show, SuperstepError } from './errors';
import type { Executor } from './executor';
import { inTurn, mustWait, regionOfItsOwn } from './memory/turns';
import { eagerly, type Steps } from './steps';

/** A place in a stream. */
export interface StreamEvent {
  /** Resolves when the work before it is complete. */
  finish(): Promise<void>;
  /** The milliseconds from an event of the same device to this one, by the device's clock. */
  timeSince(earlier: StreamEvent): Promise<number>;
}

/** Runs its launches and copies in order. Those of different streams may overlap. */
export interface Stream {
  readonly device: Device;
  /** An event that follows all earlier work on this stream. */
  record(): StreamEvent;
  /** Holds later work back until the event, which may be of any device, is reached. */
  wait(event: StreamEvent): void;
  /** Resolves when all earlier work is complete. Rejects if work that was still pending fails. */
  finish(): Promise<void>;
}

const invalid = (message: string): SuperstepError =>
  new SuperstepError('invalid-argument', message);

const ignore = (): void => {};

interface Recorded {
  executor: Executor;
  /** Absent once the device has passed it. */
  mark?: Mark;
  time: Promise<number>;
}

function place(executor: Executor): Recorded {
  const recorded = { executor, mark: executor.queue.mark?.(true) } as Recorded;
  const reached = new Promise<void>((resolve, reject) =>
    executor.track({ settle: (failure) => (failure ? reject(failure) : resolve()) }),
  );
  recorded.time = reached
    .then(() => recorded.mark?.time?.() ?? performance.now())
    .finally(() => {
      recorded.mark?.release?.();
      recorded.mark = undefined;
    });
  recorded.time.catch(ignore);
  return recorded;
}

class Event implements StreamEvent {
  constructor(
    readonly adapter: Adapter,
    readonly recorded: Recorded | Promise<Recorded>,
    /** Copies back to typed arrays may end after the device's own work. */
    private readonly calls: Promise<unknown>,
  ) {}

  private async time(): Promise<number> {
    try {
      await this.calls;
      return await (
        await this.recorded
      ).time;
    } catch (error) {
      throw asSuperstepError(error);
    }
  }

  async finish(): Promise<void> {
    await this.time();
  }

  async timeSince(earlier: StreamEvent): Promise<number> {
    if (!(earlier instanceof Event) || earlier.adapter !== this.adapter)
      throw invalid(`timeSince() takes an event of "${this.adapter.device.id}".`);
    return (await this.time()) - (await earlier.time());
  }
}

export class Lane implements Stream {
  /** What a call takes its turn on. */
  readonly region = regionOfItsOwn();
  /** Absent until the device is open, and after it has been handed on. */
  executor?: Executor;
  private readonly pending = new Set<Promise<unknown>>();
  /** Settles after every call so far. */
  private calls: Promise<unknown> = Promise.resolve();

  constructor(readonly adapter: Adapter) {
    void this.step(ignore);
  }

  get device(): Device {
    return deviceOf(this.adapter);
  }

  get [Symbol.toStringTag](): string {
    return 'Stream';
  }

  /** Call it in a turn on this stream. */
  *open(): Steps<Executor> {
    if (this.executor?.context.lost) this.executor = undefined;
    return (this.executor ??= (yield Context.of(this.adapter).then((context) =>
      context.executorFor(this),
    )) as Executor);
  }

  leave(): boolean {
    if (mustWait(this.region) || this.executor?.quiet === false) return false;
    this.executor = undefined;
    return true;
  }

  /** Counts a call as this stream's. The result is for the caller: unless it is handled, a failure is reported. */
  add<Result>(call: Promise<Result>): Promise<Result> {
    const own = call.then();
    const end = (): unknown => this.pending.delete(own);
    this.pending.add(own);
    const [before, ended] = [this.calls, call.then(end, end)];
    this.calls = ended.then(() => before);
    return own;
  }

  /** Its failure is the device's, which later calls report. */
  private step<Result>(action: (executor: Executor) => Result): Result | Promise<Awaited<Result>> {
    function* steps(lane: Lane): Steps<Awaited<Result>> {
      return (yield action(yield* lane.open())) as Awaited<Result>;
    }
    let result: Result | Promise<Awaited<Result>>;
    try {
      result = inTurn([this.region], () => eagerly(steps(this)));
    } catch (error) {
      result = Promise.reject(error);
    }
    Promise.resolve(result).catch(ignore);
    return result;
  }

  record(): Event {
    return new Event(this.adapter, this.step(place), this.calls);
  }

  wait(event: StreamEvent): void {
    if (!(event instanceof Event))
      throw invalid(`wait() takes what record() gives, but got ${show(event)}.`);
    function* steps(own: Executor, given: Event['recorded']): Steps {
      const { executor, mark, time } = (yield given) as Recorded;
      if (executor.context !== own.context) yield time;
      else if (executor !== own && mark) {
        own.queue.waitFor!(mark);
        own.track();
      }
    }
    void this.step((own) => eagerly(steps(own, event.recorded)));
  }

  async finish(): Promise<void> {
    const outcomes = Promise.allSettled([...this.pending, this.record().finish()]);
    for (const outcome of await outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  }
}

export const createStream = (adapter: Adapter): Stream => new Lane(adapter);

export function laneOf(stream: unknown): Lane | undefined {
  if (stream === undefined || stream instanceof Lane) return stream;
  throw invalid(`A stream must come from device.stream(), but got ${show(stream)}.`);
}

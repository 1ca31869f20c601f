// A launch's `signal`.
import { abortFailure, type SuperstepError } from '../errors';
import { inTurn, mustWait, type Region } from '../memory/turns';

/** One listener serves all the launches of a signal, or Node would warn of a leak. */
const watching = new WeakMap<AbortSignal, Set<() => void>>();

function watchersOf(signal: AbortSignal): Set<() => void> {
  if (!watching.has(signal)) {
    const all = new Set<() => void>();
    watching.set(signal, all);
    signal.addEventListener('abort', () => all.forEach((watcher) => watcher()));
  }
  return watching.get(signal)!;
}

/** A launch waits through this, so that an abort can end the wait. With no signal, it just waits. */
export class AbortWatch {
  /** Present once the signal has aborted. */
  failure?: SuperstepError;
  /** What ends the work that is running. */
  readonly stops: (() => void)[] = [];
  private abort!: () => void;
  private readonly aborted?: Promise<never>;

  constructor(readonly signal?: AbortSignal) {
    if (!signal) return;
    this.aborted = new Promise<never>((_, reject) => {
      this.abort = (): void => {
        reject((this.failure = abortFailure(signal.reason)));
        for (const stop of this.stops) stop();
      };
    });
    this.aborted.catch(() => {});
    if (signal.aborted) this.abort();
    else watchersOf(signal).add(this.abort);
  }

  check(): void {
    if (this.failure) throw this.failure;
  }

  /** Waits for work, but no longer than until the abort. */
  during<Result>(work: Result | Promise<Result>): Result | Promise<Result> {
    return this.aborted ? Promise.race([this.aborted, work]) : work;
  }

  /**
   * Runs `action` in a turn. If the abort comes first, it calls `skip` in a turn on each storage by itself, so
   * that none has to wait for the others.
   */
  inTurn<Result>(
    regions: Region[],
    action: () => Result | Promise<Result>,
    skip?: (storage: object) => void,
  ): Result | Promise<Result> {
    if (!this.aborted || !regions.some(mustWait)) return inTurn(regions, action);
    const arrivals = [...new Set(regions.map(({ storage }) => storage))].map(
      (storage) =>
        new Promise((arrive) => {
          const own = regions.filter((region) => region.storage === storage);
          void inTurn(own, async () => {
            // The turn may come at once, before the promises below exist.
            await arrive(undefined);
            await admitted.then(
              () => result.catch(() => {}),
              () => skip?.(storage),
            );
          });
        }),
    );
    const admitted = Promise.race([this.aborted, Promise.all(arrivals)]);
    const result: Promise<Result> = admitted.then(action);
    return result;
  }

  /** A later abort comes too late. */
  end(): void {
    if (this.signal) watching.get(this.signal)?.delete(this.abort);
  }
}

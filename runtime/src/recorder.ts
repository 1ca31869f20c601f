// The door by which superstep/graph takes launches: a capture, or a tape.
import type { Extent } from './memory/elements';
import type { Storage, View } from './memory/storage';

export const RECORD: unique symbol = /* @__PURE__ */ Symbol.for('superstep.record');

export interface Recorder {
  [RECORD](kernel: unknown, shape: unknown, args: unknown[]): Promise<void>;
}

export interface Part extends Extent {
  storage: Storage;
}

/** A launch that writes, the parts that it reads, and those that it is sure to overwrite. */
export interface Writer {
  name: string;
  reads: Part[];
  filled: Part[];
}

export interface Observer {
  /** With no launch, it was the host. */
  wrote(storage: Storage, extent: Extent, by?: Writer): void;
  /** Has `issue` make the launches of a function of superstep/std, which reads none of `replaced`. */
  during<Result>(name: string, views: View[], replaced: View[], issue: () => Result): Result;
}

/** `capture` is present while its callback runs, and `refuse` throws. `observer` is present while a tape is open. */
export const recorders: {
  capture?: Recorder & { refuse(what: string): never };
  observer?: Observer;
} = {};

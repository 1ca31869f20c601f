// What the calling thread and the workers say to each other.
import type { Closure, LaunchValues } from '../../artifact';
import type { Grid } from './boxes';

export type Code =
  string | { module: WebAssembly.Module; entry: string; memory: WebAssembly.Memory };

/** What a closure takes, or else the addresses that WebAssembly does. Each worker has `room` bytes of `scratch`. */
export type Arguments =
  | { values: LaunchValues; arrays: Parameters<Closure>[1] }
  | { values: number; scratch: number; room: number };

export interface Order {
  /** The same code has the same number. */
  number: number;
  code: Code;
  args: Arguments;
  grid: Grid;
  /** The first unit that nobody has taken. */
  next: BigInt64Array;
  /** A fault's record, the microseconds worked, whether a worker could not take part, and then for each worker whether it is busy. */
  state: Int32Array;
  /** Its place among the launch's workers. */
  worker: number;
}

export const STATE = { site: 0, microseconds: 3, unable: 4, busy: 5 };
/** The site of a failure that is no kernel's fault. */
export const BROKEN = -1;
/** The site of a launch that is aborted. */
export const ABORTED = -2;
/** Beyond any launch's units. */
export const NONE_LEFT = 2n ** 60n;

/** A worker's first message is an array with these: whether it has started, and the orders that were sent to it. */
export const FLAGS = { started: 0, orders: 1 };

/** Absent when the worker says that it has started, or has ended its part well. */
export type Reply = string | undefined;

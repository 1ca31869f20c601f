// Where a launch was made. Its failure is found later, on a stack that says nothing of the program. To note a stack
// takes microseconds, so only a launch that can fault does, and its repeats share that one.
import type { Adapter } from '../backend';
import type { Call } from './call';
import { mayFault } from './command';
import type { Plan } from './plan';

export interface Origin {
  /** Set once its plan is known to have no way to fault. */
  isSafe: boolean;
  stack?: string;
}

export function reviewOrigin({ origin }: Call, plan: Plan, { target }: Adapter): void {
  if (origin) origin.isSafe = !mayFault(plan) && target !== 'check';
}

/** `entry` is the function that the program called. */
export function noteOrigin({ origin }: Call, entry: (...args: never[]) => unknown): void {
  if (origin && !origin.isSafe) Error.captureStackTrace?.(origin, entry);
}

/** Gives the error the launch's frames in place of its own. V8 starts a stack with the message, and other engines do not. */
export function placeAt({ origin }: Call, error: Error): void {
  const stack = origin?.stack;
  if (stack) error.stack = stack.replace(/^Error\b.*/, () => String(error));
}

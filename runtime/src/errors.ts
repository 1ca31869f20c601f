/** The stable codes of run-time errors. docs/errors.md is generated from their comments. */
export type ErrorCode =
  /** `launch` got a function that no adapter compiled */
  | 'not-a-kernel'
  /** a kernel was called directly */
  | 'kernel-called'
  /** a built-in was used outside a compiled kernel */
  | 'outside-kernel'
  /** the kernel or graph was compiled by a newer Superstep */
  | 'artifact-version'
  /** a prebuilt kernel or a graph's binary is not as it was written */
  | 'artifact-damaged'
  /** a helper, a constant or a table has changed since the kernel was compiled with it */
  | 'stale-kernel'
  /** an argument or a setting has the wrong type, range or count */
  | 'invalid-argument'
  /** the threads, grid or block are malformed, or the block is too large */
  | 'invalid-shape'
  /** a written array overlaps another argument, or holds one object twice */
  | 'aliased-arguments'
  /** a `Vector` was used after `dispose` */
  | 'disposed'
  /** a call needed what an aborted launch should have written, and the abort's reason is no object */
  | 'aborted'
  /** a kernel used an element that is not there; on `check`, also a write outside an array */
  | 'out-of-range'
  /** a single left the range of `f32`, and that would have changed a result */
  | 'f32-range'
  /** a recursive function went deeper than its stated depth */
  | 'recursion-limit'
  /** a kernel ran a `throw`, used a member that an object lacks, or needed a value from a `switch` that matched no case */
  | 'kernel-threw'
  /** two threads use one element, one writes it, and no barrier comes between, as the build or `check` found */
  | 'data-race'
  /** a counter, what is declared as `i32` or `u32`, or a bigint needed more bits than it has; or a bigint was divided by `0n` */
  | 'integer-wrap'
  /** `autotune` found that two variants give different results */
  | 'variants-disagree'
  /** a graph's spec, model or weights are malformed, or too large */
  | 'invalid-graph'
  /** a value that a `Tape` needs was overwritten */
  | 'tape-overwritten'
  /** a gradient would have to pass through a launch that is not on the `Tape` */
  | 'tape-incomplete'
  /** the named device is absent, or cannot be opened */
  | 'device-unavailable'
  /** the device lacks a feature, shared memory or array bindings, or its target was not built */
  | 'feature-unsupported'
  /** an array does not fit */
  | 'out-of-memory'
  /** the driver's compiler refused the kernel; the message holds its log */
  | 'compile-failed'
  /** the driver reported another failure, or the device was lost */
  | 'device-error';

/** Every error that the runtime throws or rejects with. */
export class SuperstepError extends Error {
  override readonly name = 'SuperstepError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export const messageOf = (error: unknown): string => (error as Error)?.message ?? String(error);

const reasons = new WeakSet<object>();

/** What an aborted launch leaves for the calls that depend on it: its own reason, where that can be known again. */
export function abortFailure(reason: unknown): SuperstepError {
  if (Object(reason) !== reason)
    return new SuperstepError('aborted', `A launch was aborted with ${show(reason)}.`, {
      cause: reason,
    });
  reasons.add(reason as object);
  return reason as SuperstepError;
}

/** Gives a code to whatever a driver or the host threw. */
export function asSuperstepError(error: unknown): SuperstepError {
  if (error instanceof SuperstepError || reasons.has(error as object))
    return error as SuperstepError;
  const { name, code: own } = (error ?? {}) as Partial<SuperstepError> | Record<string, never>;
  // A registered backend may have its own copy of the class.
  const code =
    name === 'SuperstepError' && own
      ? own
      : String(name) === 'RangeError'
        ? 'out-of-memory'
        : 'device-error';
  return new SuperstepError(code, messageOf(error), { cause: error });
}

/** A value as an error message shows it. */
export function show(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function') return value.name ? `the function ${value.name}` : 'a function';
  if (typeof value !== 'object' || !value) return String(value);
  if (Array.isArray(value))
    return value.length <= 4 ? `[${value.map(show).join(', ')}]` : 'a plain array';
  const name = Object.prototype.toString.call(value).slice('[object '.length, -1);
  return `${/^[AEIO]/.test(name) ? 'an' : 'a'} ${name}`;
}

export const SETUP_HINT =
  "Mark the function with /* @kernel */, and add Superstep's plugin to the build, such as 'superstep/vite' or 'superstep/babel', or run with `node --import superstep/register`.";

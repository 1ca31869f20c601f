/** The stable codes of run-time errors. */
export type ErrorCode =
  | 'aliased-arguments'
  | 'artifact-version'
  | 'compile-failed'
  | 'device-error'
  | 'device-unavailable'
  | 'disposed'
  | 'feature-unsupported'
  | 'invalid-argument'
  | 'invalid-shape'
  | 'kernel-called'
  | 'not-a-kernel'
  | 'out-of-memory'
  | 'out-of-range'
  | 'outside-kernel';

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

/** Gives a code to whatever a driver or the host threw. */
export function asSuperstepError(error: unknown): SuperstepError {
  if (error instanceof SuperstepError) return error;
  const code = (error as Error)?.name === 'RangeError' ? 'out-of-memory' : 'device-error';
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
  "Mark the function with /* @kernel */, and build with 'superstep/babel' or run with `node --import superstep/register`.";

// Work that stays synchronous for as long as nothing makes it wait. An async function would put each
// command off until its caller's loop had ended, and the device would idle until then.

/** It yields what an async function would await. */
export type Steps<Result = void> = Generator<unknown, Result, unknown>;

export const isPromise = (value: unknown): value is Promise<unknown> =>
  typeof (value as Promise<unknown>)?.then === 'function';

export function* valueOf<Value>(value: Value | Promise<Value>): Steps<Value> {
  return (yield value) as Value;
}

/** Gives a promise only if a step yields one. Until then it throws, rather than rejects. */
export function eagerly<Result>(
  steps: Steps<Result>,
  step = steps.next(),
): Result | Promise<Result> {
  while (!step.done && !isPromise(step.value)) step = steps.next(step.value);
  if (step.done) return step.value;
  return (step.value as Promise<unknown>).then(
    (value) => eagerly(steps, steps.next(value)),
    (error) => eagerly(steps, steps.throw(error)),
  );
}

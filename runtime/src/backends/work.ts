// Work that is written once, and either waits for its slow calls or blocks in them. A launch waits. An offloaded loop blocks.

interface SlowCall<Value> {
  now(): Value;
  later(): Promise<Value>;
}

export type Work<Result> = Generator<SlowCall<unknown>, Result, unknown>;

export function* slowly<Value>(now: () => Value, later: () => Promise<Value>): Work<Value> {
  return (yield { now, later }) as Value;
}

/** For work that nobody runs by blocking. */
export const waitingFor = <Value>(later: () => Promise<Value>): Work<Value> =>
  slowly(later as () => never, later);

export function blocking<Result>(work: Work<Result>): Result {
  let step = work.next();
  while (!step.done) {
    let value: unknown;
    try {
      value = step.value.now();
    } catch (error) {
      step = work.throw(error);
      continue;
    }
    step = work.next(value);
  }
  return step.value;
}

export async function awaiting<Result>(work: Work<Result>): Promise<Result> {
  let step = work.next();
  while (!step.done)
    step = await step.value.later().then(
      (value) => work.next(value),
      (error) => work.throw(error),
    );
  return step.value;
}

/** Makes work of a function that never waits. */
// eslint-disable-next-line require-yield
export function* atOnce<Result>(action: () => Result): Work<Result> {
  return action();
}

/** An adapter's two ways to open. */
export const opening = <Driver>(
  open: () => Work<Driver>,
): { open(): Promise<Driver>; openNow(): Driver } => ({
  open: () => awaiting(open()),
  openNow: () => blocking(open()),
});

import { show, SuperstepError } from '../errors';
import { listen } from './timing';
import { tableOf, traceOf } from './report';
import type { Listener, Span } from './spans';

/** What `profile` measured. */
export interface Profile {
  /** Each kernel's device time, and the throughput of the copies, as text. */
  table(): string;
  /** JSON that Perfetto opens. */
  trace(): string;
}

/** Records the launches that this thread makes until `work` has resolved, and the copies until those end. */
export async function profile(work: () => unknown): Promise<Profile> {
  if (typeof work !== 'function')
    throw new SuperstepError(
      'invalid-argument',
      `profile() takes a function, but got ${show(work)}.`,
    );
  const pending: Promise<Span | void>[] = [];
  const launches = new Map<object, Promise<unknown>>();
  const listener: Listener = { hear: (span) => pending.push(span), launches, open: true };
  const stop = listen(listener);
  try {
    await work();
    listener.open = false;
    await Promise.all(launches.values());
  } finally {
    stop();
  }
  const spans = (await Promise.all(pending)).filter(Boolean) as Span[];
  return { table: () => tableOf(spans), trace: () => traceOf([spans]) };
}

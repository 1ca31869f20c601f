import { show, SuperstepError } from '../errors';
import { tableOf, traceOf } from './report';
import { listeners, type Span } from './spans';

export interface Profile {
  /** Each kernel's device time, and the throughput of the copies, as text. */
  table(): string;
  /** JSON that Perfetto opens. */
  trace(): string;
}

/** Records the launches and copies that this thread makes until `work` has resolved. */
export async function profile(work: () => unknown): Promise<Profile> {
  if (typeof work !== 'function')
    throw new SuperstepError(
      'invalid-argument',
      `profile() takes a function, but got ${show(work)}.`,
    );
  const pending: Promise<Span | void>[] = [];
  const listen = (span: Promise<Span | void>): unknown => pending.push(span);
  listeners.add(listen);
  try {
    await work();
  } finally {
    listeners.delete(listen);
  }
  const spans = (await Promise.all(pending)).filter(Boolean) as Span[];
  return { table: () => tableOf(spans), trace: () => traceOf([spans]) };
}

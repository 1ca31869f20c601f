// Short texts that outlast the process. A browser build has its own version of this module.
import type { CacheEntry } from './disk';

/** The disk cache needs node:crypto, which is slow to load. */
const entryFor = async (key: unknown[]): Promise<CacheEntry> =>
  new (await import('./disk')).CacheEntry(key);

export async function readNote(key: unknown[]): Promise<string | undefined> {
  const data = (await entryFor(key)).read();
  return data && new TextDecoder().decode(data);
}

export async function writeNote(key: unknown[], text: string): Promise<void> {
  (await entryFor(key)).write(new TextEncoder().encode(text));
}

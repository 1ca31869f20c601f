// Short texts that outlast the process. A browser build has its own version of this module.
import type { CacheEntry } from './disk';

/** The disk cache needs node:crypto, which is slow to load. */
// eslint-disable-next-line @typescript-eslint/no-require-imports
const entryFor = (key: unknown[]): CacheEntry => new (require('./disk').CacheEntry)(key);

export function readNote(key: unknown[]): string | undefined {
  const data = entryFor(key).read();
  return data && new TextDecoder().decode(data);
}

export function writeNote(key: unknown[], text: string): void {
  entryFor(key).write(new TextEncoder().encode(text));
}

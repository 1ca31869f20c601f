// Compiled kernels on disk. Any process may add or remove an entry at any time, and the disk may
// refuse anything, so every failure here is only a miss.
import { createHash, randomUUID } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { debug, environment, settings } from '../config';
import { messageOf } from '../errors';
import type { Work } from '../backends/work';

/** An entry is this, a SHA-256 of its name and data, and the data. */
const HEAD = Buffer.from('superstep kernel cache 1\n');
const HASH_BYTES = 32;
/** The folder may hold other files too. A part is an entry that is being written. */
const OWN_FILE = /^[\da-f]{64}\.kernel(\.[\da-f-]+\.part)?$/;
/** A part that is this old was left by a process that died. */
const ABANDONED_MS = 600_000;
const USUAL_BYTES = 2 ** 28;

export const cacheBytes = (): number => settings().cacheBytes ?? USUAL_BYTES;

function attempt<Result>(doing: string, action: () => Result): Result | undefined {
  try {
    return action();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT')
      debug(`the disk cache could not ${doing}. ${messageOf(error)}`);
    return undefined;
  }
}

function platformFolder(): string {
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Caches');
  return process.platform === 'win32'
    ? (environment('LOCALAPPDATA') ?? join(homedir(), 'AppData', 'Local'))
    : (environment('XDG_CACHE_HOME') ?? join(homedir(), '.cache'));
}

/** Undefined if nothing is to be stored. */
export function cacheFolder(): string | undefined {
  const { cacheDir } = settings();
  if (cacheDir === false) return undefined;
  return attempt('find its folder', () => resolve(cacheDir ?? join(platformFolder(), 'superstep')));
}

export interface StoredFile {
  path: string;
  bytes: number;
  /** When it was last used. */
  time: number;
  isPart: boolean;
}

export function storedIn(folder: string): StoredFile[] {
  return readdirSync(folder)
    .filter((name) => OWN_FILE.test(name))
    .flatMap((name) => {
      const path = join(folder, name);
      const found = statSync(path, { throwIfNoEntry: false });
      const isPart = name.endsWith('.part');
      return found?.isFile() ? [{ path, bytes: found.size, time: found.mtimeMs, isPart }] : [];
    });
}

/** Node's own recursion never ends in a file system that answers ENOENT, as /proc does. */
function makeFolder(path: string): void {
  if (existsSync(path) || dirname(path) === path) return;
  makeFolder(dirname(path));
  try {
    mkdirSync(path, 0o700);
  } catch (error) {
    if (!existsSync(path)) throw error;
  }
}

function prune(folder: string): void {
  let total = 0;
  for (const { path, bytes, time, isPart } of storedIn(folder).sort((a, b) => b.time - a.time)) {
    if (isPart ? Date.now() - time > ABANDONED_MS : (total += bytes) > cacheBytes())
      rmSync(path, { force: true });
  }
}

export class CacheEntry {
  private readonly folder = cacheFolder();
  private readonly name: string;

  /** `key` holds all that the code depends on: the source, the options, the device and its driver. */
  constructor(key: unknown[]) {
    this.name = `${createHash('sha256').update(HEAD).update(JSON.stringify(key)).digest('hex')}.kernel`;
  }

  get isEnabled(): boolean {
    return !!this.folder;
  }

  private get path(): string {
    return join(this.folder!, this.name);
  }

  private headFor(data: Uint8Array): Buffer {
    return Buffer.concat([HEAD, createHash('sha256').update(this.name).update(data).digest()]);
  }

  exists(): boolean {
    return this.isEnabled && existsSync(this.path);
  }

  read(): Uint8Array | undefined {
    const file = this.isEnabled && attempt('read an entry', () => readFileSync(this.path));
    if (!file) return undefined;
    const data = new Uint8Array(file.subarray(HEAD.length + HASH_BYTES));
    if (!this.headFor(data).equals(file.subarray(0, HEAD.length + HASH_BYTES)))
      return void debug(`the cache entry ${this.path} is damaged, and will be replaced.`);
    attempt('note the use of an entry', () => utimesSync(this.path, new Date(), new Date()));
    return data;
  }

  write(data: Uint8Array): void {
    if (!this.folder) return;
    const part = `${this.path}.${randomUUID()}.part`;
    attempt('store an entry', () => {
      try {
        makeFolder(this.folder!);
        writeFileSync(part, Buffer.concat([this.headFor(data), data]));
        renameSync(part, this.path);
      } finally {
        if (existsSync(part)) rmSync(part);
      }
    });
    attempt('remove old entries', () => prune(this.folder!));
  }

  /** What `load` makes of the stored data. Undefined if there is none, or the driver refuses it. */
  *load<Loaded>(load: (data: Uint8Array) => Work<Loaded>): Work<Loaded | undefined> {
    const data = this.read();
    try {
      return data && (yield* load(data));
    } catch (error) {
      return void debug(`the driver refused the cache entry ${this.path}. ${messageOf(error)}`);
    }
  }
}

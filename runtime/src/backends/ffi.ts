// Calling drivers through koffi. Handles and device addresses travel as plain numbers, which is
// exact below 2^53 and much cheaper than a BigInt.
import type { default as Koffi, LibraryHandle } from 'koffi';
import { messageOf } from '../errors';
import { findPackage } from './packages';
import { oneAtATime } from '../waiting';
import { slowly, type Work } from './work';

export const koffi = findPackage('koffi').load() as typeof Koffi;

try {
  // Compilers that run on the thread pool overflow koffi's default stack.
  koffi.config({ async_stack_size: 8 << 20, sync_stack_size: 8 << 20 });
} catch {
  // Another user of koffi has loaded a library, which fixes the settings.
}

/** Whether a compiler can run on the thread pool. If not, it blocks the calling thread. */
const hasRoomyStacks = koffi.config().async_stack_size! >= 2 << 20;

export interface Native {
  (...args: unknown[]): number;
  async(...args: unknown[]): void;
}

/** A bare name on Windows could find a file of the working directory. */
export const inSystem32 = (file: string): string =>
  `${process.env.SystemRoot ?? 'C:\\Windows'}\\System32\\${file}`;

/** Loads the first library that exists. If none does, the error carries `advice`. */
export function loadLibrary(
  paths: string[],
  advice: string,
  onLoad?: (path: string) => void,
): LibraryHandle {
  let first: unknown;
  for (const path of paths) {
    try {
      const library = koffi.load(path);
      onLoad?.(path);
      return library;
    } catch (error) {
      first ??= error;
    }
  }
  throw new Error(`${advice} (${messageOf(first)})`, { cause: first });
}

const TYPES: Record<string, string> = {
  i: 'int',
  u: 'uint',
  q: 'uint64',
  z: 'size_t',
  h: 'uintptr_t',
  p: 'void *',
  s: 'str',
  v: 'void',
};

/**
 * Binds functions from signatures such as `hpz:i`, with a letter for each argument and one for the
 * result: int, uint, uint64 (q), size_t (z), handle, pointer to a typed array, string, void.
 */
export function bind<Name extends string>(
  library: LibraryHandle,
  signatures: Record<Name, string>,
): Record<Name, Native> {
  const functions = Object.entries<string>(signatures).map(([name, signature]) => {
    const [args, result = 'i'] = signature.split(':');
    return [
      name,
      library.func(
        name,
        TYPES[result],
        [...args].map((letter) => TYPES[letter]),
      ),
    ];
  });
  return Object.fromEntries(functions);
}

function onPool(fn: Native, args: unknown[]): Promise<number> {
  return new Promise((resolve, reject) => {
    fn.async(...args, (error: unknown, result: number) =>
      error ? reject(error) : resolve(result),
    );
  });
}

/** Calls a function on the thread pool, unless the work blocks. */
export const offThread = (fn: Native, ...args: unknown[]): Work<number> =>
  slowly(
    () => fn(...args),
    () => onPool(fn, args),
  );

// The pool is small, and the app's file system calls need it too.
const compileQueue = oneAtATime();

export const runCompiler = (fn: Native, ...args: unknown[]): Work<number> =>
  slowly(
    () => fn(...args),
    () => compileQueue(async () => (hasRoomyStacks ? onPool(fn, args) : fn(...args))),
  );

/** Sets a variable for the drivers to see. In a worker and under Jest, `process.env` is only a copy. */
export function setVariable(name: string, value: string): void {
  if (process.platform === 'win32')
    koffi.load('ucrtbase.dll').func('_putenv_s', 'int', ['str', 'str'])(name, value);
  else koffi.load(null).func('setenv', 'int', ['str', 'str', 'int'])(name, value, 1);
}

export const hex = (bytes: Uint8Array): string => Buffer.from(bytes).toString('hex');

/** Room for a handle or a size that a function writes. */
export const outWord = (): BigUint64Array => new BigUint64Array(1);

const cString = (text: string): Uint8Array => new TextEncoder().encode(`${text}\0`);
export const fromCString = (bytes: Uint8Array): string =>
  new TextDecoder()
    .decode(bytes)
    .replace(/\0[^]*/, '')
    .trim();

/** A `char **`. Keep the result alive for as long as C uses it: the strings lie behind the pointers. */
export function cStringArray(texts: string[]): BigUint64Array {
  const strings = texts.map(cString);
  let offset = 8 * texts.length;
  const memory = new ArrayBuffer(strings.reduce((size, { length }) => size + length, offset + 8));
  const pointers = new BigUint64Array(memory, 0, texts.length || 1);
  const address = koffi.address(memory);
  strings.forEach((bytes, i) => {
    new Uint8Array(memory).set(bytes, offset);
    pointers[i] = address + BigInt(offset);
    offset += bytes.length;
  });
  return pointers;
}

// Native libraries and their functions, through koffi.
import type { default as Koffi, LibraryHandle } from 'koffi';
import { messageOf } from '../errors';
import { findPackage } from './packages';

export const koffi = findPackage('koffi').load() as typeof Koffi;

try {
  // Compilers that run on the thread pool overflow koffi's default stack.
  koffi.config({ async_stack_size: 8 << 20, sync_stack_size: 8 << 20 });
} catch {
  // Another user of koffi has loaded a library, which fixes the settings.
}

export function once<Value>(make: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= make());
}

export interface Native {
  (...args: unknown[]): number;
  async(...args: unknown[]): void;
  address(): bigint;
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
    const types = [...args].map((letter) => TYPES[letter]);
    const address = once(() => koffi.address(library.symbol(name)));
    return [name, Object.assign(library.func(name, TYPES[result], types), { address })];
  });
  return Object.fromEntries(functions);
}

/** Binds functions of the system or of Node. */
export const system = <Name extends string>(
  signatures: Record<Name, string>,
  library: string | null = null,
): Record<Name, Native> => bind(koffi.load(library), signatures);

export const RTLD_NOW = 2;

/**
 * Keeps a library for the life of the process, and gives the system's handle. koffi would unload it
 * with a worker, and drivers leak memory or leave threads behind when they are unloaded.
 */
export const keepLoaded = (path: string): bigint =>
  BigInt(
    process.platform === 'win32'
      ? koffi.load('kernel32.dll').func('LoadLibraryW', 'uint64', ['str16'])(path)
      : system({ dlopen: 'si:q' }).dlopen(path, RTLD_NOW),
  );

/** The file of the program or library that holds this code, and the address where it starts. Not on Windows. */
export function imageOf(code: bigint): { path?: string; start: bigint } {
  const found = new BigUint64Array(4);
  system({ dladdr: 'qp' }).dladdr(code, found);
  return { path: found[0] ? koffi.decode.string(found[0]) : undefined, start: found[1] };
}

export function keepLibraryOf(code: bigint): void {
  const path = process.platform !== 'win32' && imageOf(code).path;
  if (path) keepLoaded(path);
}

/** Loads the first library that exists. If none does, the error carries `advice`. */
export function loadLibrary(
  paths: string[],
  advice: string,
  onLoad?: (path: string, handle: bigint) => void,
): LibraryHandle {
  let first: unknown;
  for (const path of paths) {
    try {
      // koffi aborts the process if a worker is terminated during its own load, so that must be quick.
      const handle = keepLoaded(path);
      const library = koffi.load(path);
      onLoad?.(path, handle);
      return library;
    } catch (error) {
      first ??= error;
    }
  }
  throw new Error(`${advice} (${messageOf(first)})`, { cause: first });
}

// Calling drivers through koffi. Handles and device addresses travel as plain numbers, which is
// exact below 2^53 and much cheaper than a BigInt.
import { abandonable } from './exit';
import { keepingSignals } from './signals';
import { koffi, type Native } from './system';
import { oneAtATime } from '../waiting';
import { slowly, type Work } from './work';

export { bind, koffi, loadLibrary, type Native } from './system';

/** Whether a compiler can run on the thread pool. If not, it blocks the calling thread. */
const hasRoomyStacks = koffi.config().async_stack_size! >= 2 << 20;

/** A bare name on Windows could find a file of the working directory. */
export const inSystem32 = (file: string): string =>
  `${process.env.SystemRoot ?? 'C:\\Windows'}\\System32\\${file}`;

function onPool(fn: Native, args: unknown[]): Promise<number> {
  return new Promise((resolve, reject) => {
    fn.async(...args, (error: unknown, result: number) =>
      error ? reject(error) : resolve(result),
    );
  });
}

/** Calls a function on the thread pool, unless the work blocks. */
export const offThread = (fn: Native, ...args: unknown[]): Work<number> =>
  keepingSignals(
    slowly(
      () => fn(...args),
      () => onPool(fn, args),
    ),
  );

// The pool is small, and the app's file system calls need it too.
const compileQueue = oneAtATime();

export const runCompiler = (fn: Native, ...args: unknown[]): Work<number> =>
  keepingSignals(
    slowly(
      () => fn(...args),
      () =>
        compileQueue(async () => (hasRoomyStacks ? abandonable(onPool(fn, args)) : fn(...args))),
    ),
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

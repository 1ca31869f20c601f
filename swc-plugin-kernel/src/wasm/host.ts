// What the plugin can ask of SWC and of WASI, through the one function of shim.wat.

/** In the order of shim.wat. */
const OPERATIONS = [
  ...['toUtf8', 'fromUtf8', 'copy', 'address'],
  ...['setResult', 'report', 'options', 'context', 'locate'],
  ...['freshMark', 'applyMark', 'freshPosition', 'markPure'],
  ...['takeLeading', 'takeTrailing', 'holdComments', 'addLeading', 'addTrailing'],
  ...['stat', 'readLink', 'open', 'read', 'list', 'close', 'write'],
] as const;

export type Operation = (typeof OPERATIONS)[number];
/** A buffer stands for the address of its bytes. */
type Word = number | string | ArrayBufferLike;
export type HostFunction = (...words: Word[]) => unknown;

const NUMBERS = new Map(OPERATIONS.map((name, i) => [name, i]));
let host: HostFunction;

export function connect(given: HostFunction): void {
  host = given;
}

export const call = <Result = number>(
  operation: Operation,
  a: Word = 0,
  b: Word = 0,
  c: Word = 0,
  d: Word = 0,
): Result => host(NUMBERS.get(operation)!, a, b, c, d) as Result;

export const toUtf8 = (text: string): Uint8Array =>
  new Uint8Array(call<ArrayBuffer>('toUtf8', text));

export const fromUtf8 = (bytes: Uint8Array, start = 0, length = bytes.length): string =>
  length > 0 ? call<string>('fromUtf8', bytes.buffer, bytes.byteOffset + start, length) : '';

/** Makes a call whose answer SWC puts in the plugin's memory. Undefined if it has none. */
export function ask(operation: Operation, about = 0): Uint8Array | undefined {
  const place = new Uint32Array(2);
  if (!call(operation, place.buffer, about)) return undefined;
  return new Uint8Array(call<ArrayBuffer>('copy', place[0], place[1]));
}

/** The bytes must start their buffer. */
export function tell(operation: Operation, bytes: Uint8Array): void {
  call(operation, bytes.buffer, bytes.length);
}

const STANDARD_ERROR = 2;

export function print(text: string): void {
  const bytes = toUtf8(`${text}\n`);
  const count = new Uint32Array(1);
  for (let done = 0; done < bytes.length; done += count[0]) {
    const place = Uint32Array.of(call('address', bytes.buffer) + done, bytes.length - done);
    if (call('write', STANDARD_ERROR, place.buffer, count.buffer) !== 0 || count[0] === 0) return;
  }
}

// The part of CBOR (RFC 8949) that SWC uses. A general library would turn the float 1.0 into an
// integer on the way back, which SWC refuses.
import { fromUtf8, toUtf8 } from './host';

/** A variant of an enum, with its number from 1. */
export class Tagged {
  constructor(
    public tag: number,
    public value: Item,
  ) {}
}

/** An item kept as its bytes, head and all. */
export class Opaque {
  constructor(readonly bytes: Uint8Array) {}
}

export type Item = number | string | boolean | null | Uint8Array | Tagged | Opaque | Item[];

const [UNSIGNED, BYTES, TEXT, ARRAY, MAP, TAG] = [0, 2, 3, 4, 5, 6];
const SIMPLE = [false, true, null];
const FALSE = 0xf4;
const DOUBLE = 0xfb;

export function double(value: number): Opaque {
  const bytes = new Uint8Array(9).fill(DOUBLE);
  new DataView(bytes.buffer).setFloat64(1, value);
  return new Opaque(bytes);
}

/** Each call of the result gives the next item. */
export function reader(bytes: Uint8Array, at = 0): () => Item {
  function next(): Item {
    const start = at;
    const head = bytes[at++];
    const major = head >> 5;
    let value = head & 31;
    if (value > 27 || start >= bytes.length)
      throw new Error(`the byte at ${start} starts no CBOR item`);
    if (value >= 24) {
      const end = at + (1 << (value - 24));
      for (value = 0; at < end; at++) value = value * 256 + bytes[at];
    }
    if (major === UNSIGNED && value < 2 ** 32) return value;
    if (major === TAG) return new Tagged(value, next());
    if (major === ARRAY) {
      const items: Item[] = [];
      while (items.length < value) items.push(next());
      return items;
    }
    if (major === TEXT) return fromUtf8(bytes, (at += value) - value, value);
    if (major === BYTES) return bytes.subarray(at, (at += value));
    if (head >= FALSE && head < FALSE + SIMPLE.length) return SIMPLE[head - FALSE];
    if (major === MAP) for (let i = 0; i < 2 * value; i++) next();
    return new Opaque(bytes.subarray(start, at));
  }
  return next;
}

export const decode = (bytes: Uint8Array): Item => reader(bytes)();

export function encode(root: Item): Uint8Array {
  let bytes = new Uint8Array(1 << 12);
  let at = 0;
  function reserve(count: number): void {
    if (at + count <= bytes.length) return;
    const larger = new Uint8Array(2 * (at + count));
    larger.set(bytes);
    bytes = larger;
  }
  function head(major: number, value: number): void {
    reserve(5);
    if (value < 24) return void (bytes[at++] = (major << 5) | value);
    const size = value < 256 ? 0 : value < 65536 ? 1 : 2;
    bytes[at++] = (major << 5) | (24 + size);
    for (let shift = (8 << size) - 8; shift >= 0; shift -= 8) bytes[at++] = value >>> shift;
  }
  function append(part: Uint8Array, major?: number): void {
    if (major !== undefined) head(major, part.length);
    reserve(part.length);
    bytes.set(part, at);
    at += part.length;
  }
  // A loop, because the tree may be deeper than the stack.
  for (const pending = [root]; pending.length > 0;) {
    const item = pending.pop()!;
    if (typeof item === 'number') head(UNSIGNED, item);
    else if (Array.isArray(item)) {
      head(ARRAY, item.length);
      for (let i = item.length - 1; i >= 0; i--) pending.push(item[i]);
    } else if (item instanceof Tagged) {
      head(TAG, item.tag);
      pending.push(item.value);
    } else if (typeof item === 'string') append(toUtf8(item), TEXT);
    else if (item instanceof Uint8Array) append(item, BYTES);
    else if (item instanceof Opaque) append(item.bytes);
    else head(FALSE >> 5, (FALSE & 31) + SIMPLE.indexOf(item));
  }
  return bytes.subarray(0, at);
}

// The least and the greatest element. Each block finds its chunk's, and the host compares those.
import { blockIdx, shared, threadIdx, type i32, type u32, type Vector } from 'superstep';
import { blockReduce } from './block';
import { Call, type CallOptions } from './call';
import { chunksOf, eachInChunk, THREADS } from './chunks';
import { NUMBERS, type Data, type ElementType, type Numbers } from './operands';
import { highKey, isNotANumber, lowKey, orderOf, type Order } from './order';

const LAST = 0xffffffff;

/** For each block: the element's bits, low then high, and its index.  */
const WORDS = 3;

/** `turn` is -1 to find the greatest, and 0 for the least. A NaN comes before both. */
function findFirst(
  length: i32,
  tiles: i32,
  order: Order,
  turn: i32,
  found: Uint32Array,
  highAt: (index: i32) => number,
  lowAt?: (index: i32) => number,
): void {
  let [high, low, index]: [u32, u32, u32] = [LAST, LAST, LAST];
  eachInChunk(length, tiles, (i) => {
    const [upper, lower] = [highAt(i), lowAt ? lowAt(i) : 0];
    const isNumber = !isNotANumber(upper, lower, order);
    const first: u32 = isNumber ? (highKey(upper, order) ^ turn) >>> 0 : 0;
    const second: u32 = lowAt && isNumber ? (lowKey(upper, lower, order) ^ turn) >>> 0 : 0;
    if (first < high || (first === high && second < low)) [high, low, index] = [first, second, i];
  });
  const scratch = shared(Uint32Array, THREADS);
  const least = (value: u32): u32 => blockReduce(scratch, value, Math.min);
  let leads = least(high) === high;
  if (lowAt) leads = least(leads ? low : LAST) === low && leads;
  const best = least(leads ? index : LAST) | 0;
  if (threadIdx.x > 0) return;
  found[WORDS * blockIdx.x] = lowAt ? lowAt(best) : highAt(best);
  found[WORDS * blockIdx.x + 1] = highAt(best);
  found[WORDS * blockIdx.x + 2] = best;
}

/* @kernel block=256 unchecked */
function findInWords(
  x: Uint8Array | Uint16Array | Uint32Array,
  order: Order,
  turn: i32,
  found: Uint32Array,
  tiles: i32,
): void {
  findFirst(x.length, tiles, order, turn, found, (i) => x[i]);
}

/* @kernel block=256 unchecked */
function findInPairs(
  x: Uint32Array,
  order: Order,
  turn: i32,
  found: Uint32Array,
  tiles: i32,
): void {
  findFirst(
    x.length >> 1,
    tiles,
    order,
    turn,
    found,
    (i) => x[2 * i + 1],
    (i) => x[2 * i],
  );
}

function halfValue(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023];
  const finite = exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24;
  return (bits >> 15 ? -1 : 1) * (exponent < 31 ? finite : fraction ? NaN : Infinity);
}

function valueAt(words: DataView, at: number, type: ElementType, bits: number): number {
  if (type === 'f64') return words.getFloat64(at, true);
  if (type === 'f32') return words.getFloat32(at, true);
  const word = words.getUint32(at, true);
  if (type === 'f16') return halfValue(word);
  return type[0] === 'i' ? (word << (32 - bits)) >> (32 - bits) : word;
}

async function extreme(
  name: string,
  given: Data<Numbers>,
  options?: CallOptions,
): Promise<{ value: number; index: number }> {
  const call = new Call(name, options);
  const x = call.array('x', given, 'reads', NUMBERS);
  call.checkParts(x, x.parts);
  const pick = name.endsWith('max') ? Math.max : Math.min;
  const bits = (8 * x.size) / x.parts;
  let best = { value: pick(), index: -1 };
  const compare = (found: Uint32Array): typeof best => {
    const words = new DataView(found.buffer, found.byteOffset, found.byteLength);
    for (let at = 0; at < words.byteLength; at += 4 * WORDS) {
      const value = pick(best.value, valueAt(words, at, x.type, bits));
      if (at === 0 || !Object.is(value, best.value))
        best = { value, index: words.getInt32(at + 8, true) };
    }
    return best;
  };
  return call.run((batch) => {
    if (x.length === 0) return best;
    const { grid, tiles } = chunksOf(x.length);
    const [order, turn] = [orderOf(x.type, bits), pick === Math.max ? -1 : 0];
    const kernel = x.parts > 1 ? findInPairs : findInWords;
    const fill = (found: Vector): void =>
      batch.launch(kernel, { grid }, x.as(), order, turn, found, tiles);
    return batch.results('u32', WORDS * grid, fill, compare);
  });
}

/** What `Math.min` gives for the elements. */
export const min = async (x: Data<Numbers>, options?: CallOptions): Promise<number> =>
  (await extreme('min', x, options)).value;

/** What `Math.max` gives for the elements. */
export const max = async (x: Data<Numbers>, options?: CallOptions): Promise<number> =>
  (await extreme('max', x, options)).value;

/** The first index of the element that `min` gives, or -1 if there is none. */
export const argmin = async (x: Data<Numbers>, options?: CallOptions): Promise<number> =>
  (await extreme('argmin', x, options)).index;

/** The first index of the element that `max` gives, or -1 if there is none. */
export const argmax = async (x: Data<Numbers>, options?: CallOptions): Promise<number> =>
  (await extreme('argmax', x, options)).index;

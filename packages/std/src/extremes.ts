// The least and the greatest element. Each block finds its chunk's, and the host compares those.
import { blockIdx, globalIdx, shared, threadIdx, type i32, type u32, type Vector } from 'superstep';
import { blockReduce } from './block';
import { Call, type CallOptions } from './call';
import { chunksOf, eachInChunk, THREADS } from './chunks';
import { eachInStretch, isCpu, LANES, STRETCH } from './cpu';
import { NUMBERS, type Data, type ElementType, type Numbers } from './operands';
import { highKey, isNotANumber, lowKey, orderOf, type Order } from './order';

const LAST = 0xffffffff;

/** For each block: the element's bits, low then high, and its index.  */
const WORDS = 3;

type At = (index: i32) => number;

/** `turn` is -1 to find the greatest, and 0 for the least. A NaN comes before both. */
function findOwn(
  each: (visit: (index: i32) => void) => void,
  order: Order,
  turn: i32,
  highAt: At,
  lowAt?: At,
): { high: u32; low: u32; index: u32 } {
  let [high, low, index]: [u32, u32, u32] = [LAST, LAST, LAST];
  each((i) => {
    const [upper, lower] = [highAt(i), lowAt ? lowAt(i) : 0];
    const isNumber = !isNotANumber(upper, lower, order);
    const first: u32 = isNumber ? (highKey(upper, order) ^ turn) >>> 0 : 0;
    const second: u32 = lowAt && isNumber ? (lowKey(upper, lower, order) ^ turn) >>> 0 : 0;
    if (first < high || (first === high && second < low)) [high, low, index] = [first, second, i];
  });
  return { high, low, index };
}

function report(found: Uint32Array, slot: i32, index: i32, highAt: At, lowAt?: At): void {
  found[WORDS * slot] = lowAt ? lowAt(index) : highAt(index);
  found[WORDS * slot + 1] = highAt(index);
  found[WORDS * slot + 2] = index;
}

/** On a CPU each lane reports its own. One that found nothing below the last key gives the stretch's first element. */
function findInLanes(
  length: i32,
  order: Order,
  turn: i32,
  found: Uint32Array,
  highAt: At,
  lowAt?: At,
): void {
  const { index } = findOwn((visit) => eachInStretch(length, visit), order, turn, highAt, lowAt);
  report(
    found,
    globalIdx.x,
    index === LAST ? (blockIdx.x * STRETCH) | 0 : index | 0,
    highAt,
    lowAt,
  );
}

/* @kernel block=8 targets=wasm+js unchecked wraps */
function findWordsInLanes(
  x: Uint8Array | Uint16Array | Uint32Array,
  order: Order,
  turn: i32,
  found: Uint32Array,
): void {
  findInLanes(x.length, order, turn, found, (i) => x[i]);
}

/* @kernel block=8 targets=wasm+js unchecked wraps */
function findPairsInLanes(x: Uint32Array, order: Order, turn: i32, found: Uint32Array): void {
  findInLanes(
    x.length >> 1,
    order,
    turn,
    found,
    (i) => x[2 * i + 1],
    (i) => x[2 * i],
  );
}

function findFirst(
  length: i32,
  tiles: i32,
  order: Order,
  turn: i32,
  found: Uint32Array,
  highAt: At,
  lowAt?: At,
): void {
  const { high, low, index } = findOwn(
    (visit) => eachInChunk(length, tiles, visit),
    order,
    turn,
    highAt,
    lowAt,
  );
  const scratch = shared(Uint32Array, THREADS);
  const least = (value: u32): u32 => blockReduce(scratch, value, Math.min);
  let leads = least(high) === high;
  if (lowAt) leads = least(leads ? low : LAST) === low && leads;
  const best = least(leads ? index : LAST) | 0;
  if (threadIdx.x === 0) report(found, blockIdx.x, best, highAt, lowAt);
}

/* @kernel block=256 unchecked targets=-wasm-js wraps */
function findInWords(
  x: Uint8Array | Uint16Array | Uint32Array,
  order: Order,
  turn: i32,
  found: Uint32Array,
  tiles: i32,
): void {
  findFirst(x.length, tiles, order, turn, found, (i) => x[i]);
}

/* @kernel block=256 unchecked targets=-wasm-js wraps */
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
      const [value, index] = [valueAt(words, at, x.type, bits), words.getInt32(at + 8, true)];
      const leads = Object.is(value, best.value)
        ? index < best.index
        : Object.is(pick(best.value, value), value);
      if (at === 0 || leads) best = { value, index };
    }
    return best;
  };
  return call.run((batch) => {
    if (x.length === 0) return best;
    const { grid, tiles } = chunksOf(x.length);
    const [order, turn] = [orderOf(x.type, bits), pick === Math.max ? -1 : 0];
    if (isCpu(batch.device)) {
      const stretches = Math.ceil(x.length / STRETCH);
      const find = (found: Vector): void =>
        batch.launch(
          x.parts > 1 ? findPairsInLanes : findWordsInLanes,
          { grid: stretches },
          x.as(),
          order,
          turn,
          found,
        );
      return batch.results('u32', WORDS * LANES * stretches, find, compare);
    }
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

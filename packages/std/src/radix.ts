// A pass of the radix sort in three launches, in which no block waits for another: each block counts the
// digits in its chunk, the counts are scanned, and each block moves its chunk.
import { atomic, blockIdx, gridDim, shared, superstep, threadIdx, type i32 } from 'superstep';
import { blockScan } from './block';
import { eachInChunk, THREADS, TILE } from './chunks';
import { highKey, isNotANumber, lowKey } from './order';
import {
  DIGITS,
  moveTile,
  rankOfWord,
  roomFor,
  wordsOf,
  type Arrays,
  type Keys,
  type Parts,
  type Step,
} from './radix-tile';

/* @device */
export function digitAt(keys: Parts, index: i32, { order, shift, inLow, keyParts }: Step): i32 {
  const high = keys[index * keyParts + keyParts - 1];
  const low = keyParts > 1 ? keys[index * keyParts] : 0;
  const key = inLow ? lowKey(high, low, order) : highKey(high, order);
  return isNotANumber(high, low, order) ? DIGITS - 1 : (key >>> shift) & (DIGITS - 1);
}

/** `counts` has a row for each digit, with a count for each block and then their total. */
const rowOf = (digit: i32, blocks: i32): i32 => digit * (blocks + 1);

function countDigits(counts: Int32Array, step: Step, digitOf: (index: i32) => i32): void {
  const own = shared(Int32Array, DIGITS);
  superstep(() => eachInChunk(step.length, step.tiles, (i) => atomic.add(own, digitOf(i), 1)));
  counts[rowOf(threadIdx.x, gridDim.x) + blockIdx.x] = own[threadIdx.x];
}

/* @kernel block=256 unchecked targets=-wasm-js wraps */
export function countWords(keys: Uint32Array, counts: Int32Array, step: Step): void {
  countDigits(counts, step, (i) => (rankOfWord(keys[i], step.order) >>> step.shift) & (DIGITS - 1));
}

/* @kernel block=256 unchecked targets=-wasm-js wraps */
export function countParts(keys: Parts, counts: Int32Array, step: Step): void {
  countDigits(counts, step, (i) => digitAt(keys, i, step));
}

/** A block for each digit turns its row into exclusive totals. */
/* @kernel block=256 unchecked targets=-wasm-js wraps */
export function scanCounts(counts: Int32Array, blocks: i32): void {
  const share = Math.ceil(blocks / THREADS);
  const row = rowOf(blockIdx.x, blocks);
  const first: i32 = row + threadIdx.x * share;
  const end = Math.min(first + share, row + blocks);
  let own = 0;
  for (let i = first; i < end; i++) own += counts[i];
  const { exclusive, total } = blockScan(shared(Int32Array, THREADS), own);
  for (let i = first, before = exclusive; i < end; i++) {
    const count = counts[i];
    counts[i] = before;
    before += count;
  }
  if (threadIdx.x === 0) counts[row + blocks] = total;
}

function moveChunk(counts: Int32Array, { tiles, length }: Step, items: number, keys: Keys): void {
  const room = roomFor(items);
  const row = rowOf(threadIdx.x, gridDim.x);
  let next = blockScan(room.tile, counts[row + gridDim.x]).exclusive + counts[row + blockIdx.x];
  const first: i32 = blockIdx.x * tiles * TILE;
  const chunk = Math.min((tiles * TILE) | 0, length - first);
  for (let done = 0; done < chunk; done += THREADS * items) {
    moveTile(room, first + done, length, items, keys, {
      announce() {},
      claim: (count) => (next += count) - count,
    });
  }
}

/* @kernel block=256 unchecked targets=-wasm-js wraps */
export function moveAnyKeys<Key extends Parts, Value extends Parts>(
  arrays: Arrays<Key, Value>,
  counts: Int32Array,
  step: Step,
): void {
  moveChunk(counts, step, 8, {
    load: (index) => digitAt(arrays.keys, index, step),
    last: DIGITS - 1,
    digitOf: (digit) => digit,
    store() {},
    moveRest(move) {
      move(arrays.keys, arrays.sortedKeys, step.keyParts);
      move(arrays.values, arrays.sortedValues, step.valueParts);
    },
  });
}

/* @kernel block=256 unchecked targets=-wasm-js wraps */
export function moveShortTiles(
  arrays: Arrays<Uint32Array, Uint32Array>,
  counts: Int32Array,
  step: Step,
): void {
  moveChunk(counts, step, 8, wordsOf(arrays, step, true));
}

/* @kernel block=256 unchecked targets=-wasm-js wraps */
export function moveLongTiles(
  arrays: Arrays<Uint32Array, Uint32Array>,
  counts: Int32Array,
  step: Step,
): void {
  moveChunk(counts, step, 16, wordsOf(arrays, step, true));
}

// One pass of a stable radix sort, by a digit of 8 bits. Each block counts the digits in its chunk, the
// counts are scanned, and each block then moves its chunk. No block waits for another.
import {
  atomic,
  barrier,
  blockIdx,
  gridDim,
  popcount,
  shared,
  superstep,
  threadIdx,
  warp,
  type i32,
} from 'superstep';
import { blockScan } from './block';
import { eachInChunk, THREADS, TILE } from './chunks';
import { highKey, isNotANumber, lowKey, type Order } from './order';

/** There is a thread for each. */
export const DIGITS = 256;
/** A tile is ranked by groups of 32 threads. */
const GROUPS = THREADS / 32;

type Parts = Uint8Array | Uint32Array;

export interface Step {
  length: i32;
  tiles: i32;
  order: Order;
  /** The digit's place in its part, and whether that is the lower of two. */
  shift: i32;
  inLow: boolean;
  /** The parts of a key, and of a value. */
  keyParts: i32;
  valueParts: i32;
}

/** A NaN sorts last. */
function digitOfWord(key: number, { order, shift }: Step): i32 {
  return isNotANumber(key, 0, order) ? DIGITS - 1 : (highKey(key, order) >>> shift) & (DIGITS - 1);
}

function digitAt(keys: Parts, index: i32, { order, shift, inLow, keyParts }: Step): i32 {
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

/* @kernel block=256 unchecked */
export function countWords(keys: Uint32Array, counts: Int32Array, step: Step): void {
  countDigits(counts, step, (i) => digitOfWord(keys[i], step));
}

/* @kernel block=256 unchecked */
export function countParts(keys: Parts, counts: Int32Array, step: Step): void {
  countDigits(counts, step, (i) => digitAt(keys, i, step));
}

/** A block for each digit turns its row into exclusive totals. */
/* @kernel block=256 unchecked */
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

/** Gives each item the number of earlier ones with its digit in its group, and each counter their total. */
function rankByBallots(ranks: Int32Array, counters: Int32Array, digitOf: (item: i32) => i32): void {
  const row = (threadIdx.x >> 5) * DIGITS;
  /* @unroll */
  for (let item = 0; item < ranks.length; item++) {
    const digit = digitOf(item);
    let peers = -1;
    /* @unroll */
    for (let bit = 0; bit < 8; bit++) {
      const isSet = (digit & (1 << bit)) !== 0;
      peers &= warp.ballot(isSet) ^ (isSet ? 0 : -1);
    }
    const earlier = popcount(peers & ((1 << warp.lane) - 1));
    const last = 31 - Math.clz32(peers);
    let before = 0;
    if (warp.lane === last) before = atomic.add(counters, row + digit, earlier + 1);
    ranks[item] = warp.shuffle(before, last) + earlier;
  }
}

/** The same, where a group is not a warp. Its threads find their peers in `masks`. */
function rankByMasks(
  ranks: Int32Array,
  counters: Int32Array,
  masks: Int32Array,
  digitOf: (item: i32) => i32,
): void {
  const lane = threadIdx.x & 31;
  superstep(() => {
    for (let group = 0; group < GROUPS; group++) masks[group * DIGITS + threadIdx.x] = 0;
  });
  for (let item = 0; item < ranks.length; item++) {
    const slot = (threadIdx.x >> 5) * DIGITS + digitOf(item);
    superstep(() => atomic.or(masks, slot, 1 << lane));
    const peers = masks[slot];
    ranks[item] = counters[slot] + popcount(peers & ((1 << lane) - 1));
    barrier();
    superstep(() => {
      if (peers >>> lane !== 1) return;
      masks[slot] = 0;
      counters[slot] = ranks[item] + 1;
    });
  }
}

/** What differs between keys of one word and other keys. A thread holds a word for each of its items. */
interface Keys {
  /** The word for an index, which may be past the end. It must then have the last digit. */
  load(index: i32): i32;
  digitOf(word: i32): i32;
  /** Is given each word with its new index. */
  store(word: i32, target: i32): void;
  /** Moves whatever goes with the words. */
  moveRest(move: (from: Parts, to: Parts, parts: i32) => void): void;
}

/** A tile is sorted in shared memory first, so that the elements with one digit are written together. */
function moveChunk(counts: Int32Array, step: Step, items: number, keys: Keys): void {
  const t = threadIdx.x;
  const room = shared(Int32Array, THREADS * items);
  const counters = shared(Int32Array, GROUPS * DIGITS);
  const row = rowOf(t, gridDim.x);
  let next = blockScan(room, counts[row + gridDim.x]).exclusive + counts[row + blockIdx.x];

  const first: i32 = blockIdx.x * step.tiles * TILE;
  const chunk = Math.min((step.tiles * TILE) | 0, step.length - first);
  for (let done = 0; done < chunk; done += THREADS * items) {
    const own: i32 = first + done + (t & ~31) * items + (t & 31);
    const [words, places] = [new Int32Array(items), new Int32Array(items)];
    const each = (visit: (item: i32, sorted: i32) => void): void => {
      /* @unroll */
      for (let item = 0; item < items; item++) visit(item, (item * THREADS + t) | 0);
    };
    each((item) => (words[item] = keys.load((own + 32 * item) | 0)));
    superstep(() => {
      /* @unroll */
      for (let group = 0; group < GROUPS; group++) counters[group * DIGITS + t] = 0;
    });
    const digitOf = (item: i32): i32 => keys.digitOf(words[item]);
    if (warp.size === 32) superstep(() => rankByBallots(places, counters, digitOf));
    else rankByMasks(places, counters, room, digitOf);

    const before = new Int32Array(GROUPS);
    let count = 0;
    /* @unroll */
    for (let group = 0; group < GROUPS; group++) {
      before[group] = count;
      count += counters[group * DIGITS + t];
    }
    const start = blockScan(room, count).exclusive;
    superstep(() => {
      /* @unroll */
      for (let group = 0; group < GROUPS; group++)
        counters[group * DIGITS + t] = start + before[group];
    });
    superstep(() =>
      each((item) => {
        places[item] += counters[(t >> 5) * DIGITS + digitOf(item)];
        room[places[item]] = words[item];
      }),
    );
    // The counters are done with, and now tell how far each digit's elements move.
    superstep(() => (counters[t] = next - start));
    next += count;

    const targets = new Int32Array(items);
    superstep(() =>
      each((item, sorted) => {
        targets[item] = counters[keys.digitOf(room[sorted])] + sorted;
        if (sorted < chunk - done) keys.store(room[sorted], targets[item]);
      }),
    );
    keys.moveRest((from, to, parts) => {
      for (let part = 0; part < parts; part++) {
        superstep(() => {
          each((item) => {
            const index: i32 = own + 32 * item;
            words[item] = index < step.length ? from[index * parts + part] : 0;
          });
          each((item) => (room[places[item]] = words[item]));
        });
        superstep(() =>
          each((item, sorted) => {
            if (sorted < chunk - done) to[targets[item] * parts + part] = room[sorted];
          }),
        );
      }
    });
  }
}

interface Arrays<Key, Value> {
  keys: Key;
  sortedKeys: Key;
  values: Value;
  sortedValues: Value;
}

function moveWords(
  arrays: Arrays<Uint32Array, Uint32Array>,
  counts: Int32Array,
  step: Step,
  items: number,
  withValues: boolean,
): void {
  const { keys, sortedKeys, values, sortedValues } = arrays;
  // This key has every digit at its highest.
  const last = ~step.order.sign;
  moveChunk(counts, step, items, {
    load: (index) => (index < step.length ? keys[index] | 0 : last),
    digitOf: (word) => digitOfWord(word, step),
    store: (word, target) => (sortedKeys[target] = word),
    moveRest(move) {
      if (withValues) move(values, sortedValues, step.valueParts);
    },
  });
}

/* @kernel block=256 unchecked */
export function moveAnyKeys<Key extends Parts, Value extends Parts>(
  arrays: Arrays<Key, Value>,
  counts: Int32Array,
  step: Step,
): void {
  moveChunk(counts, step, 8, {
    load: (index) => (index < step.length ? digitAt(arrays.keys, index, step) : DIGITS - 1),
    digitOf: (digit) => digit,
    store() {},
    moveRest(move) {
      move(arrays.keys, arrays.sortedKeys, step.keyParts);
      move(arrays.values, arrays.sortedValues, step.valueParts);
    },
  });
}

/* @kernel block=256 unchecked */
export function moveShortTiles(
  arrays: Arrays<Uint32Array, Uint32Array>,
  counts: Int32Array,
  step: Step,
): void {
  moveWords(arrays, counts, step, 8, true);
}

/* @kernel block=256 occupancy=2 unchecked */
export function moveLongTiles(
  arrays: Arrays<Uint32Array, Uint32Array>,
  counts: Int32Array,
  step: Step,
): void {
  moveWords(arrays, counts, step, 16, true);
}

/* @kernel block=256 occupancy=4 targets=cuda unchecked */
export function moveKeysAlone(
  arrays: Arrays<Uint32Array, Uint32Array>,
  counts: Int32Array,
  step: Step,
): void {
  moveWords(arrays, counts, step, 16, false);
}

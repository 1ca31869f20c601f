// Sorts one tile by a digit of 8 bits, and writes it out. Equal digits keep their order.
import { atomic, barrier, popcount, shared, superstep, threadIdx, warp, type i32 } from 'superstep';
import { blockScan } from './block';
import { THREADS } from './chunks';
import { highKey, isNotANumber, type Order } from './order';

/** There is a thread for each. */
export const DIGITS = 256;
/** A tile is ranked by groups of 32 threads. */
const GROUPS = THREADS / 32;

export type Parts = Uint8Array | Uint32Array;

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

export interface Arrays<Key, Value> {
  keys: Key;
  sortedKeys: Key;
  values: Value;
  sortedValues: Value;
}

/** A word that sorts as the key does, with a NaN last. */
/* @device */
export const rankOfWord = (key: number, order: Order): i32 =>
  isNotANumber(key, 0, order) ? -1 : highKey(key, order) | 0;

/** Takes the next place from the counter of its group and digit. The group's threads do so in their order. */
function takeInWarp(counters: Int32Array, slot: i32): i32 {
  const peers = warp.match(slot, 8);
  const earlier = popcount(peers & ((1 << warp.lane) - 1));
  const last = 31 - Math.clz32(peers);
  let first = 0;
  if (warp.lane === last) first = atomic.add(counters, slot, earlier + 1);
  return warp.shuffle(first, last) + earlier;
}

/** The same, where a group is not a warp. Its threads find their peers in `masks`, which are zeros. */
function takeByMask(counters: Int32Array, masks: Int32Array, slot: i32): i32 {
  const lane = threadIdx.x & 31;
  superstep(() => atomic.or(masks, slot, 1 << lane));
  const peers = masks[slot];
  const place = counters[slot] + popcount(peers & ((1 << lane) - 1));
  barrier();
  superstep(() => {
    if (peers >>> lane !== 1) return;
    masks[slot] = 0;
    counters[slot] = place + 1;
  });
  return place;
}

/** What differs between keys of one word and other keys. A thread holds a word for each of its items. */
export interface Keys {
  load(index: i32): i32;
  /** A word with the last digit, which fills up the last tile. */
  last: i32;
  digitOf(word: i32): i32;
  /** Is given each word with its new index. */
  store(word: i32, target: i32): void;
  /** Moves whatever goes with the words. */
  moveRest(move: (from: Parts, to: Parts, parts: i32) => void): void;
}

/** Keys of one word. With `values`, those go too. */
/* @device */
export function wordsOf(
  arrays: Arrays<Uint32Array, Uint32Array>,
  step: Step,
  values: boolean,
): Keys {
  return {
    load: (index) => arrays.keys[index] | 0,
    last: ~step.order.sign,
    digitOf: (word) => (rankOfWord(word, step.order) >>> step.shift) & (DIGITS - 1),
    store: (word, target) => (arrays.sortedKeys[target] = word),
    moveRest(move) {
      if (values) move(arrays.values, arrays.sortedValues, step.valueParts);
    },
  };
}

export interface Room {
  tile: Int32Array;
  counters: Int32Array;
}

/* @device */
export const roomFor = (items: number): Room => ({
  tile: shared(Int32Array, THREADS * items),
  counters: shared(Int32Array, GROUPS * DIGITS),
});

/** Both are given how many of the tile's elements have this thread's digit. */
export interface Placing {
  announce(count: i32): void;
  /** Gives the new index of the first of them. */
  claim(count: i32): i32;
}

/** The tile is sorted in shared memory first, so that the elements with one digit are written together. */
/* @device */
export function moveTile(
  { tile, counters }: Room,
  first: i32,
  length: i32,
  items: number,
  keys: Keys,
  placing: Placing,
): void {
  const t = threadIdx.x;
  const own: i32 = (t & ~31) * items + (t & 31);
  const size = length - first;
  const [words, places] = [new Int32Array(items), new Int32Array(items)];
  const each = (visit: (item: i32, sorted: i32) => void): void => {
    /* @unroll */
    for (let item = 0; item < items; item++) visit(item, (item * THREADS + t) | 0);
  };
  const load = (wordAt: (index: i32) => number): void =>
    each((item) => {
      words[item] = keys.last;
      if (32 * item < size - own) words[item] = wordAt((first + own + 32 * item) | 0);
    });
  const eachCounter = (visit: (slot: i32, group: i32) => void): void => {
    /* @unroll */
    for (let group = 0; group < GROUPS; group++) visit((group * DIGITS + t) | 0, group);
  };

  load(keys.load);
  superstep(() => eachCounter((slot) => (counters[slot] = 0)));
  const slotOf = (item: i32): i32 => (t >> 5) * DIGITS + keys.digitOf(words[item]);
  superstep(() => each((item) => atomic.add(counters, slotOf(item), 1)));

  const before = new Int32Array(GROUPS);
  let count = 0;
  eachCounter((slot, group) => {
    before[group] = count;
    count += counters[slot];
  });
  placing.announce(count);
  const start = blockScan(tile, count).exclusive;
  superstep(() =>
    eachCounter((slot, group) => {
      counters[slot] = start + before[group];
      if (warp.size !== 32) tile[slot] = 0;
    }),
  );
  if (warp.size === 32) {
    each((item) => (tile[(places[item] = takeInWarp(counters, slotOf(item)))] = words[item]));
  } else {
    for (let item = 0; item < items; item++)
      places[item] = takeByMask(counters, tile, slotOf(item));
    each((item) => (tile[places[item]] = words[item]));
  }
  barrier();
  // The counters are done with, and now tell how far each digit's elements move.
  superstep(() => (counters[t] = placing.claim(count) - start));

  const targets = new Int32Array(items);
  superstep(() =>
    each((item, sorted) => {
      targets[item] = counters[keys.digitOf(tile[sorted])] + sorted;
      if (item * THREADS < size - t) keys.store(tile[sorted], targets[item]);
    }),
  );
  keys.moveRest((from, to, parts) => {
    for (let part = 0; part < parts; part++) {
      load((index) => from[index * parts + part]);
      superstep(() => each((item) => (tile[places[item]] = words[item])));
      superstep(() =>
        each((item, sorted) => {
          if (item * THREADS < size - t) to[targets[item] * parts + part] = tile[sorted];
        }),
      );
    }
  });
}

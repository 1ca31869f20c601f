// A pass of the radix sort in one launch, for devices on which a block that has started always goes on. It
// follows "Onesweep" by Adinets and Merrill: a tile learns where its elements go from the tiles before it.
import { atomic, shared, superstep, threadIdx, type i32 } from 'superstep';
import { blockScan } from './block';
import { eachInChunk, THREADS } from './chunks';
import type { Order } from './order';
import {
  DIGITS,
  moveTile,
  rankOfWord,
  roomFor,
  wordsOf,
  type Arrays,
  type Step,
} from './radix-tile';

/** The digits of a word. */
export const PLACES = 4;
/** How many earlier tiles a thread asks at once. */
const LOOK = 4;

/** Counts each digit at each place. A pass does not change those counts. */
/* @kernel block=256 targets=cuda+check unchecked wraps */
export function countAll(keys: Uint32Array, totals: Int32Array, order: Order, tiles: i32): void {
  const own = shared(Int32Array, PLACES * DIGITS);
  superstep(() =>
    eachInChunk(keys.length, tiles, (i) => {
      const rank = rankOfWord(keys[i], order);
      /* @unroll */
      for (let place = 0; place < PLACES; place++)
        atomic.add(own, place * DIGITS + ((rank >> (8 * place)) & (DIGITS - 1)), 1);
    }),
  );
  for (let i = threadIdx.x; i < PLACES * DIGITS; i += THREADS)
    if (own[i] > 0) atomic.add(totals, i, own[i]);
}

/**
 * `news` has a word for each tile and digit, and then the count of started tiles. A word is 0 at first, then
 * `~count`, and at last 1 more than the index after the tile's elements.
 */
function moveOnce(
  arrays: Words,
  totals: Int32Array,
  news: Int32Array,
  step: Step,
  items: number,
  values: boolean,
): void {
  const t = threadIdx.x;
  const room = roomFor(items);
  const ticket = shared(Int32Array, 1);
  // Blocks start in any order. This way, the tiles before this one have all been started.
  superstep(() => {
    if (t === 0) ticket[0] = atomic.add(news, news.length - 1, 1);
  });
  const tile = ticket[0];
  const own: i32 = tile * DIGITS + t;
  let start = 0;
  if (tile === 0) start = blockScan(room.tile, totals[(step.shift >> 3) * DIGITS + t]).exclusive;

  moveTile(room, (tile * THREADS * items) | 0, step.length, items, wordsOf(arrays, step, values), {
    announce: (count) => atomic.store(news, own, tile === 0 ? start + count + 1 : ~count),
    claim(count) {
      for (let earlier = own - DIGITS; earlier >= 0;) {
        const words = new Int32Array(LOOK);
        /* @unroll */
        for (let i = 0; i < LOOK; i++)
          words[i] = atomic.load(news, Math.max(earlier - i * DIGITS, t));
        /* @unroll */
        for (let i = 0; i < LOOK; i++) {
          if (words[i] === 0 || earlier < 0) break;
          start += words[i] < 0 ? ~words[i] : words[i] - 1;
          earlier = words[i] < 0 ? earlier - DIGITS : -1;
        }
      }
      atomic.store(news, own, start + count + 1);
      return start;
    },
  });
}

type Words = Arrays<Uint32Array, Uint32Array>;

/** The elements that a thread holds. */
const ITEMS = 32;

/* @kernel block=256 occupancy=2 targets=cuda+check unchecked wraps */
function movePairsOnce(arrays: Words, totals: Int32Array, news: Int32Array, step: Step): void {
  moveOnce(arrays, totals, news, step, ITEMS, true);
}

/* @kernel block=256 occupancy=3 targets=cuda unchecked wraps */
function moveKeysOnce(arrays: Words, totals: Int32Array, news: Int32Array, step: Step): void {
  moveOnce(arrays, totals, news, step, ITEMS, false);
}

export const PAIRS_ONCE = { move: movePairsOnce, tile: THREADS * ITEMS };
export const KEYS_ONCE = { move: moveKeysOnce, tile: THREADS * ITEMS };

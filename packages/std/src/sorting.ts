// The launches of a radix sort, and the choice of their kernels.
import type { Device, Vector } from 'superstep';
import { reinterpret, sizeOf } from 'superstep/internal';
import type { Batch, KernelFunction } from './batch';
import { clear } from './call';
import { chunksOf, TILE } from './chunks';
import { isCpu } from './cpu';
import type { ElementType } from './operands';
import { orderOf } from './order';
import {
  countParts,
  countWords,
  moveAnyKeys,
  moveLongTiles,
  moveShortTiles,
  scanCounts,
} from './radix';
import { countInOrder, moveInOrder, placeDigits } from './radix-cpu';
import { countAll, KEYS_ONCE, PAIRS_ONCE, PLACES } from './radix-once';
import { DIGITS } from './radix-tile';
import { fillWithNoise, isGpu, tuned } from './tuning';

/** An array as bytes or words. */
export interface Column {
  vector: Vector;
  type: 'u8' | 'u32';
  parts: number;
}

/** With a `tile`, a pass is one launch. */
export interface Variant {
  move: KernelFunction;
  tile?: number;
}

/** A block takes at least this many tiles of a long array, which keeps the counts small beside it. */
const LEAST_TILES = 8;
/** From this length, the choice of kernel is worth measuring. */
const TUNED_LENGTH = 2 ** 20;
const TRIAL_LENGTH = 2 ** 24;

export function issueSort(
  batch: Batch,
  { move, tile }: Variant,
  type: ElementType,
  keys: Column,
  given?: Column,
): void {
  const values = given ?? { vector: batch.scratch('u32', 0), type: 'u32', parts: 0 };
  const length = keys.vector.length / keys.parts;
  const bits = 8 * sizeOf(keys.type);
  const order = orderOf(type, bits);
  const onCpu = move === moveInOrder;
  const blocks = onCpu
    ? Math.min(Math.ceil(length / (LEAST_TILES * TILE)), 64)
    : Math.min(Math.max(Math.ceil(length / (LEAST_TILES * TILE)), 256), 2048);
  const { grid, tiles } = chunksOf(length, Infinity, blocks);
  const counts = batch.scratch('i32', DIGITS * (tile ? PLACES : grid + 1));
  if (tile) batch.launch(countAll, { grid }, keys.vector, counts, order, tiles);
  const news = batch.blank('i32', tile ? Math.ceil(length / tile) * DIGITS + 1 : 0);
  let from = [keys.vector, values.vector];
  let to = [keys, values].map((column) => batch.blank(column.type, column.vector.length));
  // An even number of passes ends in the caller's arrays.
  for (let place = 0; place < Math.max(bits * keys.parts, 16); place += 8) {
    const inLow = place < bits * (keys.parts - 1);
    const shift = keys.parts > 1 ? place % bits : place;
    const step = {
      length,
      tiles,
      order,
      shift,
      inLow,
      keyParts: keys.parts,
      valueParts: values.parts,
    };
    const arrays = { keys: from[0], values: from[1], sortedKeys: to[0], sortedValues: to[1] };
    if (onCpu) {
      batch.launch(countInOrder, { grid }, from[0], counts, step);
      batch.launch(placeDigits, { grid: 1 }, counts, grid);
      batch.launch(move, { grid }, arrays, counts, step);
    } else if (tile) {
      batch.launch(clear, { threads: news.length }, reinterpret(news, 'u32'));
      batch.launch(move, { grid: Math.ceil(length / tile) }, arrays, counts, news, step);
    } else {
      batch.launch(move === moveAnyKeys ? countParts : countWords, { grid }, from[0], counts, step);
      batch.launch(scanCounts, { grid: DIGITS }, counts, grid);
      batch.launch(move, { grid }, arrays, counts, step);
    }
    [from, to] = [to, from];
  }
}

const ANY_KEYS: Variant = { move: moveAnyKeys };
const IN_ORDER: Variant = { move: moveInOrder };

/** For keys and values that are made of words. */
export const variantsOn = (device: Device, withValues: boolean): Record<string, Variant> =>
  isCpu(device)
    ? { inOrder: IN_ORDER }
    : {
        shortTiles: { move: moveShortTiles },
        longTiles: { move: moveLongTiles },
        ...(device.features.includes('progress') && { pairsOnce: PAIRS_ONCE }),
        ...(device.backend === 'cuda' && !withValues && { keysOnce: KEYS_ONCE }),
      };

export function chooseSort(
  device: Device,
  length: number,
  withValues: boolean,
  inWords: boolean,
): Variant | Promise<Variant> {
  if (isCpu(device)) return IN_ORDER;
  if (!inWords) return ANY_KEYS;
  const variants = variantsOn(device, withValues);
  if (!isGpu(device) || length < TUNED_LENGTH) return variants.shortTiles;
  return tuned(`sort ${withValues ? 'pairs' : 'keys'}`, device, variants, (hold) => {
    const size = device.kind === 'discrete' ? TRIAL_LENGTH : TUNED_LENGTH;
    const columns = (withValues ? [0, 1] : [0]).map((): Column => ({
      vector: hold('u32', size),
      type: 'u32',
      parts: 1,
    }));
    return {
      result: columns.at(-1)!.vector,
      reset: (batch) => columns.forEach(({ vector }, seed) => fillWithNoise(batch, vector, seed)),
      run: (batch, variant) => issueSort(batch, variant, 'u32', columns[0], columns[1]),
    };
  });
}

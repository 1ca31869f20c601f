import { forStd, type Vector } from 'superstep';
import type { Batch, Kernel } from './batch';
import { Call, type Options } from './call';
import { chunksOf, TILE } from './chunks';
import type { Data, ElementType, Operand } from './operands';
import { orderOf } from './order';
import {
  countParts,
  countWords,
  DIGITS,
  moveAnyKeys,
  moveKeysAlone,
  moveLongTiles,
  moveShortTiles,
  scanCounts,
} from './radix';
import { fillWithNoise, isGpu, tuned } from './tuning';

export interface SortOptions extends Options {
  /** They are moved with their keys. */
  values?: Data | undefined;
}

/** A block takes at least this many tiles of a long array, which keeps the counts small beside it. */
const LEAST_TILES = 8;
/** From this length, the choice of kernel is worth measuring. */
const TUNED_LENGTH = 2 ** 22;

/** An array as bytes or words. */
interface Column {
  vector: Vector;
  type: 'u8' | 'u32';
  parts: number;
}

const partsOf = ({ size }: Operand): number => (size < 4 ? size : size / 4);

function columnOf(operand: Operand): Column {
  const type = operand.size < 4 ? 'u8' : 'u32';
  return { vector: operand.as(type), type, parts: partsOf(operand) };
}

function issueSort(
  batch: Batch,
  move: Kernel,
  type: ElementType,
  keys: Column,
  given?: Column,
): void {
  const values = given ?? { vector: batch.scratch('u32', 0), type: 'u32', parts: 0 };
  const length = keys.vector.length / keys.parts;
  const blocks = Math.min(Math.max(Math.ceil(length / (LEAST_TILES * TILE)), 256), 2048);
  const { grid, tiles } = chunksOf(length, Infinity, blocks);
  const counts = batch.scratch('i32', DIGITS * (grid + 1));
  let from = [keys.vector, values.vector];
  let to = [keys, values].map((column) => batch.scratch(column.type, column.vector.length));
  const bits = 8 * forStd.sizeOf(keys.type);
  const order = orderOf(type, bits);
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
    batch.launch(move === moveAnyKeys ? countParts : countWords, { grid }, from[0], counts, step);
    batch.launch(scanCounts, { grid: DIGITS }, counts, grid);
    batch.launch(move, { grid }, arrays, counts, step);
    [from, to] = [to, from];
  }
}

function chooseMove(device: Batch['device'], withValues: boolean): Kernel | Promise<Kernel> {
  const variants = { moveShortTiles, moveLongTiles, ...(!withValues && { moveKeysAlone }) };
  return tuned<Kernel>(`sort ${withValues ? 'pairs' : 'keys'}`, device, variants, (hold) => {
    const [keys, values] = [0, 1].map((): Column => ({
      vector: hold('u32', 4 * TUNED_LENGTH),
      type: 'u32',
      parts: 1,
    }));
    return {
      result: withValues ? values.vector : keys.vector,
      reset: (batch) =>
        [keys, values].forEach(({ vector }, seed) => fillWithNoise(batch, vector, seed)),
      run: (batch, move) => issueSort(batch, move, 'u32', keys, withValues ? values : undefined),
    };
  });
}

/** Sorts in place as `TypedArray.prototype.sort` does. Equal keys keep their order. */
export async function sort(keys: Data, options?: SortOptions): Promise<void> {
  const call = new Call('sort', options, ['values']);
  const sorted = call.array('keys', keys, 'changes');
  const given = call.options.values;
  const values = given === undefined ? undefined : call.array('values', given, 'changes');
  if (values) call.checkLength(values, sorted.length, 'as keys has');
  for (const one of values ? [sorted, values] : [sorted]) call.checkParts(one, partsOf(one));
  const inWords = sorted.size === 4 && (!values || values.size >= 4);
  return call.run(
    (batch, move: Kernel) => {
      if (sorted.length > 1)
        issueSort(batch, move, sorted.type, columnOf(sorted), values && columnOf(values));
    },
    {
      choose(device) {
        if (!inWords) return moveAnyKeys;
        return isGpu(device) && sorted.length >= TUNED_LENGTH
          ? chooseMove(device, !!values)
          : moveShortTiles;
      },
    },
  );
}

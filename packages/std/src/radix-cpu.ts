// A pass of the radix sort on a CPU. A block is one loop over its chunk, and `counts` has a row for each block.
import { blockIdx, type i32 } from 'superstep';
import { eachInOrder } from './cpu';
import { digitAt } from './radix';
import { DIGITS, rankOfWord, type Arrays, type Parts, type Step } from './radix-tile';

/** Keys of one part, which are the usual ones, get a loop of their own. */
function eachDigit(
  keys: Parts,
  step: Step,
  visit: (index: i32, slot: i32, parts: i32) => void,
): void {
  const { length, tiles, order, shift, keyParts } = step;
  const row: i32 = blockIdx.x * DIGITS;
  if (keyParts > 1)
    eachInOrder(length, tiles, (i) => visit(i, row + digitAt(keys, i, step), keyParts));
  else
    eachInOrder(length, tiles, (i) =>
      visit(i, row + ((rankOfWord(keys[i], order) >>> shift) & (DIGITS - 1)), 1),
    );
}

/* @kernel block=1 targets=wasm+js unchecked wraps */
export function countInOrder(keys: Parts, counts: Int32Array, step: Step): void {
  for (let digit = 0; digit < DIGITS; digit++) counts[blockIdx.x * DIGITS + digit] = 0;
  eachDigit(keys, step, (_, slot) => counts[slot]++);
}

/** Turns each count into the place of the first such key. */
/* @kernel block=1 targets=wasm+js unchecked wraps */
export function placeDigits(counts: Int32Array, blocks: i32): void {
  let next = 0;
  for (let digit = 0; digit < DIGITS; digit++) {
    for (let slot = digit; slot < blocks * DIGITS; slot += DIGITS)
      [counts[slot], next] = [next, next + counts[slot]];
  }
}

/* @kernel block=1 targets=wasm+js unchecked wraps */
export function moveInOrder<Key extends Parts, Value extends Parts>(
  arrays: Arrays<Key, Value>,
  places: Int32Array,
  step: Step,
): void {
  eachDigit(arrays.keys, step, (index, slot, keyParts) => {
    const place = places[slot]++;
    const move = (from: Parts, to: Parts, parts: i32): void => {
      for (let part = 0; part < parts; part++)
        to[(place * parts + part) | 0] = from[(index * parts + part) | 0];
    };
    move(arrays.keys, arrays.sortedKeys, keyParts);
    move(arrays.values, arrays.sortedValues, step.valueParts);
  });
}

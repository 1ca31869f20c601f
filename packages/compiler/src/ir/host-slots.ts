// Slots are arrays that the host makes for one run of loops, and whose filled elements it hands on at the end.
import { read } from './build';
import { hostArray, standIn } from './host';
import type { ArrayVariable, Span, Variable } from './nodes';

/** What the host does with them: it fills a list, or assigns a member. */
type Purpose = 'list' | 'member';

const allSlots = new WeakMap<ArrayVariable, Purpose>();

export function newSlots(name: string, purpose: Purpose): [Variable, ArrayVariable] {
  const variable = standIn(name, 'f64');
  const slots = hostArray(read(variable));
  allSlots.set(slots, purpose);
  return [variable, slots];
}

/** The places of the stores that give the index of a new element, and of those that stand for a `push`. */
export const [elementIndexes, pushes] = [new WeakSet<Span>(), new WeakSet<Span>()];

export const isLastValue = (array: ArrayVariable): boolean => allSlots.get(array) === 'member';

export const isSlots = (array: ArrayVariable): boolean => allSlots.has(array);

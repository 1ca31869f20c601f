// How a JavaScript closure pauses. Its last argument holds the site, then its private arrays, then the variables that it saves.
import { FUEL } from '../../analysis/pauses';
import { assign, declare, int, load, op, plain, read, store, variable } from '../../ir/build';
import type { ArrayVariable, Stmt, Type } from '../../ir/nodes';
import { arraysDeclaredIn } from '../../ir/walk';
import { getOrInsert } from '../../maps';
import type { Sequential } from '../../schedule/sequential';
import { resumableBody } from '../legalise/resumable';

/** That argument, as an array of each type. */
const KEPT = new Map<Type, ArrayVariable>();

function keptAs(element: Type): ArrayVariable {
  return getOrInsert(KEPT, element, () => ({
    kind: 'array',
    name: 'kept',
    space: 'private',
    element,
  }));
}

export const isKept = (array: ArrayVariable): boolean => KEPT.get(array.element) === array;

/** -1, or 0 for a caller that cannot resume. As a mask, it leaves the loop one path round. */
export const BURNS = variable('burns', 'i32');

export function resumableClosure(routine: Sequential): Sequential {
  const arrays = arraysDeclaredIn(routine.body);
  const [site, fuel] = [variable('resume_at', 'i32'), variable('fuel', 'i32')];
  const report = (at: number): Stmt => store(keptAs('i32'), int(0), int(at));
  const body = resumableBody(routine, {
    site,
    fuel,
    report,
    burn: (tank, cost) => [
      assign(tank, plain('sub', read(tank), op('bitAnd', [int(cost), read(BURNS)]))),
      op('lt', [read(tank), int(0)]),
    ],
    place: ({ type }, position) => [keptAs(type), int(1 + arrays.length + position)],
    start: () => [declare(fuel, int(FUEL)), declare(site, load(keptAs('i32'), int(0))), report(0)],
  });
  return body
    ? { ...routine, params: [...routine.params, BURNS, ...arrays, ...KEPT.values()], body }
    : routine;
}

// Threads that all update one element become a loop of one thread, which can then be spread like any sum.
//
//   threads x, y:                               threads y:  var part = -0f
//     atomic.add(sums[y], a[y * w + x])    =>               for (x = 0; x < w; x += 1) { part = add(part, a[y * w + x]) }
//                                                           atomic.add(sums[y], part)
import { Algebra } from '../../analysis/algebra';
import { assign, countedLoop, declare, int, op, read, variable } from '../../ir/build';
import type { Stmt } from '../../ir/nodes';
import { rewriteStatements } from '../../ir/walk';
import { accessesIn, hasLoops } from '../threads/accesses';
import { countOfAll, declaring, positionsAt, sizeOfAll } from '../threads/space';
import { hiddenIdentityOf, termOf, updatesIn, withTerm } from '../threads/updates';
import { asBlock, double, type Subject } from './form';

/** Undefined unless every update is always made, at an index that some dimensions decide and others do not. */
export function serialised(subject: Subject): Subject | undefined {
  const { kernel, algebra, body, dimensions } = subject;
  const updates = updatesIn(kernel, subject);
  const accesses = accessesIn(body).filter(({ node }) => node.kind === 'atomic');
  const indexes = updates.map(({ atomics }) => algebra.expand(atomics[0].index));
  const isPlain = updates.every(({ atomics }, i) =>
    atomics.every(
      ({ index }) =>
        indexes[i] &&
        algebra.isSame(index, indexes[i]) &&
        algebra.isStable(index) &&
        !algebra.readsMemory(index),
    ),
  );
  const count = updates.reduce((total, { atomics }) => total + atomics.length, 0);
  if (
    !isPlain ||
    count < accesses.length ||
    !accesses.every(({ always }) => always) ||
    hasLoops(body)
  )
    return undefined;
  const kept = dimensions.filter(({ index }) =>
    indexes.some((one) => algebra.dependsOn(one!, index)),
  );
  const looped = dimensions.filter((one) => !kept.includes(one));
  if (kept.length === 0 || looped.length === 0) return undefined;

  const parts = updates.map(({ array }) => variable(`${array.name}_part`, array.element));
  const round = rewriteStatements(body, (stmt) => {
    if (stmt.kind !== 'atomic') return stmt;
    const i = updates.findIndex(({ array }) => array === stmt.array);
    return assign(parts[i], op(updates[i].combiner, [read(parts[i]), termOf(stmt)]));
  });
  const counter = variable('position', 'i32');
  const [loop] = countedLoop(
    counter,
    [int(0), countOfAll(looped), int(1)],
    asBlock(kernel, [...declaring(positionsAt(looped, read(counter))), ...round]),
  );
  const own: Stmt[] = [
    ...updates.map(({ combiner }, i) =>
      declare(parts[i], hiddenIdentityOf(combiner, parts[i].type)),
    ),
    { ...loop, at: updates[0].atomics[0].at },
    ...updates.map(({ atomics: [model] }, i) => withTerm(model, indexes[i]!, read(parts[i]))),
  ];
  const size = sizeOfAll(looped);
  const needs = [...subject.needs, op('gt', [size, double(0)]), op('lt', [size, double(2 ** 31)])];
  return { kernel, body: own, dimensions: kept, needs, algebra: new Algebra(own, kernel.params) };
}

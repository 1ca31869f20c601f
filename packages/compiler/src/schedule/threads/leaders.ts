// A search that keeps only the position of its best element gets a variable for the element too. Its rounds then
// depend on each other as those of any maximum do.
//
//   for (j = 1; j < n; j += 1) {               var x_best = 1 < n ? x[best] : 0
//     if gt(x[j], x[best]) {            =>     for (j = 1; j < n; j += 1) {
//       best = j                                 if gt(x[j], x_best) { x_best = x[j]; best = j }
//     }                                        }
//   }
import type { Algebra } from '../../analysis/algebra';
import { assign, constant, declare, op, read, select, variable } from '../../ir/build';
import type { Expr, For, Stmt } from '../../ir/nodes';
import { isComparison } from '../../ir/ops';
import { settersOf, statementsIn } from '../../ir/uses';
import { declaredIn, hasLoad } from '../../ir/walk';

/** It needs arguments that share no memory. */
export function withLeaderHeld(loop: For, algebra: Algebra): Stmt[] {
  // So the first round is sure to make the load that moves out.
  const position = loop.body.findIndex(({ kind }) => kind !== 'declare');
  const branch = loop.body[position];
  if (branch?.kind !== 'if' || branch.test.kind !== 'op' || !isComparison(branch.test.op))
    return [loop];
  const [choice, ...more] = branch.then;
  if (choice?.kind !== 'assign' || more.length > 0 || hasLoad(loop.from) || hasLoad(loop.to))
    return [loop];
  const { variable: best } = choice;
  const inner = declaredIn([loop]);
  const isLeader = (expr: Expr): boolean =>
    expr.kind === 'load' &&
    algebra.dependsOn(expr, best) &&
    [...algebra.sourcesOf(expr)].every(
      (slot) => slot === best || !(inner.has(slot) || algebra.changing.has(slot)),
    );
  const { args } = branch.test;
  const leader = args.find(isLeader);
  const rival = args.find((arg) => arg !== leader)!;
  if (
    !leader ||
    inner.has(best) ||
    settersOf(statementsIn(loop.body), best).length > 1 ||
    ![choice.value, rival].every((one) => algebra.isStable(one))
  )
    return [loop];
  const [first, next] = [undefined, new Map([[best, choice.value]])].map((given) =>
    algebra.expand(leader, given),
  );
  const element = algebra.resolve(rival);
  const isSame =
    next?.kind === 'load' &&
    element.kind === 'load' &&
    next.array === element.array &&
    algebra.isSame(next.index, element.index);
  if (!first || !isSame) return [loop];
  const held = variable(`${next.array.name}_best`, leader.type);
  const runs = op(loop.test, [loop.from, loop.to]);
  const own: Stmt = {
    ...branch,
    test: { ...branch.test, args: args.map((arg) => (arg === leader ? read(held) : arg)) },
    then: [assign(held, rival), choice],
  };
  return [
    declare(held, select(runs, first, constant(0, held.type))),
    { ...loop, body: loop.body.with(position, own) },
  ];
}

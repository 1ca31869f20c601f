// A loop that steps its counter in its test gets the step at the end of the round, where other passes look for it.
//
//   loop {                                    loop {
//     let before = i                            if not(gt(i, 0)) { leave }
//     i = sub(before, 1)              =>        let i#2 = sub(i, 1)
//     if not(gt(before, 0)) { leave }           s = add(s, x[i#2])
//     s = add(s, x[i])                          i = sub(i, 1)
//   }                                         }
//
// That is `while (i-- > 0)`. In `while (--i >= 0)` the first step moves ahead of the loop.
import { conditionIn, stepOf } from '../analysis/counting';
import { declare, isRead } from '../ir/build';
import type { Assign, Loop, Routine, Stmt, Variable } from '../ir/nodes';
import { renamed } from '../ir/uses';
import { assignedIn, declaredIn, mapBodies, mentionedIn } from '../ir/walk';

const isConstantStep = (stmt: Stmt | undefined): stmt is Assign =>
  stmt?.kind === 'assign' && stepOf(stmt)?.step.kind === 'const';

/** Whether nothing looks at a variable after the loop. */
type IsLocal = (counter: Variable) => boolean;

function steppedFirst(loop: Loop, isLocal: IsLocal): Stmt[] | undefined {
  const [update, test, ...round] = loop.body;
  if (!isConstantStep(update) || !conditionIn(test, loop)) return undefined;
  const { variable: old, value, at } = update;
  if (!mentionedIn([test]).has(old) || !isLocal(old)) return undefined;
  const counter = { ...old };
  const body = renamed([test, ...round, update], old, counter);
  return [
    declare(counter, value, at),
    { ...loop, counter: loop.counter === old ? counter : loop.counter, body },
  ];
}

function testedFirst(loop: Loop, isLocal: IsLocal): Stmt[] | undefined {
  const [copy, given, test, ...round] = loop.body;
  if (copy?.kind !== 'declare' || given?.kind !== 'assign' || !conditionIn(test, loop)) return;
  const [before, counter] = [copy.variable, given.variable];
  const [update, ownTest] = renamed([given, test], before, counter);
  const isCountdown =
    !!copy.value &&
    isRead(copy.value, counter) &&
    isConstantStep(update) &&
    !mentionedIn([test]).has(counter) &&
    !mentionedIn(round).has(before) &&
    !assignedIn(round).has(counter) &&
    isLocal(counter);
  if (!isCountdown) return undefined;
  const stepped = { ...counter };
  const body = [
    ownTest,
    declare(stepped, update.value, update.at),
    ...renamed(round, counter, stepped),
  ];
  return [{ ...loop, body: [...body, update] }];
}

const inBody = (body: Stmt[]): Stmt[] =>
  body.flatMap((given, i) => {
    const stmt = mapBodies(given, inBody);
    if (stmt.kind !== 'loop') return stmt;
    const isLocal = (counter: Variable): boolean =>
      declaredIn(body.slice(0, i)).has(counter) && !mentionedIn(body.slice(i + 1)).has(counter);
    return steppedFirst(stmt, isLocal) ?? testedFirst(stmt, isLocal) ?? stmt;
  });

export const stepCountersLast = <Stepped extends Routine>(routine: Stepped): Stepped => ({
  ...routine,
  body: inBody(routine.body),
});

// Makes a `for` of each loop in a run that counts. Unlike count-loops.ts it knows no types, and takes a
// counter that is used afterwards, or a bound that is read from an array which the loop does not write.
//
//   each: loop {                          each: block {
//     if not(lt(i, n)) { leave each }       start = i
//     ...                             =>    for serial (i#2 = start; i#2 < n; i#2 += 1) { i = i#2; ... }
//     i = add(i, 1)                         i = add(start, the count of rounds)
//   }                                     }
import type { LoopMarker } from '../../frontend/marked';
import { assign, block, isRead, read } from '../../ir/build';
import {
  counterAfter,
  isAny,
  literal,
  local,
  negated,
  numberIn,
  raw,
  tripCount,
} from '../../ir/formulas';
import { isEqual } from '../../ir/host';
import type { Assign, Expr, For, Loop, Op, Span, Stmt } from '../../ir/nodes';
import { MIRRORED, type Comparison } from '../../ir/ops';
import { changedIn, jumpsOutOf, loadedIn, mentions, storedIn } from '../../ir/uses';
import { hasLoad, rewriteStatements } from '../../ir/walk';

/** What an assignment adds to its variable, and whether it subtracts that. */
export function stepOf({ variable, value }: Assign): [step: Expr, subtracts: boolean] | undefined {
  if (!isAny(value, 'add', 'sub')) return undefined;
  const isOwn = (expr: Expr): boolean =>
    isRead(isAny(expr, 'toNumber') ? expr.args[0] : expr, variable);
  const [left, right] = value.args;
  const step = isOwn(left) ? right : value.op === 'add' && isOwn(right) ? left : undefined;
  const known = step && numberIn(step);
  if (known === undefined) return step && [step, value.op === 'sub'];
  return Number.isInteger(known) && known !== 0
    ? [literal(Math.abs(known)), known < 0 !== (value.op === 'sub')]
    : undefined;
}

/** The condition on which a loop goes on, if this statement ends it otherwise. */
function conditionIn(stmt: Stmt | undefined, { label }: Loop): Expr | undefined {
  if (stmt?.kind !== 'if' || stmt.otherwise.length > 0 || stmt.then.length !== 1) return undefined;
  const [exit] = stmt.then;
  if (exit.kind !== 'jump' || exit.label !== label) return undefined;
  const test = isAny(stmt.test, 'not') ? stmt.test.args[0] : raw('not', stmt.test);
  const isUnequal = isAny(test, 'not') && isAny(test.args[0], 'looseEq');
  return isUnequal ? raw('ne', ...(test.args[0] as Op).args) : test;
}

/** The statements that replace a loop, or why it is no `for`. */
function counted(loop: Loop, test: Expr, body: Stmt[], updates: Stmt[]): Stmt[] | string {
  const { at, marker, unroll } = loop;
  if (!isAny(test, 'lt', 'le', 'gt', 'ge', 'ne'))
    return 'its test is not a comparison of a counter with a bound';
  const update = updates.find(
    (stmt): stmt is Assign =>
      stmt.kind === 'assign' && test.args.some((side) => isRead(side, stmt.variable)),
  );
  const [step, down] = (update && stepOf(update)) ?? [];
  if (!update || !step) return 'it has no counter that moves by a whole, fixed step';
  const { variable } = update;
  const isLeft = isRead(test.args[0], variable);
  const bound = test.args[isLeft ? 1 : 0];
  const others = updates.filter((stmt) => stmt !== update);
  const rest = [...body, ...others];
  let comparison = isLeft ? test.op : MIRRORED[test.op as Comparison];
  // If it missed its bound it would never end.
  if (comparison === 'ne' && numberIn(step) === 1 && jumpsOutOf(body).length === 0)
    comparison = down ? 'gt' : 'lt';
  if (comparison[0] !== (down ? 'g' : 'l')) return 'its counter may not move towards its bound';
  const changed = changedIn(rest);
  const own = new Set([variable]);
  if (
    changed.has(variable) ||
    others.some((stmt) => stmt.kind !== 'assign' || mentions(stmt.value, own))
  )
    return `its counter \`${variable.name}\` is changed in its body`;
  const watched = loadedIn([bound, step].map((part) => assign(variable, part)));
  const isStored = storedIn(rest).some((array) => watched.includes(array));
  if (isStored || [bound, step].some((part) => mentions(part, changed.add(variable))))
    return 'its bound or its step changes as it runs';

  const before: Stmt[] = [];
  const kept = (value: Expr, name: string): Expr => {
    const holder = local(name);
    before.push(assign(holder, value, at));
    return read(holder);
  };
  const [to, stride] = [bound, step].map((part) => (hasLoad(part) ? kept(part, 'bound') : part));
  const counter = local(variable.name);
  const made: For = {
    kind: 'for',
    label: { name: counter.name },
    counter,
    from: kept(read(variable), 'start'),
    test: comparison as For['test'],
    to,
    step: down ? negated(stride) : stride,
    schedule: 'serial',
    unroll,
    marker,
    watched,
    body: [assign(variable, read(counter), update.at), ...rest],
    at,
  };
  return [...before, made, assign(variable, counterAfter(made, tripCount(made)), update.at)];
}

/** A test of `i--` or `i-- > 0` becomes a step before the loop, a comparison with -1, and a step after each round. */
function countdown(loop: Loop): Stmt[] | string | undefined {
  const [copy, step, leave, body, ...more] = loop.body;
  const test = conditionIn(leave, loop);
  if (copy?.kind !== 'assign' || step?.kind !== 'assign' || !test || body?.kind !== 'block')
    return undefined;
  const before = raw('toNumber', read(step.variable));
  const isStep = isEqual(copy.value, before) && isEqual(step.value, raw('sub', before, literal(1)));
  const isAbove = isEqual(test, raw('gt', read(copy.variable), literal(0)));
  if (!isStep || more.length > 0 || !(isAbove || isEqual(test, raw('truthy', read(copy.variable)))))
    return undefined;
  const made = counted(
    loop,
    raw(isAbove ? 'gt' : 'ne', read(step.variable), literal(-1)),
    [body],
    [step],
  );
  return typeof made === 'string' ? made : [step, ...made];
}

function recognised(loop: Loop): Stmt[] | string {
  const { body, at } = loop;
  // The front end puts the written body in a block, and the updates after it.
  const end = body.findLastIndex((stmt) => stmt.kind === 'block' && stmt.at === at) + 1 || -1;
  const [test, updates] = [conditionIn(body[0], loop), body.slice(end)];
  if (updates.length === 0 || conditionIn(body.at(-1), loop))
    return countdown(loop) ?? 'it is a while loop, whose rounds cannot be counted';
  if (test) return counted(loop, test, body.slice(1, end), updates);
  return end === 1 ? 'it has no test' : 'its test has effects';
}

export function countRegionLoops(body: Stmt[], markers: ReadonlyMap<Span, LoopMarker>): Stmt[] {
  return rewriteStatements(body, (stmt) => {
    if (stmt.kind !== 'loop') return stmt;
    const loop = { ...stmt, marker: markers.get(stmt.at!) };
    const made = recognised(loop);
    const { label, at } = loop;
    return block(
      label,
      typeof made === 'string' ? [{ ...loop, label: { name: 'rounds' }, uncounted: made }] : made,
      at,
    );
  });
}

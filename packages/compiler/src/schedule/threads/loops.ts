// Puts a thread's loops into the form that schedules look for: counted, and with their sums in variables.
//
//   for (j = a; j < b; j += 1) {             var y_held = a < b ? y[r] : 0
//     y[r] = add(y[r], x[j])          =>     for (j = a; j < b; j += 1) { y_held = add(y_held, x[j]) }
//   }                                        if a < b { y[r] = y_held }
//
// That needs arguments that share no memory.
import { Algebra } from '../../analysis/algebra';
import { Poly, type Term } from '../../analysis/ranges/polynomial';
import {
  assign,
  bool,
  constant,
  declare,
  int,
  isConst,
  load,
  op,
  plain,
  read,
  select,
  store,
  variable,
  when,
} from '../../ir/build';
import type { ArrayVariable, Expr, For, Kernel, Stmt } from '../../ir/nodes';
import {
  contains,
  declaredIn,
  escapes,
  hasLoad,
  mapBodies,
  mentionedIn,
  rewriteExpressions,
  rewriteStatements,
  someStatement,
  type Slot,
} from '../../ir/walk';
import { accessesIn, isWrite, writtenIn } from './accesses';
import { withCounters } from './counters';
import { choicesAsValues, withoutCancelling } from './indexes';
import { withLeaderHeld } from './leaders';
import { spaceOf, type Space } from './space';

/** `for (k = n - 1; k >= 0; k--)` gets a counter that rises. */
function rising(loop: For, algebra: Algebra): For {
  const { counter: old, from, test, to, step } = loop;
  const falls = test[0] === 'g' && isConst(step, -1) && (loop.plain || test === 'gt');
  if (!falls || [from, to].some((end) => hasLoad(end) || !algebra.isStable(end))) return loop;
  // It starts one lower, so that it cannot pass the greatest `i32`.
  const counter = variable(`${old.name}_round`, 'i32');
  const below = test === 'gt' ? to : plain('sub', to, int(1));
  // Between a negative bound and a positive one, the count of rounds may wrap.
  const isNatural = below.kind === 'const' && below.value >= -1;
  const minus = (a: Expr, b: Expr): Expr => (isNatural ? plain('sub', a, b) : op('sub', [a, b]));
  const position = declare(old, minus(from, minus(read(counter), below)));
  const bounds = { from: below, test: 'lt' as const, to: from, step: int(1), plain: true };
  return { ...loop, ...bounds, counter, body: [position, ...loop.body] };
}

/** `for (j = start; j < start + n; ...)` gets a counter with the same bounds in every thread. */
function withUniformBounds(loop: For, algebra: Algebra): For {
  const isExact = (end: Expr): boolean => {
    const whole = algebra.isStable(end) && algebra.expand(end);
    return (
      !!whole &&
      !contains(
        whole,
        (part) =>
          part.kind === 'op' && /^(add|sub|mul|neg|shl|convert)$/.test(part.op) && !part.plain,
      )
    );
  };
  if (algebra.isUniform(loop.from) || !loop.plain || ![loop.from, loop.to].every(isExact))
    return loop;
  const isUniform = ({ factors }: Term): boolean =>
    factors.every((one) => algebra.isUniform(algebra.expressionOf(one)));
  const [from, to] = [loop.from, loop.to].map((end) => algebra.poly(end));
  const own = Poly.from([...from.terms.values()].filter((term) => !isUniform(term)));
  const ends = [from, to].map((end) => end.minus(own));
  const isPlain = (end: Poly): boolean =>
    end.terms.size <= 2 && [...end.terms.values()].every(isUniform);
  if (!ends.every(isPlain) || algebra.readsMemory(loop.from)) return loop;
  const counter = variable(`${loop.counter.name}_offset`, 'i32');
  const position = declare(loop.counter, plain('add', algebra.build(own), read(counter)));
  const [first, last] = ends.map((end) => algebra.build(end));
  return { ...loop, counter, from: first, to: last, body: [position, ...loop.body] };
}

/** The index at which a loop keeps updating one element. `runs` says when it gets there, if the build can tell. */
function elementOf(
  loop: For,
  array: ArrayVariable,
  algebra: Algebra,
): { index: Expr; runs?: Expr } | undefined {
  const own = accessesIn([loop]).filter(({ node }) => node.array === array);
  const [{ node: first }] = own;
  const inner = declaredIn([loop]);
  const isOuter = (expr: Expr): boolean =>
    algebra.isStable(expr) && ![...algebra.sourcesOf(expr)].some((slot) => inner.has(slot));
  // What the loop loads may be safe only in a round.
  const outside = (expr: Expr): Expr | undefined =>
    isOuter(expr) && !algebra.readsMemory(expr) ? algebra.expand(expr) : undefined;
  const index = outside(first.index);
  const isOne = own.every(
    ({ node }) =>
      node.kind !== 'atomic' && !node.guarded && algebra.isSame(node.index, first.index),
  );
  if (!index || !isOne || array.narrow || own.every(isWrite)) return undefined;
  const sure = own.find((access) => isWrite(access) && access.always);
  const [start, ...deeper] = sure?.loops.map(({ from, test, to }) => op(test, [from, to])) ?? [];
  const tests = deeper.map(outside);
  if (!start || !isOuter(start) || hasLoad(start) || tests.includes(undefined)) return { index };
  return { index, runs: [start, ...(tests as Expr[])].reduce((a, b) => op('and', [a, b])) };
}

/** `before` holds the statements ahead of the loop. A store of the first value is taken from among them. */
function holdElements(given: For, before: Stmt[], algebra: Algebra): Stmt[] {
  let loop = given;
  const after: Stmt[] = [];
  if (escapes([loop]).size > 0 || someStatement([loop], ({ kind }) => kind === 'invoke'))
    return [loop];
  for (const array of writtenIn([given])) {
    const found = elementOf(given, array, algebra);
    if (!found) continue;
    const [index, held] = [found.index, variable(`${array.name}_held`, array.element)];
    const position = before.findLastIndex(
      (stmt) => mentionedIn([stmt]).has(array) || !/^(declare|store)$/.test(stmt.kind),
    );
    const first = before[position];
    const isSet =
      first?.kind === 'store' &&
      first.array === array &&
      !first.guarded &&
      algebra.isSame(first.index, index);
    const runs = isSet ? bool(true) : found.runs;
    if (!runs) continue;
    if (isSet) before[position] = declare(held, first.value);
    else before.push(declare(held, select(runs, load(array, index), constant(0, held.type))));
    const body = rewriteStatements(
      rewriteExpressions(loop.body, (expr) =>
        expr.kind === 'load' && expr.array === array ? read(held) : expr,
      ),
      (stmt) => (stmt.kind === 'store' && stmt.array === array ? assign(held, stmt.value) : stmt),
    );
    loop = { ...loop, body };
    const last = store(array, index, read(held));
    after.push(isConst(runs, 1) ? last : when(runs, [last]));
  }
  return [loop, ...after];
}

/** Its loops count upwards, between the same bounds in every thread where they can. With `mayHold`, arguments share no memory. */
export function withRegularLoops(given: Stmt[], params: Slot[], mayHold = false): Stmt[] {
  const first = new Algebra(given, params);
  const upwards = rewriteStatements(given, (stmt) =>
    stmt.kind === 'for' ? rising(stmt, first) : stmt,
  );
  const regular = withoutCancelling(withCounters(upwards, new Algebra(upwards, params)), params);
  const before = new Algebra(regular, params);
  const counted = rewriteStatements(regular, (stmt) =>
    stmt.kind === 'for'
      ? (mayHold ? withLeaderHeld(stmt, before) : [stmt]).map((one) =>
          one.kind === 'for' ? withUniformBounds(one, before) : one,
        )
      : stmt,
  );
  return withoutCancelling(counted, params);
}

export function normaliseLoops(given: Stmt[], params: Slot[]): Stmt[] {
  const counted = withRegularLoops(given, params, true);
  const algebra = new Algebra(counted, params);
  const run = (body: Stmt[]): Stmt[] => {
    const done: Stmt[] = [];
    for (const stmt of body) {
      const own = stmt.kind === 'for' ? holdElements(stmt, done, algebra) : [stmt];
      done.push(...own.map((one) => mapBodies(one, run)));
    }
    return done;
  };
  return run(counted);
}

/** The threads of a kernel whose arguments may share memory. */
export function regularSpaceOf(kernel: Kernel, splits: boolean): Space | undefined {
  const space = spaceOf({ ...kernel, body: choicesAsValues(kernel.body) }, splits);
  return space && { ...space, body: withRegularLoops(space.body, kernel.params) };
}

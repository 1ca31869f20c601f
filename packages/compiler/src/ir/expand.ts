// What `for` and `switch` stand for, in plainer statements. These define their meaning.
import { assign, block, declare, int, isConst, jump, op, read, variable, when } from './build';
import {
  I32_MIN,
  isFloat,
  type Case,
  type Expr,
  type For,
  type Jump,
  type Loop,
  type Routine,
  type Stmt,
  type Switch,
} from './nodes';
import { isDivision, NEGATED, roundingOf } from './ops';
import { escapes, rewriteStatements } from './walk';

/** The first counter and the number of rounds, if it counts up by one between constants and is never left. */
export function countOf({
  from,
  test,
  to,
  step,
  body,
}: For): { first: number; count: number } | undefined {
  if (from.kind !== 'const' || to.kind !== 'const' || !isConst(step, 1) || test[0] !== 'l')
    return undefined;
  const count = to.value - from.value + Number(test === 'le');
  return count >= 1 && escapes(body).size === 0 ? { first: from.value, count } : undefined;
}

const loops = new WeakMap<For, [start: Stmt, loop: Loop]>();

/** The same statements for the same `for`, so that an analysis can key its results by them. */
export function asLoop(stmt: For): [start: Stmt, loop: Loop] {
  if (loops.has(stmt)) return loops.get(stmt)!;
  const { label, counter, from, test, to, step, plain, schedule, unroll, body, at } = stmt;
  const falls = step.kind === 'const' && step.value < 0 && step.value > I32_MIN;
  const args = [read(counter), falls ? int(-step.value) : step];
  const next: Expr = { kind: 'op', op: falls ? 'sub' : 'add', type: counter.type, args, plain };
  const leave = when(op(NEGATED[test], [read(counter), to], 'bool', at), [jump(label, at)], [], at);
  const loop: Loop = {
    kind: 'loop',
    label,
    counter,
    unroll: schedule === 'unrolled' ? 'all' : unroll,
    counted: { schedule, rounds: countOf(stmt)?.count },
    body: [leave, ...body, assign(counter, next)],
    at,
  };
  return loops.set(stmt, [declare(counter, from, at), loop]).get(stmt)!;
}

/** The jumps by which a loop ends. */
export const exitsOf = (loop: Loop | For): Set<Jump> =>
  escapes((loop.kind === 'for' ? asLoop(loop)[1] : loop).body);

/** Spells out each `for` that is `wanted`. */
export function expandLoops<Expanded extends Routine>(
  routine: Expanded,
  wanted: (loop: For) => boolean = () => true,
): Expanded {
  const body = rewriteStatements(routine.body, (stmt) =>
    stmt.kind === 'for' && wanted(stmt) ? asLoop(stmt) : stmt,
  );
  return { ...routine, body };
}

/** A whole quotient of floats, as the rounding of a division. Anything else stays as it is. */
export function spellDivision(expr: Expr): Expr {
  if (expr.kind !== 'op' || !isDivision(expr.op) || !isFloat(expr.type)) return expr;
  const quotient = op('quotient', expr.args, expr.type, expr.at);
  return op(roundingOf(expr.op)!, [quotient], expr.type, expr.at);
}

/** Up to so many cases nest as `else if`. Drivers limit nesting, so more stand side by side. */
const MAX_NESTED_CASES = 8;

/** Halves a list, so that a long one nests only as deep as its logarithm. */
function anyOf(tests: Expr[]): Expr {
  if (tests.length === 1) return tests[0];
  const half = Math.ceil(tests.length / 2);
  return op('or', [anyOf(tests.slice(0, half)), anyOf(tests.slice(half))]);
}

/** A `switch` as `if`s. Many cases of an `i32` are found by bisection. */
export function asBranches({ subject, cases, otherwise, at }: Switch): Stmt[] {
  const holder = { ...variable('subject', subject.type), at };
  const isSimple = subject.kind === 'read' || subject.kind === 'const';
  const value = isSimple ? subject : read(holder);
  const start = isSimple ? [] : [declare(holder, subject, at)];
  const matches = ({ values }: Case): Expr =>
    anyOf(values.map((one) => op('eq', [value, one], 'bool', one.at ?? at)));
  if (cases.length <= MAX_NESTED_CASES) {
    const chain = cases.reduceRight(
      (rest, one) => [when(matches(one), one.body, rest, at)],
      otherwise,
    );
    return [...start, ...chain];
  }

  const end = { name: 'switch' };
  const tried = (one: Case): Stmt => when(matches(one), [...one.body, jump(end)], [], at);
  const isOrdered = ({ values }: Case): boolean => subject.type === 'i32' && values.length === 1;
  function search(sorted: Case[]): Stmt[] {
    if (sorted.length <= 4) return sorted.map(tried);
    const half = sorted.length >> 1;
    const isBelow = op('lt', [value, sorted[half].values[0]]);
    return [when(isBelow, search(sorted.slice(0, half)), search(sorted.slice(half)), at)];
  }
  const body = [
    ...search(cases.filter(isOrdered).sort((a, b) => a.values[0].value - b.values[0].value)),
    ...cases.filter((one) => !isOrdered(one)).map(tried),
    ...otherwise,
  ];
  return [...start, block(end, body, at)];
}

/** Spells out each `switch` that is `wanted`. */
export function expandSwitches<Expanded extends Routine>(
  routine: Expanded,
  wanted: (stmt: Switch) => boolean = () => true,
): Expanded {
  const body = rewriteStatements(routine.body, (stmt) =>
    stmt.kind === 'switch' && wanted(stmt) ? asBranches(stmt) : stmt,
  );
  return { ...routine, body };
}

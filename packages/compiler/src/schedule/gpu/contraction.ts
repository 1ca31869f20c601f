// Finds a loop in which what a thread loads is wanted by a whole row or a whole column of threads.
//
//   for (c ...) for (dx ...) {                 rows: oc          columns: x          depth: c, dx
//     if lt(x + dx, w) {                       staged for the rows:     k[oc, c, dx]
//       s = add(s, mul(a[c, x + dx],           staged for the columns:  lt(x + dx, w), a[c, x + dx]
//                      k[oc, c, dx]))
//   } }
//
// A nest of loops counts as one. What is left of a round then reads only staged values and its own sums.
import { isAlwaysEvaluated } from '../../analysis/cost';
import { constant, isOp, not, read, select, variable, when } from '../../ir/build';
import { sameExpression } from '../../ir/compare';
import type { Expr, For, Label, Stmt, Variable } from '../../ir/nodes';
import { statementsIn } from '../../ir/uses';
import {
  assignedIn,
  contains,
  declaredIn,
  escapes,
  isLoop,
  mapExpressions,
  mapOperands,
  mayFault,
  someExpression,
  someStatement,
  type Slot,
} from '../../ir/walk';
import { tidyControl } from '../../optimise/tidy';
import { accessesIn, fastestFirst, hasLoops, isWrite } from '../threads/accesses';
import { roundsOf, UNCOUNTED } from '../threads/rounds';
import { exitTest, type Dimension } from '../threads/space';
import { withoutWatches } from './doubts';
import { all, type Subject } from './form';
import { withCommonBounds } from './hull';
import { harmless } from './preload';

export type Side = 'rows' | 'columns';

/** A value that depends on one side and the round alone. `name` stands for it in the round. */
export interface Staged {
  side: Side;
  value: Expr;
  name: Variable;
}

export interface Contraction extends Record<Side, Dimension[]> {
  /** The dimensions that both sides depend on. */
  batch: Dimension[];
  before: Stmt[];
  /** Outermost first. Their bounds are of the launch's values. */
  loops: For[];
  round: Stmt[];
  after: Stmt[];
  sums: Variable[];
  /** The sums whose overflow the round no longer notes. A thread in which one is large must run as it is written. */
  watched: Variable[];
  staged: Staged[];
}

const MOST_STAGED = 4;

/** Sinks the names and tests between the loops of a nest into its innermost round. */
function flatten(subject: Subject, body: Stmt[], loops: For[]): Stmt[] | undefined {
  const { algebra } = subject;
  if (!hasLoops(body)) return body;
  const [names, last] = [body.slice(0, -1), body.at(-1)!];
  if (!names.every((stmt) => stmt.kind === 'declare' && algebra.isStable(read(stmt.variable))))
    return;
  if (last.kind === 'if') {
    const inner = last.otherwise.length === 0 && algebra.isStable(last.test);
    const then = inner && flatten(subject, last.then, loops);
    return then ? [...names, when(last.test, then)] : undefined;
  }
  if (last.kind !== 'for' || !roundsOf(last) || escapes(last.body).size > 0) return undefined;
  const loop = withCommonBounds(subject, last);
  if (!loop) return undefined;
  loops.push(loop);
  const inner = flatten(subject, loop.body, loops);
  return inner && [...names, ...inner];
}

function whyNotFlat(nest: Stmt, subject: Subject): string {
  const loops = statementsIn([nest]).filter(isLoop);
  if (loops.some(({ kind }) => kind === 'loop')) return UNCOUNTED;
  if (loops.some((loop) => escapes(loop.body).size > 0)) return 'a round may leave it early';
  return (loops as For[]).some((loop) => !roundsOf(loop) || !withCommonBounds(subject, loop))
    ? 'the launch cannot work out its bounds'
    : 'more than names and tests stand around an inner loop';
}

class Stager {
  readonly staged: Staged[] = [];
  failed = false;

  constructor(
    private readonly subject: Subject,
    private readonly sides: Record<Side, Dimension[]>,
    /** The names from before the loop. */
    private readonly outer: ReadonlySet<Slot>,
  ) {}

  private uses(expr: Expr, side: Side): boolean {
    return this.sides[side].some(({ index }) => this.subject.algebra.dependsOn(expr, index));
  }

  private isFor(expr: Expr, side: Side): boolean {
    return (
      this.subject.algebra.isStable(expr) && !this.uses(expr, side === 'rows' ? 'columns' : 'rows')
    );
  }

  private stage(expr: Expr, side: Side, conditions: Expr[]): Expr {
    const { algebra } = this.subject;
    const expanded = algebra.expand(expr);
    const always = this.staged.find(
      (one) => one.side === side && expanded && sameExpression(one.value, expanded),
    );
    if (always) return read(always.name);
    const isSure = algebra.readsMemory(expr) && conditions.every((test) => this.isFor(test, side));
    const whole = algebra.expand(
      isSure ? select(all(...conditions), expr, constant(0, expr.type)) : expr,
    );
    const isEarly = !isSure && conditions.length > 0;
    this.failed ||= !whole || (isEarly && contains(whole, mayFault));
    if (!whole) return expr;
    const value = isEarly ? harmless(whole) : whole;
    let known = this.staged.find((one) => one.side === side && sameExpression(one.value, value));
    if (!known) {
      const source = [...algebra.sourcesOf(expr)].find(({ kind }) => kind === 'array');
      this.staged.push(
        (known = { side, value, name: variable(source?.name ?? 'test', expr.type) }),
      );
    }
    return read(known.name);
  }

  expression(given: Expr, conditions: Expr[]): Expr {
    const { algebra } = this.subject;
    if (algebra.isUniform(given)) return algebra.expand(given) ?? given;
    const side = (['rows', 'columns'] as const).find((one) => this.isFor(given, one));
    if (side) return this.stage(given, side, conditions);
    this.failed ||= given.kind === 'load';
    // A name from before the loop is not in scope in the round.
    const expr =
      given.kind === 'read' && this.outer.has(given.variable) ? algebra.resolve(given) : given;
    if (expr !== given) return this.expression(expr, conditions);
    return mapOperands(expr, (operand, i) => {
      if (expr.kind !== 'op' || isAlwaysEvaluated(expr, i))
        return this.expression(operand, conditions);
      const holds = isOp(expr, 'or') || i === 2 ? not(expr.args[0]) : expr.args[0];
      return this.expression(operand, [...conditions, holds]);
    });
  }

  body(body: Stmt[], conditions: Expr[]): Stmt[] {
    const { algebra } = this.subject;
    return body.flatMap((stmt): Stmt[] => {
      // A name of one side's is put in wherever it is used.
      const name = stmt.kind === 'declare' && read(stmt.variable);
      const isInlined = name && (this.isFor(name, 'rows') || this.isFor(name, 'columns'));
      if (isInlined && algebra.resolve(name) !== name) return [];
      const own = mapExpressions(stmt, (expr) => this.expression(expr, conditions));
      if (own.kind !== 'if' || stmt.kind !== 'if') return [own];
      const then = this.body(stmt.then, [...conditions, stmt.test]);
      return [
        { ...own, then, otherwise: this.body(stmt.otherwise, [...conditions, not(stmt.test)]) },
      ];
    });
  }
}

/** Two loads that each depend on a dimension that the other does not. */
function sidesOf(
  subject: Subject,
  loop: Stmt,
  rest: Stmt[],
): Pick<Contraction, Side | 'batch'> | undefined {
  const { algebra } = subject;
  const dimensions = fastestFirst(subject, accessesIn(rest).filter(isWrite));
  const sets = accessesIn([loop]).map(({ node }) =>
    dimensions.filter(({ index }) => algebra.dependsOn(node.index, index)),
  );
  const widest = sets.toSorted((a, b) => b.length - a.length);
  const lacks = (a: Dimension[], b: Dimension[]): Dimension[] =>
    a.filter((one) => !b.includes(one));
  for (const a of widest) {
    const b = widest.find((other) => lacks(a, other).length > 0 && lacks(other, a).length > 0);
    if (!b) continue;
    const batch = a.filter((one) => b.includes(one));
    const [first, second] = [lacks(a, b), lacks(b, a)];
    const columns = dimensions.indexOf(first[0]) < dimensions.indexOf(second[0]) ? first : second;
    return { batch, columns, rows: lacks(dimensions, [...batch, ...columns]) };
  }
  return undefined;
}

/** Leaves out what a thread does just before it returns early. */
export const withBareExits = (body: Stmt[], exit: Label): Stmt[] =>
  body.map((stmt) => {
    const last = stmt.kind === 'if' && stmt.otherwise.length === 0 && stmt.then.at(-1);
    return last && last.kind === 'jump' && last.label === exit ? { ...stmt, then: [last] } : stmt;
  });

/** Undefined if no loop has such loads. If one has, but cannot be tiled, it says why. */
export function contractionOf(subject: Subject): Contraction | string | undefined {
  const { kernel, body } = subject;
  const position = body.findIndex((stmt) => hasLoops([stmt]));
  const [before, loop, after] = [body.slice(0, position), body[position], body.slice(position + 1)];
  const sides = loop && sidesOf(subject, loop, after);
  if (!sides) return undefined;
  const refuse = (reason: string): string =>
    `the loop at line ${loop.at?.start.line} is not tiled: ${reason}`;
  const exits = withBareExits(before, kernel.exit).flatMap(
    (stmt) => exitTest(stmt, kernel.exit) ?? [],
  );
  if (before.filter(({ kind }) => kind === 'declare').length + exits.length < before.length)
    return refuse('more than names and early returns come before it');
  if (hasLoops(after)) return refuse('another loop follows it');
  const loops: For[] = [];
  const whole = flatten(subject, tidyControl([loop], [], true), loops);
  if (!whole) return refuse(whyNotFlat(loop, subject));
  const { round, watched } = withoutWatches(whole);
  if (someStatement(round, ({ kind }) => kind === 'fail'))
    return refuse('a round tests an index or a number that the launch cannot vouch for');
  if (someStatement(round, ({ kind }) => !/^(declare|assign|if)$/.test(kind)))
    return refuse('a round does more than update variables');
  const inner = declaredIn(round);
  const sums = [...assignedIn(round)].filter((one) => !inner.has(one));
  const isConditional = exits.length > 0 || someStatement(round, ({ kind }) => kind === 'if');
  if (isConditional && someExpression(round, mayFault))
    return refuse('an index that may be out of range is read only on a condition');

  const stager = new Stager(subject, sides, declaredIn(before));
  const staged = stager.body(round, exits.map(not));
  const known = new Set<Slot>([
    ...kernel.params,
    ...inner,
    ...sums,
    ...stager.staged.map(({ name }) => name),
  ]);
  const isLost = (expr: Expr): boolean => expr.kind === 'read' && !known.has(expr.variable);
  if (stager.failed || someExpression(staged, isLost) || sums.length === 0)
    return refuse('a round loads what no other row or column of threads wants');
  if (stager.staged.length > MOST_STAGED) return refuse('a round loads too much for shared memory');
  return { ...sides, before, loops, round: staged, after, sums, watched, staged: stager.staged };
}

// The accesses of a thread to buffers, and how each moves through memory.
import type { Algebra } from '../../analysis/algebra';
import { isAlwaysEvaluated } from '../../analysis/cost';
import { isOp } from '../../ir/build';
import { elementBytes } from '../../ir/layout';
import type { ArrayVariable, Atomic, Expr, For, Load, Stmt, Store, Variable } from '../../ir/nodes';
import { bodiesOf, escapes, expressionsOf, isLoop, operands } from '../../ir/walk';
import type { Dimension } from './space';

export interface Access {
  node: Load | Store | Atomic;
  /** The counted loops around it, outermost first. */
  loops: For[];
  /** It happens in every round of those. */
  always: boolean;
}

/** In the order of the code. */
export function accessesIn(body: Stmt[]): Access[] {
  const found: Access[] = [];
  const inExpression = (expr: Expr, loops: For[], always: boolean): void => {
    operands(expr).forEach((operand, i) =>
      inExpression(operand, loops, always && isAlwaysEvaluated(expr, i)),
    );
    if (expr.kind === 'load') found.push({ node: expr, loops, always });
  };
  const inBody = (statements: Stmt[], loops: For[], given: boolean): void => {
    let always = given;
    for (const stmt of statements) {
      for (const expr of expressionsOf(stmt)) inExpression(expr, loops, always);
      if (stmt.kind === 'store' || stmt.kind === 'atomic')
        found.push({ node: stmt, loops, always });
      const runs = stmt.kind === 'block' || (stmt.kind === 'for' && escapes(stmt.body).size === 0);
      for (const inner of bodiesOf(stmt))
        inBody(inner, stmt.kind === 'for' ? [...loops, stmt] : loops, always && runs);
      always &&= escapes([stmt]).size === 0;
    }
  };
  inBody(body, [], true);
  return found.filter(({ node }) => node.array.space === 'buffer');
}

export const isWrite = ({ node }: Access): boolean => node.kind !== 'load';

export const writtenIn = (body: Stmt[]): ArrayVariable[] => [
  ...new Set(
    accessesIn(body)
      .filter(isWrite)
      .map(({ node }) => node.array),
  ),
];

/** Neighbours that are at most so far apart share most of what the memory fetches. */
const NEAR_BYTES = 16;

/** How the elements of consecutive values of a variable lie. `unknown` is an index that comes from memory. */
export type Pace = 'same' | 'near' | 'far' | 'unknown';

export function paceOf(algebra: Algebra, { array, index }: Access['node'], along: Variable): Pace {
  const step = stepOf(algebra, index, along);
  if (step === undefined) return 'unknown';
  return step === 0 ? 'same' : step * elementBytes(array) <= NEAR_BYTES ? 'near' : 'far';
}

/** The size of the usual stride, with clamps and wraps at an edge left aside. Infinity if an argument sets it. */
function stepOf(algebra: Algebra, index: Expr, along: Variable): number | undefined {
  let step = 0;
  for (const { coefficient, factors } of algebra.poly(index).terms.values()) {
    const moving = factors
      .map((factor) => algebra.expressionOf(factor))
      .filter((factor) => algebra.dependsOn(factor, along));
    if (moving.length === 0) continue;
    const own = moving.length === 1 ? stepOfFactor(algebra, moving[0], along) : undefined;
    if (own === undefined) return undefined;
    step += factors.length > 1 ? Infinity : Math.abs(coefficient) * own;
  }
  return step;
}

function stepOfFactor(algebra: Algebra, factor: Expr, along: Variable): number | undefined {
  if (factor.kind === 'read') return factor.variable === along ? 1 : undefined;
  if (isOp(factor, 'nearIndex')) return stepOf(algebra, factor.args[0], along);
  if (factor.kind !== 'op' || !/^(min|max|select|rem|abs|bitAnd|shr|div[A-Z])/.test(factor.op))
    return undefined;
  const arms = factor.args.slice(Number(isOp(factor, 'select')));
  const steps = arms.map((arm) => stepOf(algebra, arm, along));
  return steps.includes(undefined) ? undefined : Math.max(...(steps as number[]));
}

export const hasLoops = (body: Stmt[]): boolean =>
  body.some((stmt) => isLoop(stmt) || bodiesOf(stmt).some(hasLoops));

/** The dimension along which most of these accesses are consecutive comes first. A write decides a tie. */
export function fastestFirst(
  { algebra, dimensions }: { algebra: Algebra; dimensions: Dimension[] },
  accesses: Access[],
): Dimension[] {
  const scores = dimensions.map(({ index }) =>
    accesses
      .filter(({ node }) => paceOf(algebra, node, index) === 'near')
      .reduce((score, access) => score + 4 ** access.loops.length + Number(isWrite(access)) / 8, 0),
  );
  const best = dimensions[scores.indexOf(Math.max(...scores))];
  return [best, ...dimensions.filter((one) => one !== best)];
}

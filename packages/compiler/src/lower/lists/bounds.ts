// The most that a length can be, which becomes the capacity of an array of that length.
import { declare, isOp, read, variable } from '../../ir/build';
import { sameExpression } from '../../ir/compare';
import type { Const, Expr, Op, Span, Variable } from '../../ir/nodes';
import { LIMITS } from '../../limits';
import type { Lowering } from '../context';
import { USUAL_CAPACITY } from '../objects/growable';

/** Of the variables that hold lengths. */
export const knownBounds = new WeakMap<Variable, number>();

const definitionOf = (cx: Lowering, expr: Expr): Expr | undefined =>
  expr.kind === 'read' ? cx.fixed.get(expr.variable) : undefined;

/** A sum as its terms, each with its sign. */
function termsOf(cx: Lowering, expr: Expr, sign: number): [Expr, number][] {
  const definition = definitionOf(cx, expr);
  if (definition) return termsOf(cx, definition, sign);
  if (!isOp(expr, 'add') && !isOp(expr, 'sub')) return [[expr, sign]];
  const [a, b] = expr.args;
  return [...termsOf(cx, a, sign), ...termsOf(cx, b, expr.op === 'sub' ? -sign : sign)];
}

/** As in `(i + 1) * 3 - i * 3`. NaN unless all that varies cancels. */
function constantSum(cx: Lowering, expr: Expr): number {
  const terms = termsOf(cx, expr, 1).flatMap(([term, sign]) => {
    const factor = isOp(term, 'mul') ? term.args.findIndex(({ kind }) => kind === 'const') : -1;
    if (factor < 0) return [[term, sign] as [Expr, number]];
    const { args } = term as Op;
    return termsOf(cx, args[1 - factor], sign * (args[factor] as Const).value);
  });
  const weightOf = (term: Expr): number =>
    terms.reduce((sum, [other, weight]) => sum + (sameExpression(term, other) ? weight : 0), 0);
  return terms.reduce(
    (sum, [term, weight]) =>
      sum + (term.kind === 'const' ? weight * term.value : weightOf(term) ? NaN : 0),
    0,
  );
}

/** Infinity if the build cannot tell. An array tests its length against it, so it need not be sure. */
export function boundOf(cx: Lowering, expr: Expr): number {
  const known = expr.kind === 'read' ? knownBounds.get(expr.variable) : undefined;
  if (known !== undefined) return known;
  const definition = definitionOf(cx, expr);
  if (definition) return boundOf(cx, definition);
  const bounds = (args: Expr[]): number[] => args.map((arg) => boundOf(cx, arg));
  if (isOp(expr, 'min')) return Math.min(...bounds(expr.args));
  if (isOp(expr, 'max')) return Math.max(...bounds(expr.args));
  if (isOp(expr, 'select')) return Math.max(...bounds(expr.args.slice(1)));
  const sum = constantSum(cx, expr);
  return sum >= 0 ? Math.ceil(sum) : Infinity;
}

/** What the source states, here or at the call of the library, comes first. */
export function capacityFor(
  cx: Lowering,
  bound: number,
  stated: number | undefined,
  at: Span,
): number {
  const call = cx.calls.findLast((frame) => !frame.call?.at.library)?.call;
  const usual = bound <= LIMITS.private ? Math.max(bound, 1) : USUAL_CAPACITY;
  return stated ?? (at.library && call?.capacity) ?? usual;
}

export function bounded(cx: Lowering, length: Expr, bound: number): Expr {
  if (length.kind === 'const') return length;
  const held = { ...variable('length', 'any'), at: length.at };
  cx.emit(declare(held, length, length.at));
  cx.fixed.set(held, length);
  knownBounds.set(held, Math.min(bound, boundOf(cx, length)));
  return read(held, length.at);
}

// The most that a length can be, which becomes the capacity of an array of that length. If only a launch can
// work that out, the kernel is compiled for each of a few capacities, and the launch takes the least that will do.
import type { Boundary } from '../../ir/boundary';
import { builtin, declare, isConst, isOp, not, op, read } from '../../ir/build';
import { and, apply, gt } from '../../ir/builder';
import { sameExpression } from '../../ir/compare';
import { isAny, literal, local, numberIn } from '../../ir/formulas';
import type { Expr, Span, Variable } from '../../ir/nodes';
import type { OpName } from '../../ir/ops';
import { LIMITS } from '../../limits';
import type { Lowering, Outside } from '../context';
import { siteOf } from '../objects/literals';

export const CAPACITIES = [64, 512, 4096];
export const [USUAL_CAPACITY] = CAPACITIES;
/** For a kernel whose nested arrays would take much memory otherwise. */
export const LEAST_CAPACITY = 8;

/** In terms of constants and of the kernel's parameters. An array tests its length, so a bound need not be sure. */
export type Bound = Expr | undefined;

/** Of the variables that hold lengths, and of counters. */
export const knownBounds = new WeakMap<Variable, Bound>();

/** For the test that keeps a loop going. */
export function noteLimit(cx: Lowering, test: Expr): void {
  if (!isAny(test, 'lt', 'le')) return;
  const [counter, limit] = test.args;
  if (counter.kind === 'read' && !cx.fixed.has(counter.variable))
    knownBounds.set(counter.variable, atLeastUsual(boundOf(cx, limit)));
}

const ROUNDINGS: OpName[] = ['floor', 'ceil', 'round', 'trunc'];
const FOR_HOST: OpName[] = [...ROUNDINGS, 'add', 'sub', 'mul', 'div', 'min', 'max', 'abs', 'pow'];

const definitionOf = (cx: Lowering, expr: Expr): Expr | undefined =>
  expr.kind === 'read' ? cx.fixed.get(expr.variable) : undefined;

const combined = (name: OpName, args: Bound[]): Bound =>
  args.every((arg) => !!arg) ? args.reduce((a, b) => op(name, [a, b], 'any')) : undefined;

export function leastOf(bounds: Bound[]): Bound {
  const known = bounds.filter((one) => !!one);
  return known.length > 0 ? combined('min', known) : undefined;
}

export const sumOf = (bounds: Bound[]): Bound => combined('add', [literal(0), ...bounds]);
const atLeastUsual = (bound: Bound): Bound => combined('max', [bound, literal(USUAL_CAPACITY)]);

/** The value itself, if a launch can work it out. */
function exactly(cx: Lowering, expr: Expr): Bound {
  const definition = definitionOf(cx, expr);
  if (definition) return exactly(cx, definition);
  if (expr.kind === 'const') return numberIn(expr) === undefined ? undefined : expr;
  if (expr.kind === 'builtin' && expr.name === 'globalDim') return expr;
  if (expr.kind === 'read' || expr.kind === 'length') {
    const param = expr.kind === 'read' ? expr.variable : (expr.array.owner ?? expr.array);
    const input = cx.outside.boundary.inputs.get(param);
    return input && !input.pool && !input.strings ? expr : undefined;
  }
  if (!isAny(expr, ...FOR_HOST)) return undefined;
  const args = expr.args.map((arg) => exactly(cx, arg));
  return args.every((arg) => !!arg) ? op(expr.op, args, 'any') : undefined;
}

/** A sum as its terms, each with its weight. */
function termsOf(cx: Lowering, expr: Expr, weight: number): [Expr, number][] {
  const definition = definitionOf(cx, expr);
  const isBounded = expr.kind === 'read' && knownBounds.has(expr.variable);
  if (definition && !isBounded) return termsOf(cx, definition, weight);
  if (!isAny(expr, 'add', 'sub', 'mul')) return [[expr, weight]];
  const [a, b] = expr.args;
  if (expr.op !== 'mul')
    return [...termsOf(cx, a, weight), ...termsOf(cx, b, expr.op === 'sub' ? -weight : weight)];
  const [factor, other] = exactly(cx, b) ? [b, a] : [a, b];
  const value = exactly(cx, factor);
  if (value?.kind === 'const') return termsOf(cx, other, weight * value.value);
  const times = (term: Expr): Expr =>
    isConst(term, 1) ? value! : op('mul', [term, value!], 'any');
  return value
    ? termsOf(cx, other, weight).map(([term, own]) => [times(term), own])
    : [[expr, weight]];
}

/** What varies may cancel, as in `(i + 1) * n - i * n`. */
function boundOfSum(cx: Lowering, terms: [Expr, number][]): Bound {
  let isSure = true;
  const parts = terms.map(([term], i): Bound => {
    const alike = terms.filter(([other]) => sameExpression(term, other));
    const weight = alike.reduce((sum, [, own]) => sum + own, 0);
    if (alike[0] !== terms[i] || weight === 0) return literal(0);
    const value = weight > 0 ? boundOfTerm(cx, term) : exactly(cx, term);
    if (value || weight > 0) return combined('mul', [value, literal(weight)]);
    // What is taken off is seldom negative.
    isSure = false;
    return literal(0);
  });
  return isSure ? sumOf(parts) : atLeastUsual(sumOf(parts));
}

function boundOfTerm(cx: Lowering, expr: Expr): Bound {
  if (expr.kind === 'read' && knownBounds.has(expr.variable)) return knownBounds.get(expr.variable);
  if (expr.kind === 'builtin' && expr.name === 'globalIdx' && !cx.setting.region)
    return builtin('globalDim', expr.axis);
  const value = exactly(cx, expr);
  if (value || expr.kind !== 'op') return value;
  const bounds = (args: Expr[]): Bound[] => args.map((arg) => boundOf(cx, arg));
  const [a, b] = expr.args;
  if (isAny(expr, 'min', 'bitAnd')) return leastOf(bounds(expr.args));
  if (isAny(expr, 'max', 'mul')) return combined(expr.op, bounds(expr.args));
  if (isOp(expr, 'select')) return combined('max', bounds(expr.args.slice(1)));
  if (isOp(expr, 'rem')) return boundOf(cx, b);
  if (isOp(expr, 'div')) return combined('div', [boundOf(cx, a), exactly(cx, b)]);
  if (isAny(expr, 'sar', 'ushr', 'shl')) {
    const factor = combined('pow', [literal(2), exactly(cx, b)]);
    return combined(expr.op === 'shl' ? 'mul' : 'div', [boundOf(cx, a), factor]);
  }
  const isRounding = isAny(expr, ...ROUNDINGS) || (isOp(expr, 'bitOr') && isConst(b, 0));
  const bound = isRounding ? boundOf(cx, a) : undefined;
  return bound && op('ceil', [bound], 'any');
}

export const boundOf = (cx: Lowering, expr: Expr): Bound => boundOfSum(cx, termsOf(cx, expr, 1));

/** Infinity unless the build can tell. */
export function numberOfBound(bound: Bound): number {
  if (bound && isOp(bound, 'min')) return Math.min(...bound.args.map(numberOfBound));
  return bound?.kind === 'const' && bound.value >= 0 ? Math.ceil(bound.value) : Infinity;
}

/** For an array whose length nothing bounds. A loop that needs more has a second version. */
export function usualRoom({ setting, outside }: Lowering): number {
  outside.guessesRoom = true;
  return setting.region ? outside.capacity : USUAL_CAPACITY;
}

/** What the source states, here or at the call of the library, comes first. An array that the code lengthens gets room to spare. */
export function capacityFor(
  cx: Lowering,
  first: Bound,
  given: number | undefined,
  at: Span,
): number {
  const call = cx.calls.findLast((frame) => !frame.call?.at.library)?.call;
  const stated = given ?? (at.library && call?.capacity);
  if (stated !== undefined) return stated;
  const isPushed = cx.decisions.form(cx.keyOf(at)) === 'growable';
  const bound = isPushed ? atLeastUsual(combined('mul', [first, literal(2)])) : first;
  const most = numberOfBound(bound);
  const isKnown = most <= LIMITS.private;
  const isOfLaunch = !isKnown && !!bound && bound.kind !== 'const';
  const { wanted, launchBounds, flexible } = cx.outside;
  let capacity = isKnown ? Math.max(most, 1) : isOfLaunch ? cx.outside.capacity : usualRoom(cx);
  while (wanted.has(halvingOf(at, capacity))) capacity = Math.ceil(capacity / 2);
  flexible.set(siteOf(at), [at, capacity]);
  if (isOfLaunch) launchBounds.push([bound, capacity]);
  return capacity;
}

const halvingOf = (at: Span, capacity: number): string => `less than ${capacity} for ${siteOf(at)}`;

/** Has the next try give less room to the arrays from these places, the largest first, until their product is so many times smaller. */
export function wantLessRoom({ flexible, wanted }: Outside, places: Span[], times: number): void {
  const rooms = [...new Set(places.map(siteOf))].flatMap((site) =>
    flexible.has(site) ? [flexible.get(site)!] : [],
  );
  for (let left = times; left > 1 && rooms.length > 0; left /= 2) {
    const [largest] = rooms.sort((a, b) => b[1] - a[1]);
    if (largest[1] <= LEAST_CAPACITY) return;
    wanted.add(halvingOf(...largest));
    largest[1] = Math.ceil(largest[1] / 2);
  }
}

export function bounded(cx: Lowering, length: Expr, bound: Bound): Expr {
  if (length.kind === 'const') return length;
  const held = { ...local('length'), at: length.at };
  cx.emit(declare(held, length, length.at));
  cx.fixed.set(held, length);
  knownBounds.set(held, leastOf([bound, boundOf(cx, length)]));
  return read(held, length.at);
}

/** Whether a launch's arrays fit. A bound that is beyond every capacity may be far too large, and decides nothing. */
export function roomTestOf({ launchBounds, boundary }: Outside): Boundary['room'] {
  const all = launchBounds.map(([bound, capacity]) =>
    not(and(gt(bound, capacity), apply('le', bound, CAPACITIES.at(-1)!))),
  );
  const tests = all.filter((one, i) => all.findIndex((other) => sameExpression(one, other)) === i);
  return tests.length > 0 ? { test: and(true, ...tests), inputs: boundary.inputs } : undefined;
}

// Untyped expressions that the analysis of loops builds and matches, such as the count of a `for`.
import { constant, variable } from './build';
import type { Expr, For, Op, Variable } from './nodes';
import { OPS, type OpInfo, type OpName } from './ops';

export const literal = (value: number): Expr => constant(value, 'any');
export const local = (name: string): Variable => variable(name, 'any');

/** An operation that is not folded, since a variable may turn out to hold a string. */
export function raw(name: OpName, ...args: Expr[]): Op {
  const { domain, result }: OpInfo = OPS[name];
  return { kind: 'op', op: name, args, type: domain === 'bool' ? domain : (result ?? 'any') };
}

export const numberIn = (expr: Expr): number | undefined =>
  expr.kind === 'const' && expr.type !== 'bool' && (expr.text ?? expr.big) === undefined
    ? expr.value
    : undefined;

/** `named` exists only in the type, so that a failed test does not rule out the other operations. */
export const isAny = (expr: Expr, ...names: OpName[]): expr is Op & { named: true } =>
  expr.kind === 'op' && names.includes(expr.op);

/** The values that it chooses between. */
export const armsOf = (expr: Expr): Expr[] =>
  isAny(expr, 'select') ? expr.args.slice(1).flatMap(armsOf) : [expr];

/** They cut their operands to 32 bits. */
export const BIT_OPS: OpName[] = [
  'bitAnd',
  'bitOr',
  'bitXor',
  'bitNot',
  'shl',
  'sar',
  'ushr',
  'imul',
  'clz32',
  'popcount',
  'mulHigh',
];

/** Arithmetic on integers, in which a 0 or a 1 can be left out. */
export function arithmetic(name: 'add' | 'sub' | 'mul' | 'div', a: Expr, b: Expr): Expr {
  const [x, y] = [numberIn(a), numberIn(b)];
  if (x !== undefined && y !== undefined)
    return literal({ add: x + y, sub: x - y, mul: x * y || 0, div: x / y }[name]);
  const neutral = name === 'add' || name === 'sub' ? 0 : 1;
  if (y === neutral) return a;
  return x === neutral && (name === 'add' || name === 'mul') ? b : raw(name, a, b);
}

export function negated(expr: Expr): Expr {
  if (isAny(expr, 'neg')) return expr.args[0];
  return numberIn(expr) === undefined ? raw('neg', expr) : literal(-numberIn(expr)!);
}

export const isDownward = ({ test }: For): boolean => test[0] === 'g';
export const isInclusive = ({ test }: For): boolean => test[1] === 'e';

/** The step, counted towards the bound. */
export const strideOf = (loop: For): Expr => (isDownward(loop) ? negated(loop.step) : loop.step);

/** How far the counter has to go. */
export const distanceOf = (loop: For): Expr =>
  isDownward(loop) ? arithmetic('sub', loop.from, loop.to) : arithmetic('sub', loop.to, loop.from);

export function tripCount(loop: For): Expr {
  const steps = arithmetic('div', distanceOf(loop), strideOf(loop));
  const known = numberIn(steps);
  if (known !== undefined)
    return literal(Math.max(isInclusive(loop) ? Math.floor(known) + 1 : Math.ceil(known), 0));
  const count = isInclusive(loop)
    ? raw('add', raw('floor', steps), literal(1))
    : raw('ceil', steps);
  return raw('asInteger', raw('max', count, literal(0)));
}

const asInteger = (expr: Expr): Expr =>
  Number.isInteger(numberIn(expr)) ? expr : raw('asInteger', expr);

/** The counter's value after so many rounds. */
export const counterAfter = (loop: For, rounds: Expr): Expr =>
  arithmetic(
    isDownward(loop) ? 'sub' : 'add',
    asInteger(loop.from),
    arithmetic('mul', asInteger(strideOf(loop)), rounds),
  );

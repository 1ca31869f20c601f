// The small language that an ordinary loop is analysed in. It has JavaScript's values, its expressions have no effects, and its
// helpers are inlined.
import type { Node } from '@babel/types';
import type { ArrayType } from '@superstep/runtime';
import type { Span } from '../ir/nodes';
import type { LoopMarker } from '../frontend/marked';

export interface Variable {
  id: number;
  name: string;
  /** It is declared outside the loop, under this name. */
  outer?: boolean;
  /** It is the counter of a loop around those that are analysed. */
  counts?: boolean;
}

export type Literal = number | boolean | string | null | undefined;

/** `element` is the type that the source gives an array. */
export type Expr =
  | { kind: 'literal'; value: Literal }
  | { kind: 'variable'; variable: Variable; element?: ArrayType }
  | { kind: 'member'; object: Expr; name: string; element?: ArrayType }
  | Load
  /** A binary operator, `neg`, `number`, `!`, `~`, `?:`, a function such as `Math.abs`, or `whole`, which is a guard. */
  | { kind: 'op'; op: string; args: Expr[] };

export interface Load {
  kind: 'load';
  array: Expr;
  index: Expr;
  at: Span;
}

export interface Store {
  kind: 'store';
  array: Expr;
  index: Expr;
  value: Expr;
  at: Span;
}

export interface Assign {
  kind: 'assign';
  variable: Variable;
  value: Expr;
  at: Span;
}

/** A loop as it is written. */
export interface Source {
  node: Node;
  marker?: LoopMarker;
}

/** Nothing in its body changes its counter, start, bound or step. */
export interface For {
  kind: 'for';
  counter: Variable;
  start: Expr;
  test: '<' | '<=' | '>' | '>=';
  bound: Expr;
  /** Towards the bound. */
  step: Expr;
  /** The arrays that the bound was read from. */
  watched: Expr[];
  body: Stmt[];
  source: Source;
}

export type Label = Variable;

export type Stmt =
  | Assign
  | Store
  | For
  | { kind: 'if'; test: Expr; body: Stmt[]; otherwise: Stmt[] }
  /** Only a jump ends it. `why` says what kept it from being a `for`. */
  | { kind: 'repeat'; body: Stmt[]; source: Source; why: string }
  | { kind: 'block'; label: Label; body: Stmt[] }
  /** Leaves a block. */
  | { kind: 'jump'; label: Label; at: Span };

/** Why a loop stays as it is. With `other`, the two places depend on each other. */
export class Refusal {
  constructor(
    readonly reason: string,
    readonly at: Span,
    readonly other?: Span,
  ) {}
}

let variables = 0;
export const newVariable = (name: string, outer?: boolean): Variable => ({
  id: variables++,
  name,
  outer,
});

export const literal = (value: Literal): Expr => ({ kind: 'literal', value });
export const read = (variable: Variable): Expr => ({ kind: 'variable', variable });
export const op = (name: string, ...args: Expr[]): Expr => ({ kind: 'op', op: name, args });
export const assign = (variable: Variable, value: Expr, at: Span): Assign => ({
  kind: 'assign',
  variable,
  value,
  at,
});

export const numberIn = (expr: Expr): number | undefined =>
  expr.kind === 'literal' && typeof expr.value === 'number' ? expr.value : undefined;

/** `named` exists only in the type, so that a failed test does not rule out the other operators. */
export const isOp = (expr: Expr, ...names: string[]): expr is Expr & { kind: 'op'; named: true } =>
  expr.kind === 'op' && names.includes(expr.op);

export const isRead = (expr: Expr, variable: Variable): boolean =>
  expr.kind === 'variable' && expr.variable === variable;

export const COMPARISONS = ['<', '<=', '>', '>=', '===', '!==', '==', '!='];
export const BIT_OPS = ['&', '|', '^', '<<', '>>', '>>>', '~', 'Math.imul', 'Math.clz32'];
export const ROUNDINGS = ['Math.floor', 'Math.ceil', 'Math.trunc', 'Math.round'];

/** Arithmetic on integers, in which a 0 or a 1 can be left out. */
export function arithmetic(name: '+' | '-' | '*' | '/', a: Expr, b: Expr): Expr {
  const [x, y] = [numberIn(a), numberIn(b)];
  if (x !== undefined && y !== undefined)
    return literal({ '+': x + y, '-': x - y, '*': x * y || 0, '/': x / y }[name]);
  const neutral = name === '+' || name === '-' ? 0 : 1;
  if (y === neutral) return a;
  return x === neutral && (name === '+' || name === '*') ? b : op(name, a, b);
}

export const isDownward = ({ test }: For): boolean => test[0] === '>';

/** How far the counter has to go. */
export const distanceOf = (loop: For): Expr =>
  isDownward(loop)
    ? arithmetic('-', loop.start, loop.bound)
    : arithmetic('-', loop.bound, loop.start);

export function countOf(loop: For): Expr {
  const steps = arithmetic('/', distanceOf(loop), loop.step);
  const known = numberIn(steps);
  const inclusive = loop.test.length === 2;
  if (known !== undefined)
    return literal(Math.max(inclusive ? Math.floor(known) + 1 : Math.ceil(known), 0));
  const count = inclusive ? op('+', op('Math.floor', steps), literal(1)) : op('Math.ceil', steps);
  return op('whole', op('Math.max', count, literal(0)));
}

const whole = (expr: Expr): Expr => (expr.kind === 'literal' ? expr : op('whole', expr));

/** The counter's value after so many rounds. */
export const counterAfter = (loop: For, rounds: Expr): Expr =>
  arithmetic(
    isDownward(loop) ? '-' : '+',
    whole(loop.start),
    arithmetic('*', whole(loop.step), rounds),
  );

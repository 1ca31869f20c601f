import { constant, not, op } from '../ir/build';
import type { Expr, Span } from '../ir/nodes';
import { isComparison, type OpName } from '../ir/ops';
import type { Lowering } from './context';

const BINARY = new Map<string, OpName>(
  Object.entries({
    '+': 'add',
    '-': 'sub',
    '*': 'mul',
    '/': 'div',
    '%': 'rem',
    '&': 'bitAnd',
    '|': 'bitOr',
    '^': 'bitXor',
    '<<': 'shl',
    '>>': 'sar',
    '>>>': 'ushr',
    '<': 'lt',
    '<=': 'le',
    '>': 'gt',
    '>=': 'ge',
    '===': 'eq',
    '!==': 'ne',
    '==': 'eq',
    '!=': 'ne',
  } as const),
);

export const truthy = (value: Expr): Expr =>
  value.type === 'bool' ? value : op('truthy', [value], 'bool', value.at);

export const toNumber = (value: Expr): Expr => op('toNumber', [value], 'any', value.at);

const SMALL_POWERS = new Set([2, 3, 4]);

/** A small constant power is a product: faster, and exact on integers. */
export function power(cx: Lowering, base: Expr, exponent: Expr, at: Span): Expr {
  if (exponent.kind !== 'const' || base.kind === 'const' || !SMALL_POWERS.has(exponent.value)) {
    return op('pow', [base, exponent], 'any', at);
  }
  const factors = Array<Expr>(exponent.value).fill(cx.reusable(base, 'base'));
  return factors.reduce((a, b) => op('mul', [a, b], 'any', at));
}

/** Undefined for an operator that does not work on numbers. */
export function binary(
  cx: Lowering,
  operator: string,
  a: Expr,
  b: Expr,
  at: Span,
): Expr | undefined {
  if (operator === '**') return power(cx, a, b, at);
  const name = BINARY.get(operator);
  if (!name) return undefined;
  const loose = operator === '==' || operator === '!=';
  return op(name, loose ? [a, b].map(toNumber) : [a, b], isComparison(name) ? 'bool' : 'any', at);
}

export function unary(operator: string, value: Expr, at: Span): Expr | undefined {
  switch (operator) {
    case '!':
      return not(truthy(value));
    case '+':
      return toNumber(value);
    case '-':
      return op('neg', [value], 'any', at);
    case '~':
      return op('bitNot', [value], 'any', at);
    default:
      return undefined;
  }
}

/** Stands in for an expression that had an error, so that the rest is still checked. */
export const PLACEHOLDER: Expr = constant(1, 'any');

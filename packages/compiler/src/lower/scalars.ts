// Values as numbers and booleans.
import { isBigint } from '../analysis/bigints';
import { problem } from '../diagnostics/reporter';
import { scalar } from '../frontend/declared';
import { bigConstant } from '../ir/bigints';
import { BLANK, bool, constant, fail, op } from '../ir/build';
import { raw } from '../ir/formulas';
import type { Expr, Span } from '../ir/nodes';
import { capture } from './captures';
import type { Lowering } from './context';
import { presumedNumber } from './inputs/tables';
import { unboxed } from './objects/brands';
import { requireObject } from './objects/presence';
import { holdsNothing } from './shapes';
import { describe, isBox, isExpr, NEVER, type Value } from './values';

/** Code for a variant that never comes is fine. Should it run after all, the launch is rejected. */
export function present(cx: Lowering, value: Value): Value {
  if (value.kind !== 'void' || !value.absent) return value;
  cx.emit(fail(value.absent, [], 'absent'));
  return NEVER;
}

export function asScalar(cx: Lowering, value: Value, at: Span): Expr {
  if (isExpr(value)) return value;
  if (present(cx, value).kind === 'never') return BLANK;
  if (isBox(value)) return unboxed(cx, value, at);
  if (value.kind === 'record' && holdsNothing(value) && !value.frozen)
    return (requireObject(cx, value, at), BLANK);
  // The launch checks that it is a number.
  if (value.kind === 'undeclared' && value.path?.length) return presumedNumber(cx, value, at);
  if (value.kind === 'undeclared')
    return { ...(capture(cx, value, scalar('number'), at) as Expr), at };
  throw problem('type-mismatch', at, 'a number or a boolean', describe(value));
}

/** Evaluates a value now, so that later statements cannot change it. */
export const settled = (cx: Lowering, value: Value, name?: string): Value =>
  isExpr(value) ? cx.keep(value, name) : value;

export const truthy = (value: Expr): Expr =>
  value.type === 'bool'
    ? value
    : value.kind === 'const' && value.text !== undefined
      ? bool(!!value.text)
      : op('truthy', [value], 'bool', value.at);

export const toNumber = (value: Expr): Expr => op('toNumber', [value], 'any', value.at);

const SMALL_POWERS = new Set([2, 3, 4]);

/** A small constant power is a product: faster, and exact on integers. */
export function power(cx: Lowering, base: Expr, exponent: Expr, at: Span): Expr {
  const isSmall = exponent.kind === 'const' && SMALL_POWERS.has(exponent.value);
  const isConstant = base.kind === 'const' && exponent.kind === 'const';
  if ([base, exponent].some(isBigint) && !isSmall && !isConstant && !cx.setting.region)
    throw problem(
      'unsupported-syntax',
      at,
      'A power of a bigint, unless its exponent is 2n, 3n or 4n,',
      'Multiply in a loop, shift for a power of two, or look it up in a table.',
    );
  if (exponent.kind !== 'const' || base.kind === 'const' || !isSmall) {
    return op('pow', [base, exponent], 'any', at);
  }
  const factors = Array<Expr>(exponent.value).fill(cx.reusable(base, 'base'));
  // In a run of loops the base may be anything, and must be of the exponent's kind.
  if (cx.setting.region)
    factors[0] = exponent.big
      ? raw('mul', factors[0], bigConstant(1n))
      : raw('toNumber', factors[0]);
  const product = factors.reduce((a, b) => op('mul', [a, b], 'any', at));
  return product.kind === 'op' ? { ...product, power: exponent.value } : product;
}

/** Stands in for an expression that had an error, so that the rest is still checked. */
export const PLACEHOLDER: Expr = constant(1, 'any');

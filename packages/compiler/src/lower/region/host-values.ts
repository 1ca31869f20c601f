// In a kernel an expression is a number. In a run of loops it may be any of the host's values.
import { Refusal } from '../../diagnostics/refusal';
import { fail, when } from '../../ir/build';
import { isAny, raw } from '../../ir/formulas';
import { hostArray, isPath, member } from '../../ir/host';
import type { ArrayVariable, Expr, Span, Stmt, Variable } from '../../ir/nodes';
import { changedIn, mentions, slotsOf } from '../../ir/uses';
import { hasLoad, someStatement } from '../../ir/walk';
import type { Lowering } from '../context';
import { toNumber } from '../scalars';
import { isExpr, type Value } from '../values';

export const isHostValue = (cx: Lowering, value: Value): value is Expr & { host: true } =>
  !!cx.setting.region &&
  isExpr(value) &&
  (value.kind === 'read' || value.kind === 'load' || isAny(value, 'member', 'select'));

export function hostMember(object: Expr, name: string, at: Span): Expr {
  if (object.kind === 'load')
    throw new Refusal('it uses an array of objects, where typed arrays are needed', at);
  // The host would read an element that a device may have changed.
  if (/^\d+$/.test(name)) throw new Refusal('it has a string for an index', at);
  return { ...member(object, name), at };
}

export function hostElements(cx: Lowering, array: Expr, at: Span): ArrayVariable {
  if (array.kind === 'load')
    throw new Refusal('it uses an array of arrays, where one flat array is needed', at);
  return hostArray(isPath(array) ? array : cx.keep(array, 'array'));
}

/** The array as it is now, whatever its variable is assigned later. */
export function pinned<List extends Value>(cx: Lowering, list: List): List | ArrayVariable {
  if (list.kind !== 'array' || !list.source) return list;
  const isFixed = slotsOf(list.source).every((slot) => cx.fixed.has(slot as Variable));
  return isFixed ? list : hostArray(cx.keep(list.source, list.name));
}

export const hostNumber = (value: Expr): Expr =>
  value.kind === 'const' && (value.text ?? value.big) === undefined
    ? toNumber(value)
    : raw('toNumber', value);

export function looseEquality(args: Expr[], isNegated: boolean, at: Span): Expr {
  const test = { ...raw('looseEq', ...args), at };
  return isNegated ? raw('not', test) : test;
}

/** Ends the run if an object lacks this member, since a kernel has no `undefined` to give. */
export function requireMember(cx: Lowering, value: Value, name: string, at: Span): void {
  if (!isExpr(value)) throw new Refusal(`it reads \`${name}\` of an object that may lack it`, at);
  cx.emit(when(raw('isBlank', value), [fail(at, [], 'absent')], [], at));
}

/** A needless copy would hide a reduction, such as `sum += a[k++]`, from the analysis. */
export const mayChange = (statements: Stmt[], value: Expr): boolean =>
  mentions(value, changedIn(statements)) ||
  someStatement(
    statements,
    ({ kind }) => kind === 'recurse' || (kind === 'store' && hasLoad(value)),
  );

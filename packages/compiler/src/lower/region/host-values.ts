// In a kernel an expression is a number. In a run of loops it may be any of the host's values.
import { NODES, POSITION } from '@superstep/runtime';
import { Refusal } from '../../diagnostics/refusal';
import { bool, fail, op, when } from '../../ir/build';
import { isAny, literal, numberIn, raw } from '../../ir/formulas';
import { CELLS, CODE, EACH, hostArray, isPath, member, methodIn } from '../../ir/host';
import type { ArrayVariable, Const, Expr, Op, Span, Stmt, Store, Variable } from '../../ir/nodes';
import { changedIn, mentions, slotsOf } from '../../ir/uses';
import { contains, hasLoad, someStatement } from '../../ir/walk';
import { printExpression } from '../../output/expressions';
import type { Lowering } from '../context';
import { codeOf } from '../objects/presence';
import { toNumber } from '../scalars';
import { isExpr, type Place, type Value } from '../values';

export const isHostValue = (cx: Lowering, value: Value): value is Expr & { host: true } =>
  !!cx.setting.region &&
  isExpr(value) &&
  (value.kind === 'read' || value.kind === 'load' || isAny(value, 'member', 'select'));

/** In a run of loops, undefined and null can be expressions. Only a record's place or a code can hold one. */
export const orNothing = (cx: Lowering, value: Value): Value =>
  cx.setting.region && value.kind === 'void' && !value.absent
    ? raw('nothing', codeOf(value))
    : value;

/** The places of `a?.b` and `a?.[i]`, for edges.ts. */
export const optionalReads = new WeakSet<Span>();

export function refuseCopy(at: Span): never {
  throw new Refusal(
    [
      'it copies an object from outside, or chooses between one and an object that it makes',
      'Name the members.',
    ],
    at,
  );
}

export function hostMember(object: Expr, name: string, at: Span): Expr {
  // The host would read an element that a device may have changed.
  if (/^\d+$/.test(name) || [EACH, CODE, CELLS, NODES, POSITION].includes(name) || methodIn(name))
    throw new Refusal(['it has a string for an index', 'Use a number.'], at);
  return { ...member(object, name), at };
}

/** The variable from outside that a value comes from, for its types, and the steps from there. */
export function originOf(
  cx: Lowering,
  value: Expr,
  steps: string[] = [],
): [Variable['outer'], string[]] | undefined {
  if (isAny(value, 'member'))
    return originOf(cx, value.args[0], [(value.args[1] as Const).text!, ...steps]);
  if (value.kind === 'load')
    return value.array.source && originOf(cx, value.array.source, [EACH, ...steps]);
  if (value.kind !== 'read') return undefined;
  const definition = cx.fixed.get(value.variable);
  return definition ? originOf(cx, definition, steps) : [value.variable.outer, steps];
}

type StatedNames = ReturnType<NonNullable<NonNullable<Variable['outer']>['namesAt']>>;

export function statedNames(cx: Lowering, value: Expr): StatedNames {
  const [outer, steps] = originOf(cx, value) ?? [];
  return outer?.namesAt?.(steps!) ?? {};
}

/** What the source says that `typeof` gives. */
export function statedType(cx: Lowering, value: Expr): string | undefined {
  const [outer, steps] = originOf(cx, value) ?? [];
  return outer?.typeAt?.(steps!);
}

/** Whether arithmetic gives it, and surely as a number. A sum may be of strings, and a product of bigints. */
export function isComputed(cx: Lowering, value: Expr): boolean {
  const definition = value.kind === 'read' && cx.fixed.get(value.variable);
  if (definition) return isComputed(cx, definition);
  if (value.kind !== 'op') return numberIn(value) !== undefined;
  const isNumber = (arg: Expr): boolean => statedType(cx, arg) === 'number' || isComputed(cx, arg);
  if (value.op === 'add') return value.args.every(isNumber);
  if (/^(sub|mul|div|rem|neg|pow)$/.test(value.op)) return value.args.some(isNumber);
  return Object.hasOwn(Math, value.op);
}

/** Refuses what would take a string from outside for a number, since no guard could ever pass. */
export function checkNotText(cx: Lowering, value: Expr, use: string, at: Span): void {
  if (cx.setting.region && statedType(cx, value) === 'string')
    throw new Refusal(
      [
        `it ${use} the string \`${printExpression(value)}\`, and a device can only tell whether two are equal`,
        'Turn the strings into numbers before the loop.',
      ],
      at,
    );
}

/** `+flag` for a boolean from outside. Any other value ends the run. */
export function numberOfFlag(cx: Lowering, given: Expr, at: Span): Expr | undefined {
  if (!cx.setting.region || statedType(cx, given) !== 'boolean') return undefined;
  const value = cx.keep(given, 'flag');
  const [isTrue, isFalse] = [true, false].map((one) => op('eq', [value, bool(one)], 'bool', at));
  cx.emit(when(raw('not', raw('or', isTrue, isFalse)), [fail(at, [], 'absent')], [], at));
  return raw('select', isTrue, literal(1), literal(0));
}

/** Whether it is a record's member that is said to be a number. Its column tests that. */
export function isNumberOfRecord(cx: Lowering, value: Value): value is Expr & { number: true } {
  const [outer, steps] = (isHostValue(cx, value) && originOf(cx, value)) || [];
  return !!steps?.includes(EACH) && outer?.typeAt?.(steps) === 'number';
}

export function holdsBooleans(cx: Lowering, { source }: ArrayVariable): boolean {
  const [outer, steps] = (source && originOf(cx, source)) ?? [];
  return !!outer?.hasBooleansAt?.(steps!);
}

export const hostElements = (cx: Lowering, array: Expr): ArrayVariable =>
  hostArray(isPath(array) ? array : cx.keep(array, 'array'));

/** A member is assigned as an element whose index is its name. records.ts finds what the object is. */
export function hostPlace(cx: Lowering, object: Expr, name: string, at: Span): Place {
  const [, index] = (hostMember(object, name, at) as Op).args;
  // The value may replace the member that leads to the object.
  const owner = isAny(object, 'member') ? cx.keep(object, 'object') : object;
  return { kind: 'place', array: hostElements(cx, owner), index, at };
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

const namesMember = ({ index }: Store): boolean =>
  index.kind === 'const' && index.text !== undefined;

const hasMember = (value: Expr): boolean => contains(value, (part) => isAny(part, 'member'));

/** A needless copy would hide a reduction, such as `sum += a[k++]`, from the analysis. */
export const mayChange = (statements: Stmt[], value: Expr): boolean =>
  mentions(value, changedIn(statements)) ||
  someStatement(
    statements,
    (stmt) =>
      stmt.kind === 'recurse' ||
      (stmt.kind === 'store' && (hasLoad(value) || (namesMember(stmt) && hasMember(value)))),
  );

// `undefined` and `null`. Mostly the build knows which a value is. Where an object may be either, it
// has one more member, which is 0 while the object is there.
import { MISSING } from '@superstep/runtime';
import { problem } from '../../diagnostics/reporter';
import { bool, constant, declare, fail, not, op, variable, when } from '../../ir/build';
import { raw } from '../../ir/formulas';
import type { Expr, Span } from '../../ir/nodes';
import type { Lowering } from '../context';
import { isHostValue } from '../region/host-values';
import { asScalar, toNumber, truthy } from '../scalars';
import { brandsOf, holdsNothing, MAYBE_NUMBER } from '../shapes';
import {
  ABSENCE,
  INDEX,
  isBox,
  isExpr,
  isSame,
  isScalar,
  VALUE,
  type RecordValue,
  type Value,
} from '../values';
import { numberOf } from './brands';
import { touch, valueIn } from './cells';
import { sameElement } from './identity';
import { allowUndefined } from './lacking';

type Nothing = Extract<Value, { kind: 'void' }>;

export const codeOf = ({ isNull }: Nothing): Expr =>
  constant(isNull ? MISSING.null : MISSING.undefined, 'any');

export const NO_KEY = constant(MISSING.key, 'any');

/** To read a member that is not there gives `undefined`, and to store that makes a key. */
export const asValue = (code: Expr): Expr =>
  code.kind === 'const' && code.value !== MISSING.key
    ? code
    : op('select', [op('eq', [code, NO_KEY], 'bool'), codeOf({ kind: 'void' }), code], 'any');

/** What a member or an element gives when it is read. */
export const asRead = <Read extends Value>(value: Read): Read =>
  value.kind === 'record' && value.members.has(ABSENCE) ? { ...value, isRead: true } : value;

/** `undefined` or `null`, in the form that can be copied into an object's cells. */
export const asRecord = (nothing: Nothing): RecordValue => ({
  kind: 'record',
  key: '',
  members: new Map([[ABSENCE, codeOf(nothing)]]),
  holder: { name: 'undefined', isNothing: true },
  frozen: 'it is undefined',
});

/** A member that its object lacks, in the same form. */
export const withoutKey = (): RecordValue => ({
  ...asRecord({ kind: 'void' }),
  members: new Map([[ABSENCE, NO_KEY]]),
});

/** Rejects the launch if an object is not there, where JavaScript would throw. */
export function requireObject(cx: Lowering, record: RecordValue, at: Span): void {
  const flag = record.members.get(ABSENCE);
  if (flag) cx.emit(when(truthy(valueIn(flag, at) as Expr), [fail(at, [], 'absent')], [], at));
}

/** The same value, which is known to be there. The launch is rejected if it is not. */
export function narrowed(cx: Lowering, record: RecordValue, at: Span): Value {
  if (!record.members.has(ABSENCE) || holdsNothing(record)) return record;
  if (isBox(record)) return asScalar(cx, record, at);
  requireObject(cx, record, at);
  const members = new Map([...record.members].filter(([name]) => name !== ABSENCE));
  const partial = new Set([...(record.partial ?? [])].filter((name) => name !== ABSENCE));
  return { ...record, members, partial, unset: false };
}

function comesFromArray(cx: Lowering, expr: Expr): boolean {
  // Only its caller knows, and the error has the call inlined.
  if (expr.kind === 'read' && cx.parameters.has(expr.variable)) return true;
  const definition = expr.kind === 'read' && cx.fixed.get(expr.variable);
  return definition ? comesFromArray(cx, definition) : expr.kind === 'load' && !expr.array.owner;
}

/** Whether a value is undefined, or null, or with no `code` either. */
export function isNothing(cx: Lowering, value: Value, at: Span, code?: Expr): Expr {
  const is = (own: Expr): Expr => (code ? op('eq', [asValue(own), code], 'bool', at) : truthy(own));
  allowUndefined(cx, value);
  if (value.kind === 'void') return is(codeOf(value));
  if (isHostValue(cx, value)) return raw('isNothing', value, code ?? constant(0, 'any'));
  if (isExpr(value) && comesFromArray(cx, value)) {
    throw problem(
      'unsupported-syntax',
      at,
      'A test of an element for undefined',
      'Test the index, or write `array[i] ?? fallback`.',
    );
  }
  if (value.kind === 'undeclared') asScalar(cx, value, at);
  if (value.kind === 'read' && cx.unset.has(value.variable))
    cx.decisions.grow(cx.keys.get(value.variable)!, MAYBE_NUMBER);
  // A number is never nothing. Reading it has the build refuse one that may be unassigned.
  if (isExpr(value) && value.kind !== 'const')
    cx.emit(declare(variable('tested', value.type), value, at));
  if (value.kind !== 'record') return bool(false);
  const flag = value.members.get(ABSENCE);
  touch(cx, value, 'read', at, ABSENCE);
  if (value.unset && !flag)
    cx.decisions.grow(value.key, {
      members: new Map([[ABSENCE, null]]),
      partial: new Set([ABSENCE]),
    });
  const { element } = value;
  const own = flag ? is(valueIn(flag, at) as Expr) : bool(false);
  if (!element) return own;
  const inside = op('within', [element.position.kept, element.length], 'bool', at);
  return op('select', [inside, own, is(codeOf({ kind: 'void' }))], 'bool', at);
}

export function isTruthy(cx: Lowering, value: Value, at: Span): Expr {
  allowUndefined(cx, value);
  if (isExpr(value) || value.kind === 'undeclared' || value.kind === 'never')
    return truthy(asScalar(cx, value, at));
  const isThere = not(isNothing(cx, value, at));
  return isBox(value)
    ? op('and', [isThere, truthy(numberOf(cx, value, VALUE, at))], 'bool', at)
    : isThere;
}

/** For two values of which each may be nothing, and is otherwise told by one number. */
function sameNumber(cx: Lowering, pair: Value[], name: string, strict: boolean, at: Span): Expr {
  const [codes, numbers] = [ABSENCE, name].map((member) =>
    pair.map((value) => {
      if (value.kind !== 'record')
        return member === name ? asScalar(cx, value, at) : constant(0, 'any');
      return value.members.has(member) ? numberOf(cx, value, member, at) : constant(0, 'any');
    }),
  );
  const alike = op('eq', codes.map(strict ? asValue : truthy), 'bool', at);
  const equal = op('eq', strict ? numbers : numbers.map(toNumber), 'bool', at);
  return op('and', [alike, op('or', [truthy(codes[0]), equal], 'bool', at)], 'bool', at);
}

/** `a === b`, where one is no number. Undefined if both are. */
export function sameObject(
  cx: Lowering,
  a: Value,
  b: Value,
  strict: boolean,
  at: Span,
): Expr | undefined {
  if (a.kind === 'void' || b.kind === 'void') {
    const [nothing, other] = (b.kind === 'void' ? [b, a] : [a, b]) as [Nothing, Value];
    return isNothing(cx, other, at, strict ? codeOf(nothing) : undefined);
  }
  if ([a, b].some(isBox) && [a, b].every((value) => isBox(value) || isScalar(value)))
    return sameNumber(cx, [a, b], VALUE, strict, at);
  if (a.kind !== 'record' || b.kind !== 'record') return undefined;
  const [brand, ...others] = new Set([a, b].flatMap(brandsOf));
  if (brand?.kind === 'link' && others.length === 0)
    return sameNumber(cx, [a, b], INDEX, strict, at);
  if (a.born && b.born) return bool(isSame(a, b));
  return sameElement(cx, a, b, at);
}

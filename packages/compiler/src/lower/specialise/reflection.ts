// `typeof`, `Array.isArray` and the functions of `Object`. The build knows most of their answers.
import { Refusal } from '../../diagnostics/refusal';
import { problem } from '../../diagnostics/reporter';
import { isPrivate } from '../../frontend/classes';
import { bool, op, text } from '../../ir/build';
import { sameExpression } from '../../ir/compare';
import { isAny } from '../../ir/formulas';
import { isBig, type Expr, type Span, type Stmt } from '../../ir/nodes';
import { slotRead, valuesBySlot, type Slot } from '../../ir/walk';
import type { Lowering } from '../context';
import { elementTypeOf } from '../lists/primitives';
import { dispatch, numberOf } from '../objects/brands';
import { arrayLiteral } from '../objects/collections';
import { isList, namesIn } from '../objects/elements';
import { chooseValue } from '../objects/joins';
import { allowUndefined } from '../objects/lacking';
import { hasKnownKeys } from '../objects/order';
import { codeOf, isNothing } from '../objects/presence';
import { getMember, tupleOf } from '../objects/records';
import { requireWithin } from '../objects/slices';
import { isHostValue } from '../region/host-values';
import { asScalar, settled } from '../scalars';
import { holdsNothing } from '../shapes';
import {
  ABSENCE,
  describe,
  isExpr,
  VALUE,
  type RecordValue,
  type Signature,
  type Value,
} from '../values';
import { assignMember } from './properties';

const OTHER_TYPES = ['boolean', 'string', 'bigint'] as const;
type Primitive = 'number' | (typeof OTHER_TYPES)[number];

/** A `typeof` of what may be a number. Which it is shows once all that its variables get is known. */
export interface TypeQuestion {
  key: string;
  value: Expr;
  answer: Primitive;
  at: Span;
}

const ON_BIGINTS = /^(add|sub|mul|div|rem|neg|bit\w+|shl|sar|toNumber)$/;

/** Undefined stands for what only a caller knows. */
function typesOf(
  expr: Expr,
  values: Map<Slot, Expr[]>,
  seen = new Set<Slot>(),
): (Primitive | undefined)[] {
  const inside = (parts: Expr[]): (Primitive | undefined)[] =>
    parts.flatMap((part) => typesOf(part, values, seen));
  if (expr.kind === 'const' && expr.neutral) return [];
  if (expr.type === 'bool') return ['boolean'];
  if (expr.kind === 'const')
    return [expr.text !== undefined ? 'string' : expr.big !== undefined ? 'bigint' : 'number'];
  if (isBig(expr.type) || isAny(expr, 'bigOf')) return ['bigint'];
  if (isAny(expr, 'select')) return inside(expr.args.slice(1));
  if (expr.kind === 'op' && ON_BIGINTS.test(expr.op))
    return inside(expr.args).map((type) => (type === 'boolean' ? 'number' : type));
  const slot = slotRead(expr);
  if (!slot) return ['number'];
  const stated =
    slot.annotation ?? (slot.kind === 'array' && !slot.literal ? slot.element : undefined);
  if (stated)
    return [
      stated === 'text'
        ? 'string'
        : stated === 'boolean'
          ? stated
          : isBig(stated)
            ? 'bigint'
            : 'number',
    ];
  if (seen.has(slot)) return [];
  seen.add(slot);
  return values.has(slot) ? inside(values.get(slot)!) : [undefined];
}

/** Has the next attempt correct each answer that was wrong. */
export function checkTypeQuestions(cx: Lowering, body: Stmt[]): void {
  if (cx.typeQuestions.length === 0) return;
  const values = valuesBySlot([...cx.outside.tableStatements, ...body]);
  for (const { key, value, answer, at } of cx.typeQuestions) {
    const types = new Set(typesOf(value, values));
    const [type] = types;
    if (types.size === 0 || (types.size === 1 && type === answer)) continue;
    if (types.size === 1 && type && type !== 'number' && cx.decisions.set(type, key)) continue;
    const what = '`typeof` of a value that may be of several types';
    cx.reporter.report(
      problem('unsupported-syntax', at, what, 'Keep each type in a variable of its own.'),
    );
  }
}

function primitiveType(cx: Lowering, value: Expr, at: Span): Expr {
  if (value.kind === 'const') return text(typesOf(value, new Map())[0] ?? 'number');
  const key = `${cx.keyOf(at)} typeof`;
  const answer = OTHER_TYPES.find((type) => cx.decisions.is(type, key)) ?? 'number';
  cx.typeQuestions.push({ key, value, answer, at });
  cx.undo.push(() => cx.typeQuestions.pop());
  return text(answer);
}

function known(cx: Lowering, value: Value, at: Span): Value {
  if (isHostValue(cx, value))
    throw new Refusal(
      [
        'it asks for the type of a value from outside',
        'Give that value one type, or test it before the loop.',
      ],
      at,
    );
  return value.kind === 'undeclared' && !value.path ? asScalar(cx, value, at) : value;
}

/** Gives `whenThere` the value with its one brand, unless it is undefined or null. */
function ifThere(
  cx: Lowering,
  record: RecordValue,
  at: Span,
  otherwise: () => Value,
  whenThere: (one: RecordValue) => Value,
): Value {
  if (holdsNothing(record)) return otherwise();
  if (!record.members.has(ABSENCE) && !record.unset) {
    // As for a number, an element that is not there rejects the launch.
    if (record.element) requireWithin(cx, record.element.position.kept, record.element.length, at);
    const answers: Value[] = [];
    const [choice, answer] = cx.aside(() =>
      dispatch(cx, record, at, (one) => answers[answers.push(whenThere(one)) - 1]),
    );
    // If all that it may be agree, the other branch of a test must not be compiled.
    const [first] = answers;
    if (
      answers.length > 1 &&
      answers.every((one) => isExpr(one) && sameExpression(one, first as Expr))
    )
      return first;
    cx.emit(...choice);
    return answer;
  }
  return chooseValue(
    cx,
    isNothing(cx, record, at),
    otherwise,
    () => dispatch(cx, record, at, whenThere),
    at,
  );
}

export function typeOf(cx: Lowering, given: Value, at: Span): Value {
  const stated = isExpr(given) && cx.setting.region?.methods.typeOf(cx, given, at);
  if (stated) return stated;
  const value = known(cx, given, at);
  if (value.kind === 'never') return value;
  if (value.kind === 'void') return text(value.isNull ? 'object' : 'undefined');
  allowUndefined(cx, value);
  if (value.kind === 'function') return text('function');
  if (value.kind === 'intrinsic')
    return text(
      /^(Math|console|Atomics|superstep\.\w+(Idx|Dim))$/.test(value.name) ? 'object' : 'function',
    );
  if (value.kind === 'undeclared' && value.path?.length)
    return primitiveType(cx, asScalar(cx, value, at), at);
  if (isExpr(value)) {
    // A read outside an array must still be rejected, and a variable with no value may be undefined.
    if (value.kind === 'read' && cx.unset.has(value.variable)) isNothing(cx, value, at);
    return primitiveType(cx, cx.keep(value, 'tested'), at);
  }
  if (value.kind !== 'record') return text('object');
  const ofNothing = (): Value =>
    op(
      'select',
      [isNothing(cx, value, at, codeOf({ kind: 'void' })), text('undefined'), text('object')],
      'any',
      at,
    );
  const possible: Expr[] = [text('undefined'), text('object')];
  const type = ifThere(cx, value, at, ofNothing, (one) => {
    const kind = one.brands?.[0].kind;
    possible.push(
      kind === 'box'
        ? primitiveType(cx, numberOf(cx, one, VALUE, at), at)
        : text(kind === 'function' ? kind : 'object'),
    );
    return possible.at(-1)!;
  });
  possibleTypes.set(type, possible);
  return type;
}

/** All that a `typeof` may give, where that is chosen at run time. */
const possibleTypes = new WeakMap<Value, Expr[]>();

/** Whether one is a `typeof` that can never give the other, so that code for that type must not be compiled. */
export const isNeverOfType = (type: Value, name: Value): boolean =>
  name.kind === 'const' &&
  name.text !== undefined &&
  !!possibleTypes.get(type)?.every((one) => !sameExpression(one, name));

function isArray(cx: Lowering, [given]: Value[], at: Span): Value {
  const value = known(cx, given, at);
  if (value.kind === 'undeclared') throw problem('missing-type', at, value.name);
  const test = (one: Value): Value => bool(isList(one) && !elementTypeOf(cx, one, at));
  return value.kind === 'record' ? ifThere(cx, value, at, () => bool(false), test) : test(value);
}

/** In JavaScript's order. An object from outside may have members that its type does not name, and a copy another order. */
function keysOf(cx: Lowering, object: Value, at: Span): string[] {
  if (object.kind !== 'record' || isList(object))
    throw problem('type-mismatch', at, 'an object that is no array', describe(object));
  if (!hasKnownKeys(cx, object)) {
    const what =
      'Listing the members of an object that comes from outside, gains members or may have them in several orders';
    throw problem(
      'unsupported-syntax',
      at,
      what,
      "Go through a list of the names, as in ['x', 'y'] as const.",
    );
  }
  const names = namesIn(object).filter((name) => !(object.brands && isPrivate(name)));
  return Object.keys(Object.fromEntries(names.map((name) => [name, true])));
}

const listing = (
  item: (cx: Lowering, name: string, value: () => Value, at: Span) => Value,
): Signature => ({
  arity: 1,
  lower(cx, [object], at) {
    const items = keysOf(cx, object, at).map((name, i) =>
      cx.apart(i, () =>
        item(cx, name, () => settled(cx, getMember(cx, object as RecordValue, name, at)), at),
      ),
    );
    return arrayLiteral(cx, items, at);
  },
});

function assignAll(cx: Lowering, [target, ...sources]: Value[], at: Span): Value {
  for (const source of sources.filter(({ kind }) => kind !== 'void'))
    for (const name of keysOf(cx, source, at))
      assignMember(cx, target, name, getMember(cx, source as RecordValue, name, at), at);
  return target;
}

const REFLECTION: Record<string, Signature> = {
  'Array.isArray': { arity: 1, lower: isArray },
  'Object.assign': { lower: assignAll },
  'Object.keys': listing((_, name) => text(name)),
  'Object.values': listing((_, __, value) => value()),
  'Object.entries': listing((cx, name, value, at) => tupleOf(cx, [text(name), value()], at)),
};

export const reflection = (name: string): Signature | undefined =>
  Object.hasOwn(REFLECTION, name) ? REFLECTION[name] : undefined;

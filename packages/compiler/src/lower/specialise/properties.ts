// Reading and assigning `object.name`, whatever the object is.
import { problem } from '../../diagnostics/reporter';
import { isPrivate } from '../../frontend/classes';
import { fieldOfClass } from '../../frontend/declared';
import { bool, not, op } from '../../ir/build';
import type { Expr, Span } from '../../ir/nodes';
import { getOrInsert } from '../../maps';
import { bufferOf } from '../bit-casts';
import { intrinsicMember } from '../builtins/intrinsics';
import type { Lowering } from '../context';
import { undeclaredMember } from '../inputs/tables';
import { dispatch, followed } from '../objects/brands';
import { refuseCarried, touch, valueIn } from '../objects/cells';
import { isList, sizeOfValue } from '../objects/elements';
import { shorten } from '../objects/growable';
import { NO_KEY, requireObject } from '../objects/presence';
import { getMember, setMember } from '../objects/records';
import { lacks } from '../objects/variants';
import { readHostMember } from '../region/host-calls';
import { isHostValue } from '../region/host-values';
import { asScalar, present, settled, truthy } from '../scalars';
import { brandsOf } from '../shapes';
import {
  ABSENCE,
  describe,
  isBox,
  isView,
  mayBeNarrowed,
  NEVER,
  VOID,
  type Brand,
  type RecordValue,
  type Value,
} from '../values';
import { findProperty, staticField, type Found } from './classes';
import { namespaceMember } from './outer';

/** The property that an object has from its class. `home` is what `super` stands for. */
export function propertyOf(
  cx: Lowering,
  object: Value,
  name: string,
  home?: Value,
): Found | undefined {
  const isStatic = object.kind === 'function';
  const [brand] = object.kind === 'record' ? brandsOf(object) : [];
  const made = home ?? (isStatic ? object : brand?.kind === 'instance' ? brand.class : undefined);
  return made?.kind === 'function'
    ? findProperty(cx, made, isStatic ? 'statics' : 'properties', name)
    : undefined;
}

/** Runs `action` on the object itself, with only the one brand that it has, wherever that matters to this name. */
export function withOneBrand(
  cx: Lowering,
  object: Value,
  name: string,
  at: Span,
  action: (object: Value) => Value,
): Value {
  if (object.kind !== 'record' || !object.brands) return action(object);
  const matters = (brand: Brand): boolean =>
    brand.kind === 'instance'
      ? !!findProperty(cx, brand.class, 'properties', name)
      : brand.kind !== 'plain';
  if (!object.brands.some(matters)) return action(object);
  return dispatch(cx, object, at, (narrowed, brand) =>
    brand.kind === 'link'
      ? withOneBrand(cx, followed(cx, narrowed, brand, at), name, at, action)
      : action(narrowed),
  );
}

/** The member that holds a field, for a record with one brand. */
function heldAs(record: RecordValue, name: string): string {
  const own = record.brands?.length === 1 && fieldOfClass(name, record.brands[0].tag);
  return own && record.members.has(own) ? own : name;
}

function ownMember(cx: Lowering, object: Value, name: string, at: Span, home?: Value): Value {
  if (isHostValue(cx, object)) return readHostMember(cx, { object, name, isInherited: !!home, at });
  const found = propertyOf(cx, object, name, home);
  if (found?.get) return cx.call({ callee: found.get, receiver: object, args: [], at });
  if (found?.field) return staticField(cx, found, name, at);
  if (found?.method && !home && object.kind === 'record' && !object.born && !isPrivate(name)) {
    const methods = (cx.outside.boundary.methods ??= new Map());
    getOrInsert(methods, brandsOf(object)[0].tag, () => new Set<string>()).add(name);
  }
  if (found) return found.method ?? VOID;
  if (object.kind === 'intrinsic') return intrinsicMember(cx, object, name, at);
  if (object.kind === 'record' && !isView(object) && !isBox(object)) {
    const [brand] = brandsOf(object);
    if (name !== 'constructor' || brand?.kind !== 'instance')
      return getMember(cx, object, heldAs(object, name), at);
    return dispatch(cx, object, at, (_, own) => (own.kind === 'instance' ? own.class : VOID));
  }
  if (mayBeNarrowed(object) && !(name in Number.prototype)) return { kind: 'void', absent: at };
  if (object.kind === 'namespace') return namespaceMember(cx, object, name, at);
  if (present(cx, object).kind === 'never') return NEVER;
  if (object.kind === 'undeclared') return undeclaredMember(object, name);
  if (name === 'buffer' && isList(object)) return bufferOf(cx, object, at);
  if (name === 'length') return sizeOfValue(cx, object, at);
  const fix = isList(object)
    ? 'An array has elements, a length, and methods that can only be called.'
    : object.kind === 'function' && object.function.class
      ? 'Declare it in the class, as a static member.'
      : 'Only an object has members. If this is an element of an array with no written type, give that array one.';
  throw problem('unsupported-syntax', at, `The property \`${name}\` of ${describe(object)}`, fix);
}

export function memberOf(cx: Lowering, object: Value, name: string, at: Span, home?: Value): Value {
  if (home || isView(object)) return ownMember(cx, object, name, at, home);
  return withOneBrand(cx, object, name, at, (one) => ownMember(cx, one, name, at));
}

export function assignMember(
  cx: Lowering,
  object: Value,
  name: string,
  given: Value,
  at: Span,
  home?: Value,
): void {
  const refuse = (reason: string): never => {
    throw problem('read-only', at, cx.reporter.text(at), reason);
  };
  const value =
    object.kind === 'record' && brandsOf(object).length > 1 ? settled(cx, given) : given;
  function assignOwn(one: Value): Value {
    const found = propertyOf(cx, one, name, home);
    if (found?.set) cx.call({ callee: found.set, receiver: one, args: [value], at });
    else if (one.kind === 'function') refuse('all threads share the members of a class');
    else if (found) refuse(found.get ? 'it has no setter' : 'it is a method');
    else if (name === 'length' && isList(one) && !cx.setting.interprets)
      shorten(cx, one, asScalar(cx, value, at), at);
    else if (one.kind === 'record' && !isView(one))
      setMember(cx, one, heldAs(one, name), value, at);
    else refuse('only variables, elements and the members of objects made in the kernel can be');
    return VOID;
  }
  if (home) assignOwn(object);
  else withOneBrand(cx, object, name, at, assignOwn);
}

/** `name in object`. */
export function hasMember(cx: Lowering, object: Value, name: string, at: Span): Expr {
  if (object.kind !== 'record' || isList(object))
    throw problem('type-mismatch', at, 'an object', describe(object));
  const test = (one: Value): Value => {
    const record = one as RecordValue;
    const cell = record.members.get(name);
    const absence = cell?.kind === 'record' && !cell.isRead && cell.members.get(ABSENCE);
    if (absence && !record.born && cx.setting.region)
      throw problem(
        'unsupported-syntax',
        at,
        '`in` for an optional member',
        'Compare it with undefined.',
      );
    if (cell?.kind === 'broken') throw cell.problem;
    refuseCarried(cell, at);
    requireObject(cx, record, at);
    if (propertyOf(cx, record, name) || name in {}) return bool(true);
    const has = not(lacks(record, name, at));
    if (!absence) return has;
    touch(cx, record, 'read', at, name);
    return op(
      'and',
      [has, op('ne', [valueIn(absence, at) as Expr, NO_KEY], 'bool', at)],
      'bool',
      at,
    );
  };
  return truthy(asScalar(cx, withOneBrand(cx, object, name, at, test), at));
}

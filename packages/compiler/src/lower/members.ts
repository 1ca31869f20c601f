// Reading `object.name` and `array[index]`, whatever the object is.
import type { NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { problem } from '../diagnostics/reporter';
import { block, constant, fail, jump, lengthOf, op, text, when } from '../ir/build';
import type { ArrayVariable, Expr, Span } from '../ir/nodes';
import { spanOf } from '../frontend/parse';
import { asArray, elementOf } from './arrays';
import { memberSource } from './captures';
import { isUniform, recordAt, tableOf } from './collections';
import { child, type Lowering } from './context';
import { meet, type Arm } from './copies';
import { lowerScalar, lowerValue } from './expressions';
import { namespaceMember } from './imports';
import { intrinsicMember } from './intrinsics';
import { CONSTANT, getMember, present, refer, tupleOf } from './records';
import { unsupported } from './unsupported';
import { ABSENCE, describe, NEVER, type Collection, type RecordValue, type Value } from './values';

export type Indexable = ArrayVariable | Collection | RecordValue;

export const isMember = (path: NodePath): boolean =>
  path.isMemberExpression() || path.isOptionalMemberExpression();

const constantKey = (key: Expr): string | undefined =>
  key.kind === 'const' && key.type !== 'bool' ? (key.text ?? String(key.value)) : undefined;

/** The name of a property in an object literal or pattern. */
export function keyName(cx: Lowering, property: NodePath): string {
  const { key, computed } = property.node as t.ObjectProperty;
  const name =
    !computed && key.type === 'Identifier'
      ? key.name
      : constantKey(lowerScalar(cx, child(property, 'key')));
  if (name === undefined)
    throw unsupported(
      key,
      'A name that is computed at run time',
      'Use a constant name, or an array.',
    );
  return name;
}

/** The two parts of a member expression. The key is a name wherever the build can tell it. */
export function lowerAccess(cx: Lowering, path: NodePath): [Value, string | Expr] {
  const { property, computed } = path.node as t.MemberExpression;
  const given = lowerValue(cx, child(path, 'object'));
  const object = path.isOptionalMemberExpression() ? given : present(cx, given);
  if (!computed && property.type === 'Identifier') return [object, property.name];
  const key = { ...lowerScalar(cx, child(path, 'property')), at: spanOf(property) };
  const name = constantKey(key);
  const named =
    object.kind === 'record'
      ? !object.tuple || object.members.has(name!)
      : key.kind === 'const' && key.text !== undefined;
  return [object, named && name !== undefined ? name : key];
}

export function memberOf(cx: Lowering, object: Value, name: string, at: Span): Value {
  if (object.kind === 'intrinsic') return intrinsicMember(cx, object, name, at);
  if (object.kind === 'record') return getMember(cx, object, name, at);
  if (object.kind === 'namespace') return namespaceMember(cx, object, name, at);
  if (present(cx, object).kind === 'never') return NEVER;
  if (object.kind === 'undeclared') return { ...object, ...memberSource(object, name) };
  if (name === 'length') return sizeOf(indexable(cx, object, at));
  const fix =
    object.kind === 'array' || object.kind === 'collection'
      ? 'An array has only elements and a length. Write a loop.'
      : 'Only an object has members.';
  throw problem('unsupported-syntax', at, `The property \`${name}\` of ${describe(object)}`, fix);
}

/** Readies a value for an index that is not known at build time. If `keyed`, any object will do. */
export function indexable(cx: Lowering, value: Value, at: Span, keyed = false): Indexable {
  if (value.kind === 'collection') return value;
  if (present(cx, value).kind === 'never') return tupleOf(cx, [], at);
  if (value.kind === 'record' && keyed && !value.tuple) return value;
  if (value.kind !== 'record' || !value.tuple) return asArray(value, at);
  if (!isUniform(value)) return value;
  if (value.frozen === CONSTANT && !value.element) return tableOf(cx, value, at) as Indexable;
  if (value.literal) cx.findings.holdLiteral(value.key, 'array');
  return value;
}

export function sizeOf(list: Indexable): Expr {
  if (list.kind === 'record') return constant(list.members.size, 'any');
  if (list.kind === 'collection') return list.length;
  list.growthVisible = list.literal;
  return lengthOf(list);
}

/** Runs `action` for the member of a tuple or an object that an index picks, and gives its value. */
export function forElement(
  cx: Lowering,
  tuple: RecordValue,
  given: Expr,
  at: Span,
  action: (name: string) => Value,
): Value {
  const index = cx.keep(given, 'index');
  const label = { name: 'element' };
  const names = [...tuple.members.keys()].filter((name) => name !== ABSENCE);
  const keyOf = (name: string): Expr =>
    String(Number(name)) === name ? constant(Number(name), 'any') : text(name);
  const arms = names.map((name): Arm => {
    cx.spend(at);
    const [statements, value] = cx.aside(() => action(name));
    return { statements, value, at };
  });
  const result = meet(cx, [...arms, { statements: [], value: NEVER, at }], 'element', at);
  const tests = arms.map(({ statements }, i) =>
    when(op('eq', [index, keyOf(names[i])], 'bool', at), [...statements, jump(label)], [], at),
  );
  cx.emit(
    block(
      label,
      [...tests, tuple.tuple ? fail(at, [index, sizeOf(tuple)]) : fail(at, [], 'absent')],
      at,
    ),
  );
  return result;
}

export function elementAt(cx: Lowering, list: Indexable, index: Expr, at: Span): Value {
  if (list.kind === 'array') return elementOf(list, index, at);
  if (list.kind === 'collection') return refer(cx, recordAt(cx, list, index), at);
  return forElement(cx, list, index, at, (name) => getMember(cx, list, name, at));
}

export function lowerMember(cx: Lowering, path: NodePath): Value {
  const at = spanOf(path.node);
  const [object, key] = lowerAccess(cx, path);
  if (typeof key === 'string') return memberOf(cx, object, key, at);
  return elementAt(cx, indexable(cx, object, spanOf(child(path, 'object').node), true), key, at);
}

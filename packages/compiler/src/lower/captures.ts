// Arguments, and variables of the surrounding code, become the kernel's parameters. A record among
// them becomes one for each of its members.
import { MISSING } from '@superstep/runtime';
import { problem } from '../diagnostics/reporter';
import { isPrivate } from '../frontend/classes';
import {
  fieldBehind,
  partialMembers,
  scalar,
  type Declared,
  type DeclaredRecord,
} from '../frontend/declared';
import { CLASS_FINDER, LINKED, type Input } from '../ir/boundary';
import { read } from '../ir/build';
import { elementsOf, type Parameter, type Span } from '../ir/nodes';
import { getOrInsert } from '../maps';
import type { Lowering } from './context';
import { linkedObject, plainArray } from './inputs/buffers';
import {
  asUsed,
  brandsFor,
  isCostly,
  isExposable,
  isLinked,
  leftOut,
  methodsOf,
  refusalOf,
  stringsOf,
  withTag,
} from './inputs/types';
import { boxed, storable } from './objects/brands';
import {
  ABSENCE,
  isExpr,
  KIND,
  type Cell,
  type RecordValue,
  type Source,
  type Value,
} from './values';

const SHARED = 'it comes from outside the kernel, where all threads share it';

export const memberSource = (
  { name, access, argument, optional }: Source,
  member: string,
): Source => ({
  name: `${name}.${member}`,
  access:
    access &&
    (isPrivate(member)
      ? `${LINKED}(${access}, ${JSON.stringify(member)})`
      : `${access}?.[${JSON.stringify(member)}]`),
  argument,
  optional,
  hasKey: isPrivate(member) ? undefined : `${JSON.stringify(member)} in Object(${access})`,
});

function singleRecord(cx: Lowering, source: Source, given: DeclaredRecord, at: Span): Value {
  const { name, access, optional } = source;
  const { boundary, wanted } = cx.outside;
  const [type, brands] = [withTag(given), brandsFor(cx, given, at)];
  const partial = new Set(partialMembers(type));
  const members = [...type.members].map(([member, inner]): [string, Cell] => {
    if (inner.kind === 'other' && !isExposable(inner))
      return [member, { kind: 'broken', problem: refusalOf(inner, at) }];
    if (isCostly(inner, false) && !wanted.has(member))
      return [member, leftOut(cx.outside, member, at)];
    const [field, tag] = fieldBehind(member);
    const owner = tag
      ? `(${CLASS_FINDER}(${access}) === ${JSON.stringify(tag)} ? ${access} : undefined)`
      : access;
    const own = {
      ...memberSource({ ...source, access: owner }, field),
      optional: optional || partial.has(member),
    };
    if (member !== KIND) return [member, makeValue(cx, own, inner, at)];
    return [
      member,
      makeValue(cx, { ...own, name, access: `${CLASS_FINDER}(${access})` }, inner, at),
    ];
  });
  if (type.tuple) (boundary.tuples ??= new Map()).set(access!, name);
  return {
    kind: 'record',
    key: name,
    tuple: type.tuple,
    members: new Map([...members, ...methodsOf(cx.outside, type, at)]),
    partial,
    union: type,
    brands,
    holder: {
      name,
      outlives: true,
      access,
      names: [...type.members.keys()].map((one) => fieldBehind(one)[0]),
    },
    frozen: SHARED,
  };
}

/** It takes one more parameter, which says whether it is there. */
function optionalValue(cx: Lowering, source: Source, type: Declared, at: Span): Value {
  const { name, access, argument, hasKey } = source;
  const missing = hasKey ? `${hasKey} ? ${MISSING.undefined} : ${MISSING.key}` : MISSING.undefined;
  const code = `(${access} === undefined ? ${missing} : ${access} === null ? ${MISSING.null} : 0)`;
  const absence = makeValue(
    cx,
    { name: `${name}_absent`, access: code, argument },
    scalar('i32'),
    at,
  );
  const value = makeValue(
    cx,
    { ...source, access: `(${access} ?? undefined)`, optional: true },
    type,
    at,
  );
  const record = (isExpr(value) ? boxed(value) : storable(cx, value)) as RecordValue;
  return {
    ...record,
    members: new Map([...record.members, [ABSENCE, absence]]),
    partial: new Set([...(record.partial ?? []), ABSENCE]),
  };
}

function makeValue(cx: Lowering, source: Source, given: Declared, at: Span): Value {
  const type = asUsed(cx.outside, given);
  const { name, access, argument, optional } = source;
  const add = <Added extends Parameter>(parameter: Added, more?: Partial<Input>): Added => {
    cx.outside.boundary.inputs.set(parameter, { access: access!, argument, optional, ...more });
    return parameter;
  };
  cx.spend(at);
  switch (type.kind) {
    case 'scalar': {
      const annotation = type.annotation === 'bigint' ? 'i64' : type.annotation;
      const parameter = add(
        { kind: 'variable', name, type: 'any', annotation, at },
        { strings: stringsOf(type) },
      );
      cx.fixed.set(parameter, undefined);
      return read(parameter, at);
    }
    case 'array':
      return add({ kind: 'array', name, space: 'buffer', ...elementsOf(type.element), at });
    case 'records':
    case 'list':
      return plainArray(cx, source, type, at);
    case 'record':
      return (isLinked(cx.outside, type) ? linkedObject : singleRecord)(cx, source, type, at);
    case 'maybe':
      return optionalValue(cx, source, type.type, at);
    case 'choice':
      cx.outside.choices.set(type.key, type.options.length);
      return makeValue(cx, source, type.options[cx.outside.chosen.get(type.key) ?? 0], at);
    default:
      throw refusalOf(type, at);
  }
}

const depthOf = (type?: Declared): number =>
  type?.kind === 'list' ? 1 + depthOf(type.element) : 0;

/** The value that a launch reads from `source`. */
export function capture(cx: Lowering, source: Source, type: Declared, at: Span): Value {
  if (cx.setting.constant || source.access === undefined)
    throw problem('shadowed-capture', at, source.name);
  const { captured } = cx.outside;
  const key = `${type.kind}${type.kind === 'list' ? depthOf(type) : ''} ${source.access}`;
  return getOrInsert(captured, key, () => makeValue(cx, source, type, at));
}

/** Gives a captured value of unknown type the type of the name that it is bound to. */
export const resolved = (
  cx: Lowering,
  value: Value,
  type: Declared | undefined,
  at: Span,
): Value => {
  if (value.kind !== 'undeclared' || value.path?.length || !type || type.kind === 'other')
    return value;
  const captured = capture(cx, value, type, at);
  // A type parameter is read as its whole constraint, which may name more members than there are.
  for (const member of captured.kind === 'record' ? captured.members.values() : []) {
    const input = member.kind === 'read' && cx.outside.boundary.inputs.get(member.variable);
    if (input) input.presumed = true;
  }
  return captured;
};

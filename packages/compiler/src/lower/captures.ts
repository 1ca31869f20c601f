// Arguments, and variables of the surrounding code, become the kernel's parameters. A record among
// them becomes one for each of its members.
import { problem, type Problem } from '../diagnostics/reporter';
import {
  partialMembers,
  type Declared,
  type DeclaredRecord,
  type DeclaredScalar,
} from '../frontend/declared';
import type { Input } from '../ir/boundary';
import { lengthOf, read } from '../ir/build';
import { elementsOf, type ArrayVariable, type Parameter, type Span, type Type } from '../ir/nodes';
import { LIMITS } from '../limits';
import { getOrInsert } from '../maps';
import type { Lowering } from './context';
import type { Broken, Cell, Collection, Columns, Source, Value } from './values';

const SHARED = 'it comes from outside the kernel, where all threads share it';

export const memberSource = (
  { name, access, argument, optional }: Source,
  member: string,
): Source => ({
  name: `${name}.${member}`,
  access: access && `${access}?.[${JSON.stringify(member)}]`,
  argument,
  optional,
});

function refusal(type: Declared, at: Span): Problem {
  if (type.kind === 'other')
    return type.problem ?? problem('unsupported-type', at, type.text ?? 'unknown', type.fix);
  const what =
    type.kind === 'choice'
      ? 'a union with no member that tells its variants apart'
      : 'an array in a record of a buffer';
  return problem(
    'unsupported-type',
    at,
    what,
    type.kind === 'choice'
      ? "Give each variant a member such as kind: 'circle'."
      : 'Use a tuple, such as [f32, f32, f32].',
  );
}

const stringsOf = ({ annotation, literals }: DeclaredScalar): string[] | undefined =>
  annotation === 'text' ? (literals as string[]) : undefined;

const FIELD_TYPES: Record<string, Type> = {
  boolean: 'i32',
  text: 'i32',
  bigint: 'i64',
  number: 'any',
};

function recordBuffer(
  owner: ArrayVariable,
  record: NonNullable<Input['record']>,
  at: Span,
): Collection {
  const fields = owner.fields!;
  const length = lengthOf(owner);
  function columnsOf(type: DeclaredRecord, path: string): Columns {
    const members = [...type.members].map(
      ([name, member]): [string, ArrayVariable | Columns | Broken] => {
        if (member.kind === 'record') return [name, columnsOf(member, `${path}.${name}`)];
        if (member.kind !== 'scalar')
          return [name, { kind: 'broken', problem: refusal(member, at) }];
        if (fields.length >= LIMITS.fields)
          throw problem('too-complex', at, `${LIMITS.fields} numbers in a record`);
        const { annotation } = member;
        const element = FIELD_TYPES[annotation] ?? annotation;
        // JavaScript throws at a write to a member of an element that is not there.
        fields.push({
          kind: 'array',
          name: `${owner.name}[]${path}.${name}`,
          space: 'buffer',
          element,
          annotation,
          owner,
          length,
          growthVisible: true,
          at,
        });
        return [name, fields.at(-1)!];
      },
    );
    const holder = { name: `${owner.name}[]${path}`, many: true, outlives: true };
    return {
      kind: 'columns',
      key: holder.name,
      tuple: type.tuple,
      members: new Map(members),
      partial: new Set(partialMembers(type)),
      union: type,
      holder,
      buffer: { record, path },
    };
  }
  const columns = columnsOf(record.type, '');
  const [first] = columns.members.values();
  if (fields.length === 0)
    throw first?.kind === 'broken' ? first.problem : problem('unsupported-type', at, '{}');
  return { kind: 'collection', key: owner.name, columns, length };
}

function makeValue(cx: Lowering, source: Source, type: Declared, at: Span): Value {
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
    case 'records': {
      const record = {
        type: type.element,
        mutates: new Set<string>(),
        replaces: new Set<string>(),
      };
      return recordBuffer(
        add({ kind: 'array', name, space: 'buffer', element: 'i32', fields: [], at }, { record }),
        record,
        at,
      );
    }
    case 'record': {
      const partial = new Set(partialMembers(type));
      const members = [...type.members].map(([member, inner]): [string, Cell] => {
        const absent = optional || partial.has(member);
        if (inner.kind === 'other')
          return [member, { kind: 'broken', problem: refusal(inner, at) }];
        return [
          member,
          makeValue(cx, { ...memberSource(source, member), optional: absent }, inner, at),
        ];
      });
      if (type.tuple) (cx.outside.boundary.tuples ??= new Map()).set(access!, name);
      const holder = { name, outlives: true };
      return {
        kind: 'record',
        key: name,
        tuple: type.tuple,
        members: new Map(members),
        partial,
        union: type,
        holder,
        frozen: SHARED,
      };
    }
    case 'choice':
      cx.outside.choices.set(type.key, type.options.length);
      return makeValue(cx, source, type.options[cx.outside.chosen.get(type.key) ?? 0], at);
    default:
      throw refusal(type, at);
  }
}

/** The value that a launch reads from `source`. */
export function capture(cx: Lowering, source: Source, type: Declared, at: Span): Value {
  if (cx.setting.constant || source.access === undefined)
    throw problem('shadowed-capture', at, source.name);
  const { captured } = cx.outside;
  const key = `${type.kind} ${source.access}`;
  return getOrInsert(captured, key, () => makeValue(cx, source, type, at));
}

/** Gives a captured value of unknown type the type of the name that it is bound to. */
export const resolved = (
  cx: Lowering,
  value: Value,
  type: Declared | undefined,
  at: Span,
): Value => {
  if (value.kind !== 'undeclared' || !type || type.kind === 'other') return value;
  const captured = capture(cx, value, type, at);
  // A type parameter is read as its whole constraint, which may name more members than there are.
  for (const member of captured.kind === 'record' ? captured.members.values() : []) {
    const input = member.kind === 'read' && cx.outside.boundary.inputs.get(member.variable);
    if (input) input.presumed = true;
  }
  return captured;
};

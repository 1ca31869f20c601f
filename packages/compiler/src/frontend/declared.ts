// What a written type means to a kernel, and how types combine.
import { ELEMENTS, type ElementType } from '@superstep/runtime';
import type { Problem } from '../diagnostics/reporter';
import type { Annotation } from '../ir/nodes';
import type { ClassPath } from './classes';

export type Literal = string | number | boolean;

export interface DeclaredScalar {
  kind: 'scalar';
  annotation: Annotation;
  /** All the values that it can have, if the type lists them. */
  literals?: Literal[];
}

export interface DeclaredRecord {
  kind: 'record';
  members: Map<string, Declared>;
  tuple?: boolean;
  /** For a union: the member that tells the variants apart, and the members of each. */
  tag?: string;
  variants?: [Literal, string[]][];
  /** The declaration that it comes from, which a `link` inside it names. */
  key?: object;
  /** For instances: the class of each variant. */
  classes?: DeclaredClass[];
  /** For an interface with methods: their names, and the classes that implement it. */
  implemented?: { methods: string[]; by(): Declared };
  /** As a buffer holds it: what it stands for, and the buffer with the elements or the objects. */
  holds?: 'number' | 'row' | 'link' | 'carried';
  pool?: number;
}

export interface DeclaredClass {
  name: string;
  tag: string;
  path(): ClassPath;
}

export type Declared =
  | DeclaredScalar
  | DeclaredRecord
  | { kind: 'array'; element: ElementType }
  | { kind: 'records'; element: DeclaredRecord }
  /** Any other plain array. Without a written type, only its uses tell what is in it. */
  | { kind: 'list'; element?: Declared; startsWith?: 'object' | 'row' }
  /** It may be undefined or null. */
  | { kind: 'maybe'; type: Declared }
  /** A type inside itself. */
  | { kind: 'link'; name: string; key: object; target(): Declared }
  /** Each option is compiled. Where the same `key` comes again, so does the same option. */
  | { kind: 'choice'; options: Declared[]; key: object }
  | {
      kind: 'other';
      text?: string;
      fix?: string;
      problem?: Problem;
      /** The type of a `#` field, if the build can have its class expose it. */
      exposable?: Declared;
      /** A kernel carries an array of strings as it does one string. A loop can look into it. */
      element?: Declared;
    };

export const TYPED_ARRAYS = new Map<string, ElementType>(
  Object.entries(ELEMENTS).map(([type, [name]]) => [name, type as ElementType]),
);

export const scalar = (annotation: Annotation, literals?: Literal[]): DeclaredScalar => ({
  kind: 'scalar',
  annotation,
  literals,
});
export const other = (text?: string, fix?: string): Declared => ({ kind: 'other', text, fix });

export const isString = (type: Declared): boolean =>
  type.kind === 'other' && type.text === 'string';

const SCALARS = new Set(['boolean', 'number', 'bigint', 'i32', 'u32', 'i64', 'u64', 'f32', 'f64']);

/** The types that need no declaration. */
export function builtinType(name: string): Declared | undefined {
  // A half is a format for storage. A value of one is an f32.
  if (SCALARS.has(name) || name === 'f16')
    return scalar(name === 'f16' ? 'f32' : (name as Annotation));
  const element = TYPED_ARRAYS.get(name === 'Buffer' ? 'Uint8Array' : name);
  return element && { kind: 'array', element };
}

export function literalType(value: Literal): DeclaredScalar {
  const numeric = value === (Number(value) | 0) ? 'i32' : 'number';
  return scalar(
    typeof value === 'string' ? 'text' : typeof value === 'boolean' ? 'boolean' : numeric,
    [value],
  );
}

/** Each element of `(A | B)[]` makes its own choice, where a type parameter makes one for all. */
function mixed({ options, key }: Declared & { kind: 'choice' }): Declared | undefined {
  if ((key as { type?: string }).type === 'TSTypeParameter' || !('type' in key)) return undefined;
  if (options.some((one) => one.kind === 'scalar' && one.annotation === 'boolean'))
    return other('an array of booleans and other values', 'Use numbers for all of them.');
  const records = options.filter((one) => one.kind === 'record');
  if (records.length < options.length || records.some((one) => one.variants ?? one.tuple))
    return undefined;
  const members = [...mergedMembers(records)];
  if (members.some(([, type]) => type.kind === 'other' && !isString(type))) return undefined;
  const isCommon = (name: string): boolean => records.every((one) => one.members.has(name));
  return {
    kind: 'record',
    members: new Map(members.map(([name, type]) => [name, isCommon(name) ? type : maybe(type)])),
  };
}

export function arrayOf(given: Declared): Declared {
  const element = (given.kind === 'choice' && mixed(given)) || given;
  if (element.kind === 'record') return { kind: 'records', element };
  if (element.kind === 'choice') return { ...element, options: element.options.map(arrayOf) };
  if (element.kind !== 'other') return { kind: 'list', element };
  return isString(element) ? { ...element, element } : element;
}

export const maybe = (type: Declared): Declared =>
  type.kind === 'other' || type.kind === 'maybe' ? type : { kind: 'maybe', type };

const signature = (type: Declared): string =>
  JSON.stringify(type, (key, value) =>
    value instanceof Map ? [...value] : key === 'key' ? undefined : value,
  );

/** One type that holds both, if there is one. */
function widest(a: Declared, b: Declared): Declared | undefined {
  if (a.kind === 'maybe' || b.kind === 'maybe') {
    const both = widest(a.kind === 'maybe' ? a.type : a, b.kind === 'maybe' ? b.type : b);
    return both && maybe(both);
  }
  if (a.kind !== 'scalar' || b.kind !== 'scalar')
    return signature(a) === signature(b) ? a : undefined;
  const literals = a.literals && b.literals && [...new Set([...a.literals, ...b.literals])];
  if (a.annotation === b.annotation) return scalar(a.annotation, literals);
  const [listed, open] = a.literals && !(b.literals && a.annotation === 'number') ? [a, b] : [b, a];
  const isNumeric = ({ annotation }: DeclaredScalar): boolean =>
    /^(number|[iuf]32|f64)$/.test(annotation);
  if (!isNumeric(a) || !isNumeric(b)) return undefined;
  if (listed.literals) return scalar(open.annotation, literals);
  return [a, b].every(({ annotation }) => annotation === 'number' || annotation === 'f32')
    ? scalar('number')
    : undefined;
}

function mergedMembers(records: DeclaredRecord[]): Map<string, Declared> {
  const members = new Map<string, Declared>();
  for (const [name, type] of records.flatMap((record) => [...record.members])) {
    const fix = `The variants give \`${name}\` different types. Give it one type, or a name for each.`;
    members.set(name, widest(members.get(name) ?? type, type) ?? other(`the member ${name}`, fix));
  }
  return members;
}

/** Where classes give a field different types, each keeps it in a hidden member of its own. */
export const fieldOfClass = (name: string, tag: Literal): string =>
  `?:field${JSON.stringify([name, tag])}`;

/** The name of a member in JavaScript, and the tag of the one class that has it there. */
export const fieldBehind = (member: string): [name: string, tag?: string] =>
  member.startsWith('?:field') ? JSON.parse(member.slice('?:field'.length)) : [member];

function withOwnFields(record: DeclaredRecord, merged: Map<string, Declared>): DeclaredRecord {
  const members = new Map(record.members);
  const variants = record.variants!.map(([tag, names]): [Literal, string[]] => {
    const disputed = names.filter(
      (name) => merged.get(name)!.kind === 'other' && members.get(name)!.kind !== 'other',
    );
    for (const name of disputed) members.set(fieldOfClass(name, tag), members.get(name)!);
    return [tag, [...names, ...disputed.map((name) => fieldOfClass(name, tag))]];
  });
  return { ...record, members, variants };
}

/** Instances of any of these classes. */
export function familyOf(given: DeclaredRecord[]): DeclaredRecord {
  const merged = mergedMembers(given);
  const records = given.map((record) => withOwnFields(record, merged));
  const distinct = <Item>(items: Item[], keyOf: (item: Item) => unknown): Item[] => [
    ...new Map(items.map((item) => [keyOf(item), item])).values(),
  ];
  return {
    kind: 'record',
    members: mergedMembers(records),
    classes: distinct(
      records.flatMap(({ classes }) => classes!),
      ({ tag }) => tag,
    ),
    variants: distinct(
      records.flatMap(({ variants }) => variants!),
      ([tag]) => tag,
    ),
  };
}

function variantsOf(records: DeclaredRecord[]): Declared | undefined {
  if (records.every(({ classes }) => classes)) return familyOf(records);
  if (records.some(({ classes }) => classes)) return undefined;
  const literalsOf = (record: DeclaredRecord, name: string): Literal[] | undefined => {
    const member = record.members.get(name);
    return member?.kind === 'scalar' ? member.literals : undefined;
  };
  const tag = [...records[0].members.keys()].find((name) => {
    const values = records.flatMap((record) => literalsOf(record, name) ?? [undefined]);
    return !values.includes(undefined) && new Set(values).size === values.length;
  });
  if (tag === undefined || records.some((record) => record.tag !== undefined && record.tag !== tag))
    return undefined;
  const members = mergedMembers(records);
  const variants = records.flatMap(
    (record) =>
      record.variants ??
      literalsOf(record, tag)!.map((value): [Literal, string[]] => [
        value,
        [...record.members.keys()],
      ]),
  );
  return { kind: 'record', members, tag, variants };
}

export function unionOf(given: Declared[], key: object): Declared {
  const options = given.flatMap((type) => (type.kind === 'choice' ? type.options : [type]));
  const unknown = options.find(({ kind }) => kind === 'other');
  if (unknown || options.length === 0)
    return unknown?.kind === 'other' && unknown.problem ? unknown : other();
  const common = options.reduce<Declared | undefined>((a, b) => a && widest(a, b), options[0]);
  const records = options.filter((type) => type.kind === 'record');
  // A launch takes the first option that fits, and any number fits a float.
  const isFloat = (type: Declared): number =>
    Number(type.kind === 'scalar' && /^(f|number)/.test(type.annotation));
  options.sort((a, b) => isFloat(a) - isFloat(b));
  return (
    common ??
    (records.length === options.length ? variantsOf(records) : undefined) ?? {
      kind: 'choice',
      options,
      key,
    }
  );
}

export function intersectionOf(parts: Declared[], key: object): Declared {
  // `number & { brand: 'metres' }` is a number.
  const plain =
    parts.find(({ kind }) => kind !== 'record' && kind !== 'other') ??
    parts.find(({ kind }) => kind === 'other');
  if (plain) return plain;
  const records = parts as DeclaredRecord[];
  if (records.length === 1) return records[0];
  const union = records.find(({ variants }) => variants);
  const members = new Map(records.flatMap((record) => [...record.members]));
  if (!union) return { kind: 'record', members };
  const common = records.filter((record) => record !== union);
  if (common.some(({ variants }) => variants)) return { kind: 'choice', options: [other()], key };
  const names = common.flatMap((record) => [...record.members.keys()]);
  return {
    ...union,
    members,
    variants: union.variants!.map(([tag, own]) => [tag, [...new Set([...own, ...names])]]),
  };
}

/** The members of a union that some variant lacks. */
export const partialMembers = ({ members, variants = [] }: DeclaredRecord): string[] =>
  [...members.keys()].filter((name) => variants.some(([, own]) => !own.includes(name)));

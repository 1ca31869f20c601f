// Loops to and from each buffer of plain records, which name their members and so are as fast as those written by hand.
// Each stops at an object that may not fit. The runtime's general code then takes that one, or refuses it.
import {
  digest,
  isWithin,
  type ArrayParam,
  type FieldLayout,
  type ObjectLayout,
  type Param,
  type RecordLayout,
} from '@superstep/runtime';
import { isPrivate } from '../frontend/classes';
import { ABSENCE, KIND } from '../lower/values';
import { FunctionSource } from '../output/values';

/** A longer record would add more code than it saves time. */
const MOST_BYTES = 256;

function fitsField({ type, isNumber, strings }: FieldLayout, value: string): string | undefined {
  const isOne = `typeof ${value} === 'number'`;
  if (type === 'bool') return `typeof ${value} === 'boolean'`;
  if (type === 'f32' && isNumber) return `${isOne} && Math.abs(${value}) <= 2 ** 24`;
  if (type === 'f32' || type === 'f64') return isOne;
  if (strings || (type !== 'i32' && type !== 'u32')) return undefined;
  return `${isOne} && (${value} ${type === 'i32' ? '|' : '>>>'} 0) === ${value}`;
}

/** Where a loop keeps a field. */
function placeOf({ type, offset }: FieldLayout, { size }: RecordLayout): string {
  const [view, bytes] = type === 'f64' ? ['f64', 8] : [type === 'f32' ? 'f32' : 'i32', 4];
  return `${view}[(start + i) * ${size / bytes} + ${offset / bytes}]`;
}

const loopOf = (lines: string[]): string =>
  `(row, i, to, start, f32, f64, i32, classOf, marks, arrived, isFresh) => { 'use strict'; for (; i < to; i++) { ${lines.join(' ')} } return i; }`;

const memberOf = (object: string, name: string): string => `${object}[${JSON.stringify(name)}]`;

/** The field of what stands for a number that is always there. */
const plainField = (member: FieldLayout | ObjectLayout): FieldLayout | undefined =>
  'offset' in member
    ? member
    : member.holds === 'number' && member.members.length === 1
      ? (member.members[0][1] as FieldLayout)
      : undefined;

/** Whether all its objects have the same members, and none is private or may be absent. */
const isUniform = ({ holds, tag, variants, members }: ObjectLayout): boolean =>
  !holds &&
  (!variants || (tag === KIND && variants.length === 1)) &&
  members.every(([name]) => name !== ABSENCE && !isPrivate(name));

function copierOf(layout: RecordLayout): string | undefined {
  const lines: string[] = [];
  function copies(member: FieldLayout | ObjectLayout, source: string): boolean {
    const value = `v${lines.length}`;
    const take = (test?: string): number =>
      lines.push(`const ${value} = ${source}; if (!(${test})) break;`);
    const field = plainField(member);
    if (field) {
      const test = fitsField(field, value);
      take(test);
      lines.push(`${placeOf(field, layout)} = ${value};`);
      return !!test;
    }
    const object = member as ObjectLayout;
    take(
      `typeof ${value} === 'object' && ${value} !== null && Array.isArray(${value}) === ${!!object.tuple}`,
    );
    return (
      isUniform(object) &&
      object.members.every(([name, inner]) => {
        if (name !== KIND) return copies(inner, memberOf(value, name));
        const tag = object.variants![0][0] as string;
        const place = placeOf(inner as FieldLayout, layout);
        return lines.push(
          `if (classOf(${value}) !== ${JSON.stringify(tag)}) break; ${place} = ${digest(tag)};`,
        );
      })
    );
  }
  return layout.size <= MOST_BYTES && copies(layout, 'row[i]') ? loopOf(lines) : undefined;
}

function valueOf(field: FieldLayout, layout: RecordLayout): string {
  const place = placeOf(field, layout);
  return field.type === 'bool' ? `${place} !== 0` : field.type === 'u32' ? `${place} >>> 0` : place;
}

/** A number that the kernel left alone keeps the digits that an f32 lacks. */
const isKept = (field: FieldLayout, layout: RecordLayout, old: string): string =>
  `Object.is(${valueOf(field, layout)}, ${field.type === 'f32' ? `typeof ${old} === 'number' ? Math.fround(${old}) : ${old}` : old})`;

const prototypeOf = ({ tuple, variants }: ObjectLayout): string =>
  variants
    ? `classOf(${JSON.stringify(variants[0][0])})`
    : `${tuple ? '[].constructor' : 'Object'}.prototype`;

const ownMembers = ({ members }: ObjectLayout): ObjectLayout['members'] =>
  members.filter(([name]) => name !== KIND);

/** The other way. It assigns only what has changed, since an object that the kernel only reads may be frozen. */
function updaterOf(layout: RecordLayout, param: ArrayParam): string | undefined {
  const { replaces = [], assigns = [] } = param;
  // Objects that are only copied from have marks too, which do not come back.
  const marked = param.marked?.some((path) => replaces.includes(path)) ? param.marked : [];
  const lines: string[] = [];
  const name = (value: string): string =>
    `v${lines.push(`const v${lines.length} = ${value};`) - 1}`;

  /** A new object, from the code for its members. */
  function made(object: ObjectLayout, prototype: string, values: string[]): string {
    const keys = ownMembers(object).map(([own]) => JSON.stringify(own));
    if (object.tuple) return `[${values.join(', ')}]`;
    if (!object.variants) return `{ ${keys.map((key, i) => `${key}: ${values[i]}`).join(', ')} }`;
    const item = `v${lines.push(`let v${lines.length};`) - 1}`;
    const fields = keys.map((key, i) => `${item}[${key}] = ${values[i]}, `);
    return `(${item} = Object.create(${prototype}), ${fields.join('')}${item})`;
  }

  const isOther = (old: string, prototype: string): string =>
    `${old} !== undefined && (${old} === null || Object.getPrototypeOf(${old}) !== ${prototype})`;

  /** A test that the old value is the new one, and the new one. */
  function renewed(member: FieldLayout | ObjectLayout, given: string): [string, string] {
    const [old, field] = [name(given), plainField(member)];
    if (field) return [isKept(field, layout, old), valueOf(field, layout)];
    const object = member as ObjectLayout;
    const prototype = name(prototypeOf(object));
    lines.push(`if (${isOther(old, prototype)}) break;`);
    const parts = ownMembers(object).map(([own, inner]) =>
      renewed(inner, memberOf(`${old}?.`, own)),
    );
    const isSame = [`${old} !== undefined`, ...parts.map(([test]) => test)].join(' && ');
    return [
      isSame,
      made(
        object,
        prototype,
        parts.map(([, value]) => value),
      ),
    ];
  }

  /** The object that the mark of a place asks for, up to date. */
  function resolved(object: ObjectLayout, given: string, path: string): string {
    const [mark, before] = [name(`marks[${marked.indexOf(path)}][start + i]`), name(given)];
    const prototype = name(prototypeOf(object));
    const item = `v${lines.length}`;
    lines.push(
      `let ${item} = ${mark} > 0 ? arrived[${mark} - 1] : ${before};`,
      `if (${mark} < 0 ? ${isOther(before, prototype)} : typeof ${item} !== 'object' || ${item} === null) break;`,
    );
    const members = ownMembers(object).map(([own, inner]): [string, string, string] => {
      const [target, field] = [memberOf(item, own), plainField(inner)];
      if (field) return [target, isKept(field, layout, target), valueOf(field, layout)];
      const value = resolved(inner as ObjectLayout, memberOf(`${item}?.`, own), `${path}.${own}`);
      return [target, `${target} === ${value}`, value];
    });
    const fresh = made(
      object,
      prototype,
      members.map(([, , value]) => value),
    );
    const updates = members.map(([target, test, value]) => `if (!(${test})) ${target} = ${value};`);
    lines.push(`if (${mark} < 0) ${item} = ${fresh}; else { ${updates.join(' ')} }`);
    return item;
  }

  function update(member: FieldLayout | ObjectLayout, target: string, path: string): void {
    if (marked.includes(path) && !plainField(member)) {
      const item = resolved(member as ObjectLayout, target, path);
      lines.push(`if (${target} !== ${item}) ${target} = ${item};`);
    } else if (plainField(member) || replaces.includes(path)) {
      const [isSame, value] = renewed(member, target);
      lines.push(`if (!(${isSame})) ${target} = ${value};`);
    } else updateMembers(member as ObjectLayout, target, path);
  }

  function updateMembers(member: ObjectLayout, target: string, path: string): void {
    const object = name(target);
    lines.push(`if (typeof ${object} !== 'object' || ${object} === null) break;`);
    for (const [own, inner] of ownMembers(member)) {
      const whole = `${path}.${own}`;
      const mayChange = assigns.some((one) => isWithin(one.join('.'), whole));
      if (!mayChange) lines.push('if (!isFresh) {');
      update(inner, memberOf(object, own), whole);
      if (!mayChange) lines.push('}');
    }
  }

  if (!copierOf(layout)) return undefined;
  // An element that was missing may still be. An instance that was stored has its tag.
  const tag = layout.members.find(([own]) => own === KIND)?.[1] as FieldLayout | undefined;
  if (tag) lines.push(`if (${placeOf(tag, layout)} === 0) break;`);
  if (plainField(layout)) lines.push('if (row[i] === undefined) break;');
  update(layout, 'row[i]', '');
  return loopOf(lines);
}

function byParameter(
  params: Param[],
  make: (layout: RecordLayout, param: ArrayParam) => string | undefined,
): (FunctionSource | undefined)[] | undefined {
  const all = params.map((param) => {
    const code =
      param.array && !param.marks && typeof param.type !== 'string' && make(param.type, param);
    return code ? new FunctionSource(code) : undefined;
  });
  return all.some(Boolean) ? all : undefined;
}

export const copiersOf = (params: Param[]): (FunctionSource | undefined)[] | undefined =>
  byParameter(params, copierOf);

export const updatersOf = (params: Param[]): (FunctionSource | undefined)[] | undefined =>
  byParameter(params, (layout, param) => (param.writes ? updaterOf(layout, param) : undefined));

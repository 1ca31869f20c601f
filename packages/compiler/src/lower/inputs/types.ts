// What of an argument's type a kernel takes. A member that is an array, a link, an instance, private or optional costs the
// launch more than a number does, so it is left out until the kernel turns out to use it. The kernel is then
// specialised anew: see `lowerKernel`.
import { problem, type Problem } from '../../diagnostics/reporter';
import { nameOfMember } from '../../frontend/classes';
import {
  isString,
  scalar,
  type Declared,
  type DeclaredRecord,
  type DeclaredScalar,
} from '../../frontend/declared';
import { constructorFor } from '../../frontend/outer';
import { privateFieldsOf } from '../../frontend/region/privates';
import type { Span } from '../../ir/nodes';
import { newFrame, type Lowering, type Outside } from '../context';
import { instanceBrand } from '../specialise/classes';
import { outerVariable } from '../specialise/outer';
import { KIND, type Brand, type Broken } from '../values';

export function refusalOf(type: Declared, at: Span): Problem {
  if (type.kind === 'other')
    return type.problem ?? problem('unsupported-type', at, type.text ?? 'unknown', type.fix);
  if (type.kind !== 'choice')
    return problem(
      'unsupported-type',
      at,
      'an array that holds itself',
      'Hold the arrays in objects.',
    );
  const what = 'a union with no member that tells its variants apart';
  return problem(
    'unsupported-type',
    at,
    what,
    "Give each variant a member such as kind: 'circle'.",
  );
}

/** Stands for a member that is left out. To use it is to ask for it. */
export const leftOut = ({ wanted }: Outside, name: string, at: Span): Broken => ({
  kind: 'broken',
  get problem(): Problem {
    wanted.add(name);
    return problem('unsupported-type', at, `the member ${name}`);
  },
});

export const isExposable = (type: Declared): boolean => type.kind === 'other' && !!type.exposable;

export const isCostly = (type: Declared, inBuffer: boolean): boolean =>
  type.kind === 'record'
    ? !!type.classes
    : isExposable(type) ||
      /^(list|maybe|link)$/.test(type.kind) ||
      (inBuffer && (/^(array|records)$/.test(type.kind) || isString(type)));

/** An interface stands for its classes once a method of it is called. */
export function asUsed({ wanted }: Outside, given: Declared): Declared {
  const own = (given.kind === 'other' && given.exposable) || given;
  const type = own.kind === 'link' ? own.target() : own;
  if (type.kind !== 'record' || !type.implemented?.methods.some((name) => wanted.has(name)))
    return type;
  const family = type.implemented.by();
  return family.kind === 'record' ? { ...family, key: type.key } : family;
}

/** The methods of an interface, as members that are left out. */
export const methodsOf = (
  outside: Outside,
  { implemented }: DeclaredRecord,
  at: Span,
): [string, Broken][] =>
  (implemented?.methods ?? []).map((name) => [name, leftOut(outside, name, at)]);

/** Whether the members that the kernel uses lead from an object to another of its type. */
export function isLinked(outside: Outside, record: DeclaredRecord): boolean {
  const seen = new Set<object>();
  function leadsBack(given: Declared): boolean {
    if (given.kind === 'other') return !!given.exposable && leadsBack(given.exposable);
    if (given.kind === 'link' && (given.key === record.key || seen.has(given.key)))
      return given.key === record.key;
    if (given.kind === 'link') seen.add(given.key);
    const type = asUsed(outside, given);
    if (type.kind === 'maybe') return leadsBack(type.type);
    if (type.kind === 'records' || type.kind === 'list')
      return !!type.element && leadsBack(type.element);
    return (
      type.kind === 'record' &&
      [...type.members].some(
        ([name, member]) =>
          (outside.wanted.has(name) || !isCostly(member, true)) && leadsBack(member),
      )
    );
  }
  return !!record.key && leadsBack(record);
}

/** The brands of a type's instances. The launch learns how to tell their classes. */
export function brandsFor(
  cx: Lowering,
  { classes }: DeclaredRecord,
  at: Span,
): Brand[] | undefined {
  const { site, boundary, wanted } = cx.outside;
  return classes?.map((one) => {
    const name = site.nameOf(one);
    (boundary.classes ??= new Map()).set(one.tag, { name: one.name, access: name?.name });
    for (const field of privateFieldsOf(one.path()))
      if (wanted.has(nameOfMember(field)!)) (boundary.exposed ??= new Set()).add(field);
    const made = name && cx.inFrame(newFrame(), () => outerVariable(cx, name, at));
    return instanceBrand(
      cx,
      made?.kind === 'function'
        ? made
        : { kind: 'function', name: one.name, function: constructorFor(one) },
    );
  });
}

/** With a member for the tag of its class. */
export function withTag(type: DeclaredRecord): DeclaredRecord {
  if (!type.classes) return type;
  const tags = type.classes.map(({ tag }) => tag);
  return {
    ...type,
    members: new Map([...type.members, [KIND, scalar('text', tags)]]),
    tag: KIND,
    variants: type.variants!.map(([tag, own]) => [tag, [...own, KIND]]),
  };
}

export const stringsOf = ({ annotation, literals }: DeclaredScalar): string[] | undefined =>
  annotation === 'text' ? (literals as string[]) : undefined;

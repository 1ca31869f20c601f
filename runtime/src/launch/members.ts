// A device has only the members of a type, each as a plain value. These checks refuse a launch that could tell.
import { isWithin, type ArrayParam, type Artifact, type ObjectLayout } from '../artifact';
import { SuperstepError } from '../errors';
import { linked } from '../helpers';
import { descriptorOf, isObject } from '../memory/records';
import { eachAt, MANY, objectPathsOf, type Lent } from './sharing';

function refuse(what: string, member: string, harm: string): never {
  throw new SuperstepError('invalid-argument', `${what} has the ${member}${harm}`);
}

const LOST =
  ', which its type lacks. The kernel stores such objects, and would leave that behind. Add it to the type.';
const IGNORED =
  ', which its type lacks. The kernel spreads it over another of that name, and would not see it. Add it to the type.';
const INHERITED =
  ' from its class, so a spread would leave it out, and the kernel would not. Name the class in the type.';
const STALE =
  ', which a kernel takes for a plain member, and so could not keep up to date. Name the class in the type.';

function strangerIn(item: object, names: string[]): string | undefined {
  let position = 0;
  for (const name in item)
    if (name !== names[position++] && !names.includes(name) && Object.hasOwn(item, name))
      return name;
  return undefined;
}

const inheritedIn = (item: object, names: string[]): string | undefined =>
  Object.getPrototypeOf(item) === Object.prototype
    ? undefined
    : names.find((name) => name in item && !Object.hasOwn(item, name));

/** The objects within `paths` must have no other members than their type's. */
export function checkWhole({ param, items, what }: Lent, paths: string[]): void {
  for (const [path, { members }] of objectPathsOf(param)) {
    if (!paths.some((outer) => isWithin(path, outer))) continue;
    const names = members.map(([name]) => name);
    eachAt(items, path, (item, index) => {
      const name = strangerIn(item, names);
      if (name !== undefined) refuse(what, `member [${index}]${path}.${name}`, LOST);
    });
  }
}

/** A spread must take just the members that the kernel takes. */
export function checkSpreads({ param, items, what }: Lent): void {
  const layouts = new Map(objectPathsOf(param));
  for (const path of param.spreads ?? []) {
    const names = layouts.get(path)!.members.map(([name]) => name);
    eachAt(items, path, (item, index) => {
      const name = inheritedIn(item, names);
      if (name !== undefined) refuse(what, `member [${index}]${path}.${name}`, INHERITED);
    });
  }
  for (const [path, name] of param.forbids ?? [])
    if (!layouts.get(path)!.members.some(([own]) => own === name))
      eachAt(items, path, (item, index) => {
        if (Object.hasOwn(item, name)) refuse(what, `member [${index}]${path}.${name}`, IGNORED);
      });
}

/** The same for single objects. Only a plain array is expected to keep all that is stored in it. */
export function checkSingles(artifact: Artifact, args: unknown[], fillsPlain: boolean): void {
  for (const [item, use] of artifact.spread!(args, linked, artifact.classTag)) {
    const { name, names, forbids, isPassed, isSpread } = use;
    if (!isObject(item)) continue;
    const what = `\`${name}\` of ${artifact.name}`;
    const ignored = forbids.find((one) => Object.hasOwn(item, one));
    if (ignored !== undefined) refuse(what, `member ${ignored}`, IGNORED);
    const inherited = isSpread ? inheritedIn(item, names) : undefined;
    if (inherited !== undefined) refuse(what, `member ${inherited}`, INHERITED);
    const lost = isPassed && fillsPlain ? strangerIn(item, names) : undefined;
    if (lost !== undefined) refuse(what, `member ${lost}`, LOST);
  }
}

export function checkDense({ param, rows, what }: Lent): void {
  for (const row of param.isDense ? (rows as unknown[][]) : [])
    for (let i = 0; i < row.length; i++)
      if (row[i] === undefined && !(i in row))
        refuse(
          what,
          `hole at ${i}`,
          ', which a method of arrays would skip. Fill it first, as with fill.',
        );
}

export function checkKept({ param: { drops }, what }: Lent): void {
  if (drops)
    throw new SuperstepError(
      'invalid-argument',
      `${what} would be given objects with the member []${drops[0]}, which its type lacks. Add it to the type, or store only the members that it has.`,
    );
}

/** A member that cannot be assigned would stop the results halfway back. A descriptor costs more than a copy, so of a long array only the start is tested. */
export function checkAssignable({ param: { assigns = [] }, items, what }: Lent): void {
  for (const [path, name] of assigns)
    eachAt(items.slice(0, MANY), path, (item, index) => {
      const found = descriptorOf(item, name);
      if (found && !found.writable && !found.set)
        refuse(what, `read-only member [${index}]${path}.${name}`, ', and the kernel assigns it.');
    });
}

/** A getter may depend on anything in its object. `params` are those of the argument's own buffer and its pools. */
export function checkPlainMembers({ param, items, what }: Lent, params: ArrayParam[]): void {
  const holdsChanges = ({ holds, pool, members }: ObjectLayout): boolean =>
    holds === 'row'
      ? params[pool! + 1].writes
      : members.some(([, member]) => 'members' in member && holdsChanges(member));
  for (const [path, layout] of objectPathsOf(param)) {
    if (!param.assigns?.some(([own]) => isWithin(own, path)) && !holdsChanges(layout)) continue;
    // The first object of each class stands for the rest.
    const seen = new Set<unknown>();
    eachAt(items.slice(0, MANY), path, (item, index) => {
      if (seen.size === seen.add(Object.getPrototypeOf(item)).size) return;
      for (const [name] of layout.members)
        if (descriptorOf(item, name)?.get) refuse(what, `getter [${index}]${path}.${name}`, STALE);
    });
  }
}

// Where a type names no class, a device holds none. A stored object then takes the class of the one that it replaces.
// These checks refuse a launch for which that could be the wrong one.
import { OWN } from '../artifact';
import { SuperstepError } from '../errors';
import { isObject } from '../memory/records';
import { objectPathsOf, reach, type Lent } from './sharing';

/** Plain objects are alike, whatever their realm. */
const isOfClass = (prototype: object | null): boolean =>
  !!prototype && !!Object.getPrototypeOf(prototype);

/** The objects at one path of an array. */
interface Census {
  /** One instance of each class. */
  instances: Map<object, object>;
  hasPlain: boolean;
  hasGaps: boolean;
}

/** By the rows of a buffer, so that a Vector's objects are gone through only once. */
const censuses = new WeakMap<object, Map<string, Census>>();

function censusAt({ rows }: Lent, path: string): Census {
  if (!censuses.has(rows)) censuses.set(rows, new Map());
  const known = censuses.get(rows)!;
  if (known.has(path)) return known.get(path)!;
  const census: Census = { instances: new Map(), hasPlain: false, hasGaps: false };
  const names = path.split('.').slice(1);
  let last: unknown;
  for (const row of rows as unknown[][])
    for (let i = 0; i < row.length; i++) {
      const item = reach(row[i], names);
      const prototype = isObject(item) ? Object.getPrototypeOf(item) : undefined;
      if (prototype === undefined) census.hasGaps = true;
      else if (prototype === last) continue;
      else if (isOfClass(prototype)) census.instances.set(prototype, item as object);
      else census.hasPlain = true;
      last = prototype;
    }
  known.set(path, census);
  return census;
}

const unnamedClass = (what: string, item: object, place: string, harm: string): SuperstepError =>
  new SuperstepError(
    'invalid-argument',
    `${what} an instance of ${item.constructor.name}${place}, where its type names no class. ${harm}`,
  );

const LOST = 'The kernel moves such objects, and would lose their class. Name it in the type.';
const GAINED =
  'The kernel stores plain objects there, which the launch cannot tell from instances. Pass plain objects, or name the class in the type and store instances of it.';

const PRIVATE =
  'The kernel moves such objects, and would lose their `#` members. Declare those with `private`.';

/** Only a class's source shows that it has them. */
function hasPrivateMembers(prototype: object): boolean {
  const source = Function.prototype.toString.call(prototype.constructor);
  const parent = Object.getPrototypeOf(prototype);
  return /\.#[\w$]/.test(source) || (isOfClass(parent) && hasPrivateMembers(parent));
}

export function checkClasses(all: Lent[]): void {
  const places = all.flatMap((one) =>
    objectPathsOf(one.param)
      .filter(([, { tag, tuple }]) => tag !== OWN.kind && !tuple)
      .map(([path, { members }]) => ({ one, path, names: members.map(([name]) => name) })),
  );
  const refuseInstances = ({ one, path }: (typeof places)[0], harm: string): void => {
    const [item] = censusAt(one, path).instances.values();
    if (item) throw unnamedClass(`${one.what} has`, item, ` at []${path}`, harm);
  };
  const madePlain: typeof places = [];
  for (const target of places) {
    const { makes, moves } = target.one.param;
    if (makes?.includes(target.path)) {
      // Where all that is stored is plain, the marks tell it from the instances that stay.
      if (!target.one.hasMarks || moves?.includes(target.path)) refuseInstances(target, GAINED);
      else madePlain.push(target);
    }
    if (!moves?.includes(target.path)) continue;
    const sources = places.filter(
      ({ one, names }) =>
        one.param.reads &&
        target.names.every((name) => name === OWN.absence || names.includes(name)),
    );
    const involved = [...sources, target];
    const found = involved.map(({ one, path }) => censusAt(one, path));
    const classes = new Set(found.flatMap(({ instances }) => [...instances.keys()]));
    if (classes.size > 1 || found.some(({ hasPlain }) => hasPlain) || found.at(-1)!.hasGaps)
      for (const place of involved) refuseInstances(place, LOST);
    if ([...classes].some(hasPrivateMembers)) refuseInstances(target, PRIVATE);
  }
  // For the launches that follow before this one settles.
  for (const { one, path } of madePlain) censusAt(one, path).hasPlain = true;
}

/** The same for a single object that the kernel stores. */
export function checkPlain(name: string, item: object): void {
  if (isOfClass(Object.getPrototypeOf(item))) throw unnamedClass(`\`${name}\` is`, item, '', LOST);
}

// A kernel has its imported helpers and constants compiled in. A build cache can keep it after they
// have changed, so a launch compares them with those that are loaded.
import { digest, sourceDigest, type Artifact, type Assumption, type Linked } from './artifact';
import { SETUP_HINT, SuperstepError } from './errors';
import { readBeside, readInstalled } from './files';
import { iteratesPlainly } from './memory/iterators';
import { readMember } from './memory/privates';
import { isObject } from './memory/records';
import { Snapshot } from './tables';

type Helpers = WeakMap<object, { digest: number; links: Record<string, () => unknown> }>;

/** A library may bring its own copy of Superstep, and the app's copy must know its helpers. */
const helpers = (): Helpers =>
  ((globalThis as Record<symbol, Helpers>)[Symbol.for('superstep.helpers')] ??= new WeakMap());

/** The tables of helpers' modules that no code can change. */
const immutableTables = new WeakSet<object>();

/** What compiled code calls for each `@device` helper. It is not for hand-written code. */
export function defineHelper(
  helper: unknown,
  version: number,
  links: Record<string, () => unknown>,
  immutable: object[] = [],
): void {
  for (const table of immutable) immutableTables.add(table);
  if (Object(helper) === helper) helpers().set(helper as object, { digest: version, links });
}

/** Stands for what cannot be seen, because its module was not built with the plugin. */
const UNSEEN: object = new Proxy({}, { get: () => UNSEEN });

const linkedIfSeen: Linked = (helper, name) => {
  if (name[0] === '#') return isObject(helper) ? readMember(helper, name) : undefined;
  const link = helpers().get(helper as object)?.links[name];
  return link ? link() : UNSEEN;
};

export const linked: Linked = (helper, name) => {
  const value = linkedIfSeen(helper, name);
  if (value !== UNSEEN) return value;
  throw new Error(
    `An imported helper reads ${name}, so its module too must be built with Superstep. ${SETUP_HINT}`,
  );
};

/** Engines differ in the last digits of `Math`'s functions. */
const TOLERANCE = 2 ** -45;

function matches(actual: unknown, assumed: unknown): boolean {
  if (Object.is(actual, assumed)) return true;
  if (typeof assumed === 'number') {
    return (
      typeof actual === 'number' &&
      !(Number.isInteger(actual) && Number.isInteger(assumed)) &&
      Math.abs(actual / assumed - 1) < TOLERANCE
    );
  }
  if (!isObject(assumed) || !isObject(actual)) return false;
  if (Array.isArray(assumed))
    return (
      actual.length === assumed.length &&
      iteratesPlainly(actual) &&
      assumed.every((item, i) => item === undefined || matches(actual[i], item))
    );
  for (const name in assumed) if (!matches(actual[name], assumed[name])) return false;
  return true;
}

/**
 * A file that holds compiled code was built together with its helpers. One that does not was compiled as it loaded, or
 * taken from a cache, and its helpers were loaded from their files.
 */
export function changedSource(
  here: Error,
  sources: NonNullable<Assumption['sources']>,
): string | undefined {
  const own = readBeside(here);
  if (!own || sources.some(([, known]) => own.includes(String(known)))) return undefined;
  return sources.find(([path, known]) => {
    const source = readBeside(here, path);
    return source !== undefined && sourceDigest(source) !== known;
  })?.[0];
}

export function isCurrentHelper(loaded: unknown, { helper, file, text }: Assumption): boolean {
  const known = helpers().get(loaded as object);
  if (known) return known.digest === helper;
  if (Object(loaded) !== loaded) return false;
  if (!file) return digest(String(loaded)) === text;
  // A bundle may hold another version than the one on disk, but then not word for word.
  const installed = readInstalled(file[0]);
  return !installed || digest(installed) === file[1] || !installed.includes(String(loaded));
}

/** For each kernel that has been checked: its tables that can change, by their assumption. Nothing else can. */
const snapshots = new WeakMap<Artifact, Map<number, Snapshot>>();

/** The objects that are compiled into a kernel, and that other code can reach. */
export const tablesOf = (artifact: Artifact): Iterable<Snapshot> =>
  snapshots.get(artifact)?.values() ?? [];

/** Throws if something that is compiled into a kernel has changed. */
export function checkAssumptions(artifact: Artifact): void {
  const known = snapshots.get(artifact);
  if (known?.size === 0) return;
  const actual = artifact.assumed!(linkedIfSeen);
  const tables = known ?? new Map<number, Snapshot>();
  artifact.assumptions!.forEach((assumption, i) => {
    const { value, helper, sources } = assumption;
    const changed = sources && !known && changedSource(actual[i] as Error, sources);
    const name = changed || assumption.name;
    if (actual[i] === UNSEEN || (known && (known.get(i)?.matches(actual[i]) ?? true))) return;
    const current =
      !changed &&
      (value === undefined || matches(actual[i], value)) &&
      (helper === undefined || !!known || isCurrentHelper(actual[i], assumption));
    const isImmutable = assumption.immutable || immutableTables.has(actual[i] as object);
    if (current && isObject(value) && !isImmutable) tables.set(i, new Snapshot(actual[i], value));
    if (current) return;
    const unbuilt = helper !== undefined && !helpers().has(actual[i] as object) && !assumption.file;
    const cause = unbuilt ? ', or its module was not built with Superstep' : '';
    const advice =
      isObject(value) || (value !== undefined && name.includes('.'))
        ? 'If the program changes it, pass it as an argument. If not, clear'
        : 'Clear';
    throw new SuperstepError(
      'stale-kernel',
      `${name} has changed since ${artifact.name} was compiled with it${cause}. ${advice} the build's cache, so that ${artifact.file} is compiled again.`,
    );
  });
  snapshots.set(artifact, tables);
}

// The file that `superstep run --record` writes, and what a build takes from it.
import {
  sourceDigest,
  type ArrayType,
  type LoopSpec,
  type Place,
  type RecordedFunction,
} from '@superstep/runtime';

/** 2 added `functions`. */
export const PROFILE_FORMAT = 2;

export interface RecordedSize {
  /** In operations, as the code at the loop counts them. */
  work: number;
  calls: number;
  /** The time of one call in each place, and what the first took on top of that. */
  ms: Partial<Record<Place, number>>;
  startMs: Partial<Record<Place, number>>;
}

export interface RecordedLoop {
  line: number;
  offset: number;
  /** By name. An array that had several types is left out. */
  types: Record<string, ArrayType | undefined>;
  sizes: RecordedSize[];
}

export interface Profile {
  format: number;
  /** By path from the profile's folder. */
  files: Record<string, { digest: number; loops: RecordedLoop[]; functions?: RecordedFunction[] }>;
}

/** Line ends and a byte order mark differ between checkouts of one file. */
const normalised = (source: string): string => source.replace(/^\uFEFF|\r/g, '');
export const digestOf = sourceDigest;
export const offsetIn = (source: string, index: number): number =>
  normalised(source.slice(0, index)).length;

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && !!value && !Array.isArray(value);
const isTimes = (value: unknown): boolean =>
  isObject(value) &&
  Object.entries(value).every(
    ([place, ms]) => /^(original|cpu|gpu)$/.test(place) && typeof ms === 'number',
  );
const isType = (type: unknown): boolean =>
  /^(array|[iu](8|16|32|64)|u8c|f(16|32|64))$/.test(type as string);

const isLoop = (loop: RecordedLoop): boolean =>
  Number.isInteger(loop?.offset) &&
  isObject(loop.types) &&
  Object.values(loop.types).every(isType) &&
  Array.isArray(loop.sizes) &&
  loop.sizes.length > 0 &&
  loop.sizes.every(
    (size) => size?.work >= 0 && size.calls >= 1 && isTimes(size.ms) && isTimes(size.startMs),
  );

const areFunctions = (functions: RecordedFunction[]): boolean =>
  Array.isArray(functions) &&
  functions.every(
    (one) =>
      typeof one?.name === 'string' &&
      typeof one.text === 'string' &&
      /^(value|get|set|call)$/.test(one.kind),
  );

export function parseProfile(text: string, path: string): Profile {
  const refuse = (reason: string): never => {
    throw new Error(`Superstep cannot use the profile ${path}: ${reason}`);
  };
  const again = 'Record it again with `superstep run --record`.';
  let profile: Profile;
  try {
    profile = JSON.parse(normalised(text));
  } catch (error) {
    return refuse(`it is not JSON (${(error as Error).message}). ${again}`);
  }
  if (profile?.format > PROFILE_FORMAT)
    refuse(
      `it has format ${profile.format}, and this version reads format ${PROFILE_FORMAT}. Update superstep.`,
    );
  const isSound =
    [1, PROFILE_FORMAT].includes(profile?.format) &&
    isObject(profile.files) &&
    Object.values(profile.files).every(
      (file) =>
        Array.isArray(file?.loops) &&
        file.loops.every(isLoop) &&
        areFunctions(file.functions ?? []),
    );
  return isSound ? profile : refuse(`it is not a profile of loops, or it is damaged. ${again}`);
}

/** A file's entry, whose path ends that of the file. The longest such path is its own. */
export function entryFor(
  { files }: Profile,
  filename: string,
): Profile['files'][string] | undefined {
  const whole = `/${filename.replaceAll('\\', '/')}`;
  const [path] = Object.keys(files)
    .filter(
      (one) =>
        whole.endsWith(`/${one.replace(/^(\.\.\/)+/, '')}`) ||
        `/${one}`.endsWith(whole.replace(/^\/\.\//, '/')),
    )
    .sort((a, b) => b.length - a.length);
  return files[path];
}

/** A device starts once, so each size bears a share of that by its time. */
export function rankings({ sizes }: RecordedLoop): NonNullable<LoopSpec['recorded']> {
  const timeOf = ({ calls, ms }: RecordedSize): number => calls * (ms.original ?? 0);
  const total = sizes.reduce((sum, size) => sum + timeOf(size), 0) || 1;
  return sizes
    .toSorted((a, b) => a.work - b.work)
    .map((size) => {
      const startOf = (place: Place): number =>
        Math.max(...sizes.map(({ startMs }) => startMs[place] ?? 0));
      const costOf = (place: Place): number =>
        size.calls * size.ms[place]! + (startOf(place) * timeOf(size)) / total;
      return [size.work, (Object.keys(size.ms) as Place[]).sort((a, b) => costOf(a) - costOf(b))];
    });
}

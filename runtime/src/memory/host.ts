// Keeps calls in order where they share a typed array. One that will write an array claims it, and a
// later call takes that part of its data when the claim ends.
import type { Context } from '../context';
import type { SuperstepError } from '../errors';
import { IN_NODE } from '../platform';
import { bytesOf, extentOf, type Extent } from './elements';
import { Intervals } from './intervals';
import type { Taken } from './storage';

type Release = (failure?: SuperstepError) => void;

interface Claim extends Extent {
  waiting: Release[];
}

/** A claim ends after the earlier ones that it overlaps, so it can stand for those that it covers. */
const claims = new WeakMap<ArrayBufferLike, Intervals<Claim>>();

const claimsOn = (array: ArrayBufferView): Claim[] =>
  claims.get(array.buffer)?.overlapping(extentOf(array)) ?? [];

export const isClaimed = (array: ArrayBufferView): boolean => claimsOn(array).length > 0;

/** Call the result once the array holds the new data, or with the reason why it never will. */
export function claim(array: ArrayBufferView): Release {
  const own: Claim = { ...extentOf(array), waiting: [] };
  const all = claims.get(array.buffer) ?? new Intervals<Claim>();
  claims.set(array.buffer, all);
  all.add(own);
  return (failure) => {
    all.delete(own);
    for (const release of own.waiting) release(failure);
  };
}

/** Resolves when the earlier claims on an array have ended, with the failure of one that failed. */
export function afterClaims(
  array: ArrayBufferView,
  each?: (claim: Extent) => void,
): Promise<SuperstepError | undefined> | undefined {
  const ended = claimsOn(array).map(
    (earlier) =>
      new Promise<SuperstepError | undefined>((resolve) =>
        earlier.waiting.push((failure) => {
          each?.(earlier);
          resolve(failure);
        }),
      ),
  );
  return ended.length > 0
    ? Promise.all(ended).then((failures) => failures.find(Boolean))
    : undefined;
}

export interface Snapshot {
  data: Taken;
  /** If present, `data` is complete only when this resolves. */
  pending?: Promise<SuperstepError | undefined>;
}

/** From this size, a copy straight to the device is quicker than a copy on the host. */
const DIRECT_BYTES = 256 << 10;

/** A copy of an array as all earlier calls leave it. `context` is the device that is likely to use it. */
export function snapshot(array: ArrayBufferView, context?: Context): Snapshot {
  const live = bytesOf(array);
  const block =
    IN_NODE && live.length >= DIRECT_BYTES && !isClaimed(array) && context?.uploadNow(live);
  if (block) return { data: { context: context!, block } };
  const bytes = live.slice();
  const { byteOffset } = array;
  const pending = afterClaims(array, ({ begin, end }) => {
    const from = Math.max(begin - byteOffset, 0);
    if (live.length > 0) bytes.set(live.subarray(from, end - byteOffset), from);
  });
  return { data: bytes, pending };
}

// Keeps calls in order where they share a typed array. One that will write an array claims it, and a
// later call takes that part of its data when the claim ends.
import type { Context } from '../context';
import type { SuperstepError } from '../errors';
import { bytesOf, extentOf, overlaps, type Extent } from './elements';
import type { Taken } from './storage';

type Release = (failure?: SuperstepError) => void;

interface Claim extends Extent {
  waiting: Release[];
}

const claims = new WeakMap<ArrayBufferLike, Set<Claim>>();

function claimsOn(array: ArrayBufferView): Claim[] {
  const extent = extentOf(array);
  return [...(claims.get(array.buffer) ?? [])].filter((claim) => overlaps(claim, extent));
}

export const isClaimed = (array: ArrayBufferView): boolean => claimsOn(array).length > 0;

/** Call the result once the array holds the new data, or with the reason why it never will. */
export function claim(array: ArrayBufferView): Release {
  const own: Claim = { ...extentOf(array), waiting: [] };
  const all = claims.get(array.buffer) ?? new Set();
  claims.set(array.buffer, all.add(own));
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
  // A claim ends after the earlier ones that it overlaps, so one that covers the array stands for them.
  const all = claimsOn(array);
  const { begin, end } = extentOf(array);
  const last = all.findLastIndex((earlier) => earlier.begin <= begin && earlier.end >= end);
  const ended = all.slice(Math.max(last, 0)).map(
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
  const block = live.length >= DIRECT_BYTES && !isClaimed(array) && context?.uploadNow(live);
  if (block) return { data: { context: context!, block } };
  const bytes = live.slice();
  const { byteOffset } = array;
  const pending = afterClaims(array, ({ begin, end }) => {
    const from = Math.max(begin - byteOffset, 0);
    if (live.length > 0) bytes.set(live.subarray(from, end - byteOffset), from);
  });
  return { data: bytes, pending };
}

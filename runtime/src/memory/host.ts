// Keeps calls in order where they share a typed array. One that will write an array claims it, and a
// later call takes that part of its data when the claim ends.
import type { Context } from '../context';
import { SuperstepError } from '../errors';
import { IN_NODE } from '../platform';
import { bytesOf, extentOf, type Extent, type TypedArray } from './elements';
import { Latest, type Pending } from './intervals';
import type { Taken } from './storage';

type Release = (failure?: SuperstepError) => void;

interface Claim extends Pending {
  waiting: Release[];
}

const claims = new WeakMap<ArrayBufferLike, Latest<Claim>>();

export const isClaimed = (array: ArrayBufferView): boolean =>
  !!claims.get(array.buffer)?.find(extentOf(array));

/** Call the result once the array holds the new data, or with the reason why it never will. */
export function claim(array: ArrayBufferView): Release {
  const own: Claim = { ...extentOf(array), waiting: [] };
  const all = claims.get(array.buffer) ?? new Latest<Claim>();
  claims.set(array.buffer, all);
  let earlier = afterClaims(array);
  void earlier?.then(() => (earlier = undefined));
  all.add(own);
  return (failure) => {
    const { length } = own.waiting;
    const end = (theirs?: SuperstepError): void => {
      all.remove(own);
      own.waiting.forEach((release, i) => release(i < length ? failure : theirs));
    };
    // A call that is refused or aborted may end before those that it stands for.
    if (earlier) void earlier.then(end);
    else end();
  };
}

/** Resolves when the earlier claims on an array have ended, with the failure of one that failed. */
export function afterClaims(
  array: ArrayBufferView,
  each?: (claimed: Extent) => void,
): Promise<SuperstepError | undefined> | undefined {
  const ended = (claims.get(array.buffer)?.within(extentOf(array)) ?? []).map(
    (piece) =>
      new Promise<SuperstepError | undefined>((resolve) =>
        piece.value.waiting.push((failure) => {
          each?.(piece);
          resolve(failure);
        }),
      ),
  );
  return ended.length > 0
    ? Promise.all(ended).then((failures) => failures.find(Boolean))
    : undefined;
}

export const detachedError = (name: string): SuperstepError =>
  new SuperstepError(
    'invalid-argument',
    `An array that ${name} writes was detached or shrunk during the launch.`,
  );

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
    const from = begin - byteOffset;
    if (live.length > 0) bytes.set(live.subarray(from, end - byteOffset), from);
  });
  return { data: bytes, pending };
}

export const isShared = ({ buffer }: ArrayBufferView): boolean =>
  buffer[Symbol.toStringTag] === 'SharedArrayBuffer';

/** An array that other threads may be writing. Only the elements that a device has changed go back into it. */
export class SharedArray {
  readonly taken: Snapshot;
  private before!: Uint8Array;

  constructor(private readonly array: TypedArray) {
    const { data, pending } = snapshot(array);
    const keep = (failure?: SuperstepError): SuperstepError | undefined => {
      this.before = (data as Uint8Array).slice();
      return failure;
    };
    this.taken = { data, pending: pending ? pending.then(keep) : void keep() };
  }

  update(after: Uint8Array): void {
    const size = this.array.BYTES_PER_ELEMENT;
    const Bits = size === 1 ? Uint8Array : size === 2 ? Uint16Array : Int32Array;
    const [live, old, now] = [this.array, this.before, after].map(
      ({ buffer, byteOffset }) =>
        new Bits(buffer as ArrayBuffer, byteOffset, after.length / Bits.BYTES_PER_ELEMENT),
    );
    // The two words of a wide element go together.
    const other = size === 8 ? 1 : 0;
    for (let i = 0; i < now.length; i++)
      if (now[i] !== old[i] || now[i ^ other] !== old[i ^ other]) live[i] = now[i];
  }
}

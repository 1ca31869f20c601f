// Whether any of many arrays that are written shares memory with another, in about linear time.
import { decline, isShared } from './guards';

/** Arrays that one name leads to. */
export interface Use {
  name: string;
  arrays: readonly unknown[];
  isWritten: boolean;
}

interface Claim {
  use: Use;
  begin: number;
  end: number;
}

const memoryOf = (array: unknown): unknown => (ArrayBuffer.isView(array) ? array.buffer : array);

const claimOf = (use: Use, array: unknown): Claim =>
  ArrayBuffer.isView(array)
    ? { use, begin: array.byteOffset, end: array.byteOffset + array.byteLength }
    : { use, begin: 0, end: 1 };

function checkClaims(claims: Claim[]): void {
  /** Those so far that reach furthest. */
  let written: Claim | undefined, any: Claim | undefined;
  for (const claim of claims.sort((a, b) => a.begin - b.begin)) {
    const { use, begin, end } = claim;
    const other = use.isWritten ? any : written;
    if (other && begin < Math.min(end, other.end))
      decline(
        other.use.name === use.name
          ? `two of ${use.name} share their memory`
          : `${other.use.name} and ${use.name} overlap`,
      );
    if (!any || end > any.end) any = claim;
    if (use.isWritten && (!written || end > written.end)) written = claim;
  }
}

export function checkOverlaps(uses: Use[]): void {
  const claims = new Map<unknown, Claim[]>();
  for (const use of uses.filter(({ isWritten }) => isWritten))
    for (const array of use.arrays) {
      if (ArrayBuffer.isView(array) ? isShared(array) : !Object.isExtensible(array))
        decline(`one of ${use.name} is frozen, sealed, or in memory that other threads may use`);
      const memory = memoryOf(array);
      if (!claims.get(memory)?.push(claimOf(use, array))) claims.set(memory, [claimOf(use, array)]);
    }
  if (claims.size === 0) return;
  for (const use of uses.filter(({ isWritten }) => !isWritten))
    for (const array of use.arrays) claims.get(memoryOf(array))?.push(claimOf(use, array));
  for (const list of claims.values()) if (list.length > 1) checkClaims(list);
}

// Keeps calls in order, until they have submitted their commands, wherever they share data.
import { isPromise } from '../steps';
import type { Extent } from './elements';

export interface Turn extends Extent {
  ended: Promise<void>;
}

/** A part of a storage, or a stream. */
export interface Region extends Extent {
  storage: { turns: Turn[]; idle?(): void };
}

/** Devices change narrow elements a word at a time, so neighbours within a word count as shared. */
export const shareWords = (a: Extent, b: Extent): boolean =>
  Math.floor(a.begin / 4) <= (b.end - 1) / 4 && Math.floor(b.begin / 4) <= (a.end - 1) / 4;

/** An empty part still needs its storage to exist. */
const claimed = ({ begin, end }: Extent): Extent => ({ begin, end: Math.max(end, begin + 1) });

export const mustWait = (region: Region): boolean =>
  region.storage.turns.length > 0 &&
  region.storage.turns.some((turn) => shareWords(turn, claimed(region)));

/**
 * Runs `action` after the earlier calls on these regions, and before the later ones. If there are
 * none it runs at once, and if it then gives no promise, nothing later waits.
 */
export function inTurn<Result>(
  regions: Region[],
  action: () => Result | Promise<Result>,
): Result | Promise<Result> {
  const earlier = regions.flatMap((region) =>
    region.storage.turns
      .filter((turn) => shareWords(turn, claimed(region)))
      .map(({ ended }) => ended),
  );
  const result = earlier.length > 0 ? Promise.all(earlier).then(action) : action();
  if (!isPromise(result)) return result;
  const end = (): void => {
    for (const { storage } of regions) {
      storage.turns = storage.turns.filter((turn) => turn.ended !== ended);
      if (storage.turns.length === 0) storage.idle?.();
    }
  };
  const ended = result.then(end, end);
  for (const region of regions) {
    const { begin, end: limit } = claimed(region);
    // This turn stands for those that it covers.
    const rest = region.storage.turns.filter((turn) => turn.begin < begin || turn.end > limit);
    region.storage.turns = [...rest, { begin, end: limit, ended }];
  }
  return result as Promise<Result>;
}

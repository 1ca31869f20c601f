// Keeps calls in order, until they have submitted their commands, wherever they share data.
import { isPromise } from '../steps';
import type { Extent } from './elements';
import { Latest, type Pending } from './intervals';

interface Turn extends Pending {
  ended: Promise<void>;
}

export class Turns extends Latest<Turn> {}

/** A part of a storage, or all of something else that calls take turns on. */
export interface Region extends Extent {
  storage: { turns: Turns; idle?(): void };
}

export const regionOfItsOwn = (): Region => ({ storage: { turns: new Turns() }, begin: 0, end: 1 });

/**
 * Devices change narrow elements a word at a time, so neighbours within a word count as shared. An
 * empty part has a word too, as it needs its storage to exist.
 */
const wordsOf = ({ begin, end }: Extent): Extent => ({
  begin: Math.floor(begin / 4),
  end: Math.ceil(Math.max(end, begin + 1) / 4),
});

export const shareWords = (a: Extent, b: Extent): boolean =>
  Math.floor(a.begin / 4) <= (b.end - 1) / 4 && Math.floor(b.begin / 4) <= (a.end - 1) / 4;

/** While a call that has its turn makes calls of its own: the turns that those take among themselves. */
let nested: Map<Turns, Turns> | undefined;

const turnsOn = ({ storage }: Region): Turns => nested?.get(storage.turns) ?? storage.turns;

export const mustWait = (region: Region): boolean =>
  !turnsOn(region).isEmpty && !!turnsOn(region).find(wordsOf(region));

/**
 * Runs `action` after the earlier calls on these regions, and before the later ones. If there are
 * none it runs at once, and if it then gives no promise, nothing later waits.
 */
export function inTurn<Result>(
  regions: Region[],
  action: () => Result | Promise<Result>,
): Result | Promise<Result> {
  const lists = regions.map(turnsOn);
  const earlier = regions.flatMap((region, i) =>
    lists[i].within(wordsOf(region)).map(({ value }) => value.ended),
  );
  const result = earlier.length > 0 ? Promise.all(earlier).then(action) : action();
  if (!isPromise(result)) return result;
  const end = (): void => {
    lists.forEach((list, i) => list.remove(turns[i]));
    for (const { storage } of regions) if (storage.turns.isEmpty) storage.idle?.();
  };
  const ended = result.then(end, end);
  const turns = regions.map((region) => ({ ...wordsOf(region), ended }));
  lists.forEach((list, i) => list.add(turns[i]));
  return result as Promise<Result>;
}

/** Makes calls within a turn on these regions, ahead of those that wait. The turn must last until the result settles. */
export function withinTurn(regions: Region[], makeCalls: () => void): void | Promise<void> {
  nested = new Map(regions.map(({ storage }) => [storage.turns, new Turns()]));
  try {
    makeCalls();
    return inTurn(regions, () => {});
  } finally {
    nested = undefined;
  }
}

// Which launches must wait for which.
import type { Extent } from '../memory/elements';
import { IntervalMap } from '../memory/intervals';

export interface Access extends Extent {
  memory: unknown;
  writes: boolean;
}

export interface Dependences {
  /** The positions of earlier launches. */
  after: number[];
  /** One more than the latest wave of those. */
  wave: number;
}

/**
 * A launch that meets more earlier accesses than this becomes a barrier between all before it and all after.
 * Otherwise n readers of what n others wrote would have n² dependences.
 */
const MOST_MET = 64;

interface Readers {
  by: number;
  earlier?: Readers;
}

/** The last writer of some memory, and its readers since. */
interface Uses {
  writer?: number;
  readers?: Readers;
}

/** By memory. */
type History = Map<unknown, IntervalMap<Uses>>;

function usesOf({ memory }: Access, history: History): IntervalMap<Uses> {
  if (!history.has(memory)) {
    const uses = new IntervalMap<Uses>();
    uses.set({ begin: 0, end: Infinity }, {});
    history.set(memory, uses);
  }
  return history.get(memory)!;
}

/** Devices change narrow elements a word at a time. */
const inWords = (access: Access): Access => ({
  ...access,
  begin: Math.floor(access.begin / 4),
  end: Math.ceil(access.end / 4),
});

/** The launches that these accesses conflict with. Undefined if there are too many. */
function conflictsOf(accesses: Access[], history: History): Set<number> | undefined {
  const earlier = new Set<number>();
  let met = 0;
  const isTooMany = ({ writer, readers }: Uses, writes: boolean): boolean => {
    if (writer !== undefined) earlier.add(writer);
    for (let one = writes && readers; one && ++met <= MOST_MET; one = one.earlier)
      earlier.add(one.by);
    return ++met > MOST_MET;
  };
  for (const access of accesses)
    if (usesOf(access, history).find(access, ({ value }) => isTooMany(value, access.writes)))
      return undefined;
  return earlier;
}

function note(access: Access, by: number, history: History): void {
  const segments = usesOf(access, history);
  if (access.writes) return segments.set(access, { writer: by });
  for (const { value, ...part } of segments.within(access))
    segments.set(part, { writer: value.writer, readers: { by, earlier: value.readers } });
}

export function dependencesOf(launches: Access[][]): Dependences[] {
  const found: Dependences[] = [];
  /** Those that nothing waits for yet. */
  const leaves = new Set<number>();
  const history: History = new Map();
  let barrier: number[] = [];
  launches.forEach((inBytes, by) => {
    const accesses = inBytes.map(inWords);
    const earlier = conflictsOf(accesses, history);
    let after: number[];
    if (earlier) {
      const implied = new Set([...earlier].flatMap((one) => found[one].after));
      after = earlier.size > 0 ? [...earlier].filter((one) => !implied.has(one)) : barrier;
      for (const access of accesses) note(access, by, history);
    } else {
      [after, barrier] = [[...leaves], [by]];
      history.clear();
    }
    for (const one of after) leaves.delete(one);
    leaves.add(by);
    found.push({
      after,
      wave: after.reduce((wave, one) => Math.max(wave, found[one].wave + 1), 0),
    });
  });
  return found;
}

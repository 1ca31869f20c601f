// Which launches must wait for which.
import { overlaps, type Extent } from '../../../../runtime/src/memory/elements';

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

interface Use extends Access {
  by: number;
}

/** Devices change narrow elements a word at a time. */
const inWords = ({ begin, end }: Extent): Extent => ({
  begin: Math.floor(begin / 4),
  end: Math.ceil(end / 4),
});

export function dependencesOf(launches: Access[][]): Dependences[] {
  const [writers, readers] = [new Map<unknown, Use[]>(), new Map<unknown, Use[]>()];
  const found: Dependences[] = [];
  launches.forEach((accesses, by) => {
    const uses = accesses.map((access): Use => ({ ...access, ...inWords(access), by }));
    const earlier = new Set<number>();
    for (const use of uses)
      for (const all of use.writes ? [writers, readers] : [writers])
        for (const other of all.get(use.memory) ?? [])
          if (overlaps(use, other)) earlier.add(other.by);
    for (const use of uses) {
      // Whatever would have waited for those now waits for this one.
      const isOpen = ({ begin, end }: Use): boolean => begin < use.begin || end > use.end;
      for (const all of use.writes ? [writers, readers] : [])
        all.set(use.memory, all.get(use.memory)?.filter(isOpen) ?? []);
      const all = use.writes ? writers : readers;
      if (!all.get(use.memory)?.push(use)) all.set(use.memory, [use]);
    }
    const implied = new Set([...earlier].flatMap((one) => found[one].after));
    const after = [...earlier].filter((one) => !implied.has(one));
    found.push({
      after,
      wave: after.reduce((wave, one) => Math.max(wave, found[one].wave + 1), 0),
    });
  });
  return found;
}

import type { SuperstepError } from '../errors';
import { overlaps, type Extent } from './elements';
import { Ranges } from './ranges';

export interface Spoiled extends Extent {
  cause: SuperstepError;
}

/** The parts of a buffer that a failed command should have written. */
export class Poison {
  parts: Spoiled[] = [];

  causeIn(extent: Extent): SuperstepError | undefined {
    return this.parts.find((part) => overlaps(part, extent))?.cause;
  }

  /** The spoiled parts of an extent, cut to it. */
  within(extent: Extent): Extent[] {
    return new Ranges(this.parts).within(extent);
  }

  add({ begin, end }: Extent, cause: SuperstepError): void {
    this.clear({ begin, end });
    if (begin < end) this.parts.push({ begin, end, cause });
  }

  clear({ begin, end }: Extent): void {
    if (this.parts.length === 0) return;
    this.parts = this.parts
      .flatMap((part) => [
        { ...part, end: Math.min(part.end, begin) },
        { ...part, begin: Math.max(part.begin, end) },
      ])
      .filter((part) => part.begin < part.end);
  }
}

// The objects that a launch changes. A set of a million takes ten times as long to fill as they take to copy,
// so each object of a long array gets a stamp instead: a private field, which no other code can see.
import { isObject } from '../memory/records';

/** A class that extends it adds its fields to the object that it is given. */
class Given {
  constructor(object: object) {
    return object;
  }
}

class Stamp extends Given {
  #number = 0;

  static of(object: object): number {
    return #number in object ? object.#number : 0;
  }

  /** Gives the latest stamp that it has overwritten, or Infinity at an object that may be frozen. */
  static put(objects: unknown[], number: number): number {
    let latest = 0;
    for (let i = 0; i < objects.length; i++) {
      const object = objects[i];
      if (!isObject(object)) continue;
      // One that has a stamp may have been frozen since.
      if (!Object.isExtensible(object)) return Infinity;
      const stamped = #number in object ? object : new Stamp(object);
      latest = Math.max(latest, stamped.#number);
      stamped.#number = number;
    }
    return latest;
  }
}

let stamps = 0;
/** Some object may have lost a stamp up to this one. */
let overwritten = 0;

export class Changed {
  /** `lists` have the objects that `known` lacks, which bear `stamp`. */
  constructor(
    private readonly known: Set<object>,
    private lists: unknown[][] = [],
    private readonly stamp = 0,
  ) {}

  /** Undefined if an object is there twice, or may be frozen. */
  static ofDistinct(lists: unknown[][]): Changed | undefined {
    const stamp = ++stamps;
    const latest = Math.max(...lists.map((objects) => Stamp.put(objects, stamp)));
    overwritten = Math.max(overwritten, Math.min(latest, stamp));
    return latest < stamp ? new Changed(new Set(), lists, stamp) : undefined;
  }

  get size(): number {
    return this.lists.reduce((sum, { length }) => sum + length, this.known.size);
  }

  get all(): Set<object> {
    for (const objects of this.lists)
      for (const object of objects) if (isObject(object)) this.known.add(object);
    this.lists = [];
    return this.known;
  }

  has(object: object): boolean {
    if (this.lists.length === 0) return this.known.has(object);
    const stamp = Stamp.of(object);
    // A later launch may have stamped the same object.
    if (stamp > this.stamp && overwritten >= this.stamp) return this.all.has(object);
    return stamp === this.stamp;
  }
}

// Which part of each of a loop's arrays a device holds, and which part it has changed.
import { decline, isShared, shareMemory, typeOfArray, type Elements } from './guards';
import type { ArrayType, LoopSpec, Reach } from './format';
import { hullOf, lengthOf, NOTHING, type Stretch } from './stretches';
import { isScratch } from './temporaries';

const NO_STRETCHES: readonly Stretch[] = [];

const without = (whole: Stretch, part: Stretch): Stretch[] =>
  lengthOf(part) === 0
    ? [whole]
    : [
        [whole[0], Math.min(whole[1], part[0])],
        [Math.max(whole[0], part[1]), whole[1]],
      ];

export class Mirror {
  valid = NOTHING;
  changed = NOTHING;
  /** On the device. An ordinary array has room there for what the loop adds to it. */
  length: number;
  /** The loop's arrays that it has been. */
  readonly positions = new Set<number>();

  constructor(
    readonly array: Elements,
    readonly type: ArrayType,
    readonly name: string,
  ) {
    this.length = array.length;
  }

  private clamped(first: number, last: number): Stretch {
    return [Math.max(first, 0), Math.min(last + 1, this.length)];
  }

  /** Whether some elements, cut to the array, lie within a stretch. */
  private isWithin(first: number, last: number, stretch: Stretch): boolean {
    return (
      first > last ||
      (Math.max(first, 0) >= stretch[0] && Math.min(last + 1, this.length) <= stretch[1])
    );
  }

  /** Notes a use, and gives what must be uploaded for it. */
  use(reach: Reach): readonly Stretch[] {
    // As in all but the first rounds of most loops on the host.
    const isKnown =
      this.isWithin(reach[1], reach[2], this.valid) &&
      this.isWithin(reach[3], reach[4], this.changed);
    return isKnown || isScratch(this.array) ? NO_STRETCHES : this.widen(reach);
  }

  private widen([, firstRead, lastRead, firstWritten, lastWritten, fills]: Reach): Stretch[] {
    const read = this.clamped(firstRead, lastRead);
    const written = this.clamped(firstWritten, lastWritten);
    const had = this.valid;
    const withRead = hullOf(had, read);
    this.valid = hullOf(withRead, written);
    this.changed = hullOf(this.changed, written);
    if (this.valid[0] === had[0] && this.valid[1] === had[1]) return [];
    const forWriting = without(this.valid, withRead);
    return [
      ...without(withRead, had),
      ...(fills ? forWriting.flatMap((part) => without(part, written)) : forWriting),
    ].filter(lengthOf);
  }

  /** No element of an empty typed array is ever used, so its type does not matter. */
  isOneOf(types: ArrayType[]): boolean {
    return types.includes(this.type) || (this.length === 0 && this.type !== 'array');
  }

  hasChanged(index: number): boolean {
    return index >= this.changed[0] && index < this.changed[1];
  }

  checkIndex(index: unknown): asserts index is number {
    if (!Number.isInteger(index) || !((index as number) >= 0 && (index as number) < this.length))
      decline(`${this.name} is used at ${index}, and its length is ${this.array.length}`);
  }
}

export class Mirrors<One extends Mirror> {
  readonly all = new Map<unknown, One>();

  constructor(
    private readonly spec: LoopSpec,
    private readonly make: (
      array: Elements,
      type: ArrayType,
      name: string,
      position: number,
    ) => One,
  ) {}

  of(position: number, array: unknown): One {
    let mirror = this.all.get(array);
    if (!mirror) {
      const { name } = this.spec.arrays[position];
      mirror = this.make(array as Elements, typeOfArray(array, name), name, position);
      this.all.set(array, mirror);
    }
    mirror.positions.add(position);
    return mirror;
  }

  /** Each has a copy of its own, and all between a copy's first and last change is written back. */
  checkSeparate(): void {
    for (const { array, name, changed } of this.all.values()) {
      if (lengthOf(changed) === 0) continue;
      if (ArrayBuffer.isView(array) && isShared(array))
        decline(`${name} is in memory that other threads may use`);
      if (Array.isArray(array) && !Object.isExtensible(array))
        decline(`${name} is frozen or sealed`);
      for (const other of this.all.values())
        if (other.array !== array && shareMemory(array, other.array))
          decline(`${name} and ${other.name} overlap`);
    }
  }
}

// Slots whose values go to consecutive elements of an array, as those of `out[k++] = v` do.
import { ABSENT } from './format';
import { decline, isShared, shareMemory, typeOfArray, type Numbers } from './guards';
import type { Mirror } from './mirrors';
import { lengthOf } from './stretches';

export class Compaction {
  /** With `isInPlace`, the build has shown that the loop reads no element of the array after it has stored it. */
  constructor(
    readonly array: Numbers,
    readonly slots: Float64Array,
    private readonly start: number,
    private readonly isInPlace: boolean,
    readonly text: string,
  ) {
    const type = typeOfArray(array, text);
    const takesNumbers = Array.isArray(array)
      ? Object.isExtensible(array)
      : !isShared(array) && type !== 'i64' && type !== 'u64';
    if (!takesNumbers || start < 0) decline(`${text} cannot take numbers from index ${start} on`);
  }

  get mayGrow(): boolean {
    return Array.isArray(this.array) && this.start + this.slots.length > this.array.length;
  }

  /** Whether the loop could see in this copy that the stores come late. */
  isSeenBy({ array, name, positions, changed }: Mirror): boolean {
    const isOwn =
      this.isInPlace && array === this.array && name === this.text && positions.size === 1;
    return shareMemory(array, this.array) && !(isOwn && lengthOf(changed) === 0);
  }

  /** A typed array converts each value, and ignores those past its end, as it would in the loop. */
  store(): void {
    const { array, slots } = this;
    for (let i = 0, at = this.start; i < slots.length; i++)
      if (slots[i] !== ABSENT) array[at++] = slots[i];
  }
}

// The arrays that a loop's program makes for one run: a copy of a scratch array for each iteration, and the slots
// of what is pushed. It also tests that nothing else sees an ordinary array change.
import { classOf } from '../memory/elements';
import { Compaction } from './compaction';
import { ABSENT } from './format';
import { decline, shareMemory, typeOfArray, type Numbers } from './guards';
import type { Mirror } from './mirrors';
import { Records, withLength } from './records';

const scratches = /* @__PURE__ */ new WeakSet<object>();

/** It exists only on the device, and is never copied. */
export const isScratch = (array: object): boolean => scratches.has(array);

export class Temporaries extends Records {
  /** By the array that they are for. */
  protected readonly pushed = new Map<unknown[], { slots: Float64Array; text: string }>();
  protected readonly compactions: Compaction[] = [];
  /** A loop on the host asks for the same one in each round. */
  private readonly scratches = new Map<unknown, Map<number, unknown>>();

  scratch(like: unknown, length: number, text: string): unknown {
    if (length <= 0) return new Float64Array(0);
    const known = this.scratches.get(like) ?? new Map<number, unknown>();
    if (!known.has(length)) {
      const type = typeOfArray(like, text);
      const made = withLength(new (classOf(type === 'array' ? 'f64' : type))(0), length);
      scratches.add(made);
      this.scratches.set(like, known.set(length, made));
    }
    return known.get(length);
  }

  slots(array: unknown, length: number, text: string): Float64Array {
    const isPlain =
      Array.isArray(array) && this.member(array, 'push') === [].push && Object.isExtensible(array);
    if (!isPlain) decline(`${text} is not an ordinary array that can grow`);
    if (this.pushed.has(array)) decline(`${text} is pushed to under two names`);
    const slots = this.emptySlots(length);
    this.pushed.set(array, { slots, text });
    return slots;
  }

  compaction(
    array: unknown,
    length: number,
    start: number,
    inPlace: number,
    text: string,
  ): Float64Array {
    const slots = this.emptySlots(length);
    this.compactions.push(new Compaction(array as Numbers, slots, start, !!inPlace, text));
    return slots;
  }

  protected emptySlots(length: number): Float64Array {
    return new Float64Array(length).fill(ABSENT);
  }

  /** The step that cannot fail, which follows the slots' way back from the device. */
  protected pushAll(): void {
    for (const compaction of this.compactions) compaction.store();
    for (const [array, { slots }] of this.pushed)
      for (let i = 0; i < slots.length; i++) if (slots[i] !== ABSENT) array.push(slots[i]);
  }

  /** The host reads lengths and gathers columns from the arrays as they were before the loop. */
  protected checkUnseen(mirrors: Map<unknown, Mirror>): void {
    for (const [array, { text }] of this.pushed)
      if (mirrors.has(array) || this.isMeasured(array) || this.isGathered(array))
        decline(`${text} is pushed to, and also used in another way`);
    for (const one of this.compactions) {
      const { array, text } = one;
      const isSeen =
        [...mirrors.values()].some((mirror) => one.isSeenBy(mirror)) ||
        this.compactions.some((other) => other !== one && shareMemory(array, other.array)) ||
        this.pushed.has(array as unknown[]) ||
        (one.mayGrow && this.isMeasured(array)) ||
        this.isGathered(array);
      if (isSeen) decline(`${text} is filled in order, and also used in another way`);
    }
    for (const { array, type, name, length, changed } of mirrors.values()) {
      if (type !== 'array' || changed[0] >= changed[1]) continue;
      if (length > array.length && this.isMeasured(array))
        decline(`${name} may grow, and the loop reads its length`);
      if (this.isGathered(array)) decline(`${name} is written, and also used as a record`);
    }
  }
}

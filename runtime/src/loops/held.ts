// A member of an object that a loop keeps in a variable, and that is assigned once the run has succeeded.
import { ABSENT } from './format';
import { decline } from './guards';

export class HeldMember {
  value: unknown;
  /** If it is scratch space: its last values, with one array for each loop, in order. */
  readonly slots: Float64Array[] = [];

  constructor(
    readonly object: unknown,
    readonly name: string,
    private readonly decode: (slot: number) => unknown,
    readonly text: string,
  ) {
    // A typed array converts what it is given, and a length drops elements.
    const isPlain =
      Object(object) === object &&
      !ArrayBuffer.isView(object) &&
      !(Array.isArray(object) && name === 'length');
    const found = isPlain ? Object.getOwnPropertyDescriptor(object, name) : undefined;
    if (!found?.writable) decline(`${text} is not a member of its own that can be assigned`);
    this.value = found.value;
  }

  commit(): void {
    let { value } = this;
    for (const slots of this.slots) {
      let last = slots.length - 1;
      while (slots[last] === ABSENT) last--;
      if (last >= 0) value = this.decode(slots[last]);
    }
    (this.object as Record<string, unknown>)[this.name] = value;
  }
}

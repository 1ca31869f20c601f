// The rows of a grid in which a loop stores new objects.
import { decline, isPlainMember } from './guards';

export class Grid {
  /** Set once the loop has slots for it. */
  rows: unknown[][] = [];

  constructor(
    readonly array: unknown,
    readonly steps: string[],
  ) {}

  /** No store may fail at the end, so every row must be able to take one. */
  open(text: string): void {
    const rowOf = (element: unknown): unknown[] => {
      const row = this.steps.reduce(
        (owner, step) =>
          typeof owner === 'object' && owner && isPlainMember(owner, step)
            ? Reflect.get(owner, step)
            : undefined,
        element,
      );
      return Array.isArray(row) && Object.isExtensible(row)
        ? row
        : decline(`one of ${text} is not an ordinary array that can grow`);
    };
    if (!Array.isArray(this.array)) decline(`${text} are in no ordinary array`);
    this.rows = Array.from({ length: this.array.length }, (_, i) =>
      rowOf((this.array as unknown[])[i]),
    );
  }
}

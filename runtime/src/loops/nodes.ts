// The objects of the trees and lists that a loop walks, as one array of records.
import { EACH, NO_NODES } from './format';

export class Nodes {
  readonly all: unknown[] = [...NO_NODES];
  readonly positions = new Map<unknown, number>(NO_NODES.map((value, i) => [value, i]));

  /** `memberOf` runs no code of the program. */
  constructor(
    starts: [from: unknown, steps: string[]][],
    links: string[][],
    private readonly memberOf: (object: object, step: string) => unknown,
  ) {
    for (const [from, steps] of starts) this.follow(from, steps, 0);
    for (let i = NO_NODES.length; i < this.all.length; i++)
      for (const steps of links) this.follow(this.all[i], steps, 0);
  }

  private follow(value: unknown, steps: string[], depth: number): void {
    if (typeof value !== 'object' || value === null) return;
    if (depth === steps.length) {
      if (!this.positions.has(value)) this.positions.set(value, this.all.push(value) - 1);
    } else if (steps[depth] !== EACH)
      this.follow(this.memberOf(value, steps[depth]), steps, depth + 1);
    else if (Array.isArray(value))
      for (let i = 0; i < value.length; i++) this.follow(value[i], steps, depth + 1);
  }
}

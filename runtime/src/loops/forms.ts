// Makes the objects that a loop has stored, from their forms. No constructor runs: the device has done what that does.
import { ABSENT, type Form } from './format';
import { decline } from './guards';

type Made = Record<string, unknown>;

export class Forms {
  private readonly prototypes: object[];

  constructor(
    private readonly all: Form[],
    holders: unknown[],
    private readonly valueOf: (code: number) => unknown,
  ) {
    this.prototypes = all.map((form, i) => {
      if (!('isInstance' in form && form.isInstance)) return Object.prototype;
      const holder = holders[i];
      return typeof holder === 'function' ? holder.prototype : decline('a class is not there');
    });
  }

  /** `next` gives each slot in turn. */
  private make(position: number, next: () => number): unknown {
    const form = this.all[position];
    switch (form.kind) {
      case 'number':
        return next();
      case 'code':
        return this.valueOf(next());
      case 'choice':
        return this.make(next(), next);
      case 'null':
        return null;
      case 'tuple':
        return form.parts.map((part) => this.make(part, next));
      case 'object': {
        const { names, parts } = form;
        const prototype = this.prototypes[position];
        const made: Made = prototype === Object.prototype ? {} : Object.create(prototype);
        for (let i = 0; i < names.length; i++) {
          const value = this.make(parts[i], next);
          // An assignment could run a setter.
          if (!(names[i] in prototype)) made[names[i]] = value;
          else {
            const own = { value, writable: true, enumerable: true, configurable: true };
            Object.defineProperty(made, names[i], own);
          }
        }
        return made;
      }
      default:
        return undefined;
    }
  }

  /** One whose members the loop will assign. */
  blank(position: number): unknown {
    return this.make(position, () => 0);
  }

  /** Adds to an array what the filled slots stand for. With `isGrid`, they go into its rows. */
  fill(array: unknown[], slots: Float64Array, isGrid = false): void {
    let at = 0;
    const next = (): number => {
      while (slots[at] === ABSENT) at++;
      return slots[at++];
    };
    for (let position = next(); at <= slots.length; position = next()) {
      if (this.all[position].kind !== 'element') array.push(this.make(position, next));
      else (isGrid ? (array[next()] as unknown[]) : array)[next()] = this.make(next(), next);
    }
  }
}

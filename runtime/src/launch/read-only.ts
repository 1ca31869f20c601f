// A member that cannot be assigned would stop the results halfway back, so a launch looks for one before it runs.
import { SuperstepError } from '../errors';
import { isObject } from '../memory/records';
import { MANY, reach, type Lent } from './sharing';

function isReadOnly(item: object, name: string): boolean {
  for (let one = item; one; one = Object.getPrototypeOf(one)) {
    const found = Object.getOwnPropertyDescriptor(one, name);
    if (found) return !found.writable && !found.set;
  }
  return false;
}

/** A descriptor costs more than a copy, so of a long array only the start is tested. */
export function checkAssignable({ param: { assigns = [] }, items, what }: Lent): void {
  const count = Math.min(items.length, MANY);
  for (const [path, name] of assigns) {
    const names = path.split('.').slice(1);
    for (let index = 0; index < count; index++) {
      const item = reach(items[index], names);
      if (isObject(item) && isReadOnly(item, name))
        throw new SuperstepError(
          'invalid-argument',
          `${what} has the read-only member [${index}]${path}.${name}, and the kernel assigns it.`,
        );
    }
  }
}

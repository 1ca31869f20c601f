// Compiled code goes through an array by index, where JavaScript would call its iterator.
import { SuperstepError } from '../errors';

const builtIn = /* @__PURE__ */ new WeakMap<object, boolean>();

export function isBuiltIn(method: object): boolean {
  if (!builtIn.has(method)) builtIn.set(method, /\[native code]\s*}\s*$/.test(String(method)));
  return builtIn.get(method)!;
}

export function iteratesPlainly(object: object): boolean {
  const iterator = (object as Partial<Iterable<unknown>>)[Symbol.iterator];
  // `keys`, `entries` and a bound function are native code too.
  return !iterator || (iterator.name === 'values' && isBuiltIn(iterator));
}

export const ownIterator = (what: string): SuperstepError =>
  new SuperstepError(
    'invalid-argument',
    `${what} has an iterator of its own, which a kernel cannot call. Pass a plain array.`,
  );

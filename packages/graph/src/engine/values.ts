// Checks the tensors that users hand to a graph.
import { show } from 'superstep/internal';
import { invalidArgument } from '../errors';
import type { Entry } from '../format/plan';
import { countOf, flatten, mismatch, type Shapes, type TensorData } from '../tensors';

type Declared = Pick<Entry, 'name' | 'shape'>;

export const shapesOf = (entries: Entry[]): Shapes =>
  Object.freeze(
    Object.fromEntries(entries.map(({ name, shape }) => [name, Object.freeze([...shape])])),
  );

const indexes = /* @__PURE__ */ new WeakMap<Declared[], Map<unknown, Declared>>();

/** The list must never change. */
export function entryNamed<Named extends Declared>(
  entries: Named[],
  name: unknown,
  kind: string,
): Named {
  if (!indexes.has(entries))
    indexes.set(entries, new Map(entries.map((entry) => [entry.name, entry])));
  const found = indexes.get(entries)!.get(name);
  if (found) return found as Named;
  const known =
    entries.length > 0
      ? `It has ${entries
          .slice(0, 20)
          .map((entry) => entry.name)
          .join(', ')}${entries.length > 20 ? ' and more' : ''}.`
      : 'It has none.';
  throw invalidArgument(`The graph has no ${kind} ${show(name)}. ${known}`);
}

/** The entries that `values` names, each of which it fits. */
export function checked<Named extends Declared>(
  values: unknown,
  entries: Named[],
  kind: string,
): Named[] {
  if (Object.prototype.toString.call(values) !== '[object Object]')
    throw invalidArgument(`Expected an object with each ${kind} by name, but got ${show(values)}.`);
  return Object.entries(values as object).map(([name, data]) => {
    const entry = entryNamed(entries, name, kind);
    const flaw = mismatch(data, entry.shape, name);
    if (flaw) throw invalidArgument(flaw);
    return entry;
  });
}

export function checkInputs(values: unknown, inputs: Declared[]): void {
  const given = new Set(checked(values, inputs, 'input'));
  if (given.size < inputs.length)
    throw invalidArgument(
      `The input ${inputs.find((input) => !given.has(input))!.name} is missing.`,
    );
}

/** Lays a tick's inputs out as the arena has them. */
export function packInputs(
  values: Record<string, TensorData>,
  inputs: Entry[],
  into: Float32Array,
): Float32Array {
  checkInputs(values, inputs);
  for (const { name, shape, place, classes } of inputs) {
    const start = (place.at - inputs[0].place.at) / 4;
    const data = flatten(values[name], shape, into.subarray(start, start + countOf(shape)));
    const wrong =
      classes === undefined
        ? -1
        : data.findIndex((label) => !Number.isInteger(label) || label < 0 || label >= classes);
    if (wrong >= 0)
      throw invalidArgument(
        `${name} holds classes from 0 to ${classes! - 1}, but its element ${wrong} is ${data[wrong]}.`,
      );
  }
  return into;
}

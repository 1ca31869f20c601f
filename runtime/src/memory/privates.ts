// Only code inside a class can reach its `#` fields. The build gives such a class a static block, which hands over a
// reader and a writer for each that a kernel uses.
import { SuperstepError } from '../errors';

type Item = Record<string, unknown>;

interface Field {
  read(object: object): unknown;
  write(object: object, value: unknown): void;
}

/** By the prototype of the class. A library may bring its own copy of Superstep, so all copies share them. */
type Fields = WeakMap<object, Map<string, Field>>;

const fields = (): Fields =>
  ((globalThis as Record<symbol, Fields>)[Symbol.for('superstep.fields')] ??= new WeakMap());

/** What compiled code calls for each `#` field of an argument. It is not for hand-written code. */
export function defineField(
  { prototype }: { prototype: object },
  name: string,
  read: Field['read'],
  write: Field['write'],
): void {
  fields().set(prototype, (fields().get(prototype) ?? new Map()).set(name, { read, write }));
}

function fieldOf(item: object, name: string): Field | undefined {
  const all = fields();
  for (let one = Object.getPrototypeOf(item); one; one = Object.getPrototypeOf(one)) {
    const field = all.get(one)?.get(name);
    if (field) return field;
  }
  return undefined;
}

export function readMember(item: Item, name: string): unknown {
  const field = name[0] === '#' && fieldOf(item, name);
  if (!field) return item[name];
  try {
    return field.read(item);
  } catch {
    throw new SuperstepError(
      'invalid-argument',
      `The kernel uses the field ${name.replace(/@.*/, '')} of ${item.constructor.name}, which a copy of an instance lacks, such as a proxy or one in a Vector. Pass the instance itself, or declare the field with \`private\` in place of \`#\`.`,
    );
  }
}

export function writeMember(item: Item, name: string, value: unknown): void {
  const field = name[0] === '#' && fieldOf(item, name);
  if (field) field.write(item, value);
  else item[name] = value;
}

/** What is in the `#` fields that kernels use. */
export function privateValuesOf(item: object): unknown[] {
  const values: unknown[] = [];
  for (let one = Object.getPrototypeOf(item); one; one = Object.getPrototypeOf(one))
    for (const { read } of fields().get(one)?.values() ?? [])
      try {
        values.push(read(item));
      } catch {
        // A copy of an instance has no such field.
      }
  return values;
}

// Checks a launch's arguments, and takes their values.
import { GEOMETRY_VALUES, type ArrayParam, type Artifact, type ScalarParam } from '../artifact';
import { show, SuperstepError } from '../errors';
import type { Kernel } from '../kernel';
import {
  CLASSES,
  elementOf,
  extentOf,
  MAX_LENGTH,
  overlaps,
  type Extent,
  type TypedArray,
} from '../memory/elements';
import type { View } from '../memory/storage';
import { disposedError, viewOf } from '../memory/vector';
import { readShape, type Geometry } from './shape';

export interface Operand {
  param: ArrayParam;
  position: number;
  /** A Vector's view. A typed array gets one when the launch takes it. */
  view?: View;
  array?: TypedArray;
}

export interface Call {
  artifact: Artifact;
  geometry: Geometry;
  /** One for each parameter. Planning fills in the sizes after them. */
  values: number[];
  operands: Operand[];
}

function label({ name, params, arity }: Artifact, position: number): string {
  const { name: param } = params[position];
  return position < arity
    ? `Argument ${position + 1} (${param}) of ${name}`
    : `The variable ${param}, which ${name} captures,`;
}

const invalid = (
  artifact: Artifact,
  position: number,
  expected: string,
  value: unknown,
  hint = '',
): SuperstepError =>
  new SuperstepError(
    'invalid-argument',
    `${label(artifact, position)} must be ${expected}, but is ${show(value)}.${hint}`,
  );

function scalar(
  artifact: Artifact,
  position: number,
  { type, inferred }: ScalarParam,
  value: unknown,
): number {
  if (type === 'bool') {
    if (typeof value !== 'boolean') throw invalid(artifact, position, 'a boolean', value);
    return value ? 1 : 0;
  }
  if (typeof value !== 'number') {
    throw invalid(
      artifact,
      position,
      'a number',
      value,
      position < artifact.arity ? '' : ' If it is no number, annotate its declaration.',
    );
  }
  if (type === 'f32' || type === 'f64') return value;
  const held = type === 'i32' ? value | 0 : value >>> 0;
  if (held === value) return held;
  const range = type === 'i32' ? 'from -2147483648 to 2147483647' : 'from 0 to 4294967295';
  const hint = inferred
    ? ' The kernel uses it as an integer. Declare it as u32, f32 or f64 if it is not an i32.'
    : '';
  throw invalid(artifact, position, `a whole number ${range}`, value, hint);
}

function operand(artifact: Artifact, position: number, param: ArrayParam, value: unknown): Operand {
  const view = viewOf(value);
  if ((view ? view.type : elementOf(value)) !== param.type) {
    throw invalid(
      artifact,
      position,
      `${show(new CLASSES[param.type]())} or a Vector of one`,
      value,
    );
  }
  if (view?.storage.disposed) throw disposedError(label(artifact, position));
  const array = view ? undefined : (value as TypedArray);
  if (array && array.length > MAX_LENGTH)
    throw invalid(artifact, position, `at most ${MAX_LENGTH} long`, array.length);
  return { param, position, view, array };
}

const memoryOf = ({ view, array }: Operand): unknown => (view ? view.storage : array!.buffer);
const placeOf = ({ view, array }: Operand): Extent => view ?? extentOf(array!);

export function isSameView(a: Operand, b: Operand): boolean {
  if (memoryOf(a) !== memoryOf(b) || a.param.type !== b.param.type) return false;
  const [x, y] = [placeOf(a), placeOf(b)];
  return x.begin === y.begin && x.end === y.end;
}

export const touches = ({ param }: Operand): boolean => param.reads || param.writes;

function checkOverlap(artifact: Artifact, a: Operand, b: Operand): void {
  if (!(a.param.writes || b.param.writes) || memoryOf(a) !== memoryOf(b)) return;
  if (!touches(a) || !touches(b) || !overlaps(placeOf(a), placeOf(b))) return;
  const same = isSameView(a, b);
  if (same && a.param.sameViewAs?.includes(b.position)) return;
  const how = same
    ? 'are the same array, and a thread may touch an element that another writes'
    : 'overlap, and one of them is written';
  throw new SuperstepError(
    'aliased-arguments',
    `${a.param.name} and ${b.param.name} of ${artifact.name} ${how}. Pass a copy for one of them.`,
  );
}

/** The arguments, then the captured variables. */
export function inputsOf({ artifact, captures }: Kernel, args: unknown[]): unknown[] {
  const { name, params, arity } = artifact;
  if (args.length !== arity) {
    const names = params
      .slice(0, arity)
      .map((param) => param.name)
      .join(', ');
    throw new SuperstepError(
      'invalid-argument',
      `${name}(${names}) takes ${arity} argument${arity === 1 ? '' : 's'} after the launch's shape, but got ${args.length}.`,
    );
  }
  try {
    return captures ? [...args, ...captures()] : args;
  } catch (cause) {
    throw new SuperstepError(
      'invalid-argument',
      `${name} captures a variable that cannot be read yet. ${(cause as Error).message}`,
      { cause },
    );
  }
}

export function readCall(artifact: Artifact, shape: unknown, inputs: unknown[]): Call {
  const geometry = readShape(artifact, shape);
  // Growing an array would cost as much as the rest of this function.
  const values = new Array<number>(inputs.length + GEOMETRY_VALUES);
  const operands: Operand[] = [];
  for (let position = 0; position < inputs.length; position++) {
    const param = artifact.params[position];
    if (!param.array) {
      values[position] = scalar(artifact, position, param, inputs[position]);
      continue;
    }
    const next = operand(artifact, position, param, inputs[position]);
    for (const earlier of operands) checkOverlap(artifact, earlier, next);
    operands.push(next);
    values[position] = next.view ? next.view.length : next.array!.length;
  }
  return { artifact, geometry, values, operands };
}

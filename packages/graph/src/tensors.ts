// Shapes, and the forms in which users give a tensor's numbers.
import { show } from 'superstep/internal';
import { LIMITS } from './limits';

export type Shape = readonly number[];

/** Shapes by name. */
export type Shapes = Readonly<Record<string, Shape>>;

/** A tensor's numbers: nested as its shape is, or all in one list, row by row. */
export type TensorData = number | ArrayLike<number> | readonly TensorData[];

/** Tensors by name, each row by row. */
export type Tensors = Record<string, Float32Array<ArrayBuffer>>;

export const countOf = (shape: Shape): number => shape.reduce((a, b) => a * b, 1);

export const showShape = (shape: Shape): string => `f32[${shape.join(', ')}]`;

export const isSameShape = (a: Shape, b: Shape): boolean =>
  a.length === b.length && a.every((size, axis) => size === b[axis]);

/** What is wrong with a shape, if anything. */
export function flawOf(shape: unknown): string | undefined {
  if (!Array.isArray(shape) || ![...shape].every((size) => Number.isInteger(size) && size >= 1))
    return `A shape is a list of whole numbers from 1 up, but this is ${show(shape)}.`;
  if (shape.length > LIMITS.axes)
    return `A tensor has at most ${LIMITS.axes} axes, but this has ${shape.length}.`;
  return countOf(shape) > LIMITS.elements
    ? `A tensor has at most ${LIMITS.elements} elements, but ${showShape(shape)} has ${countOf(shape)}.`
    : undefined;
}

const isNumbers = (data: unknown): data is Float32Array =>
  ArrayBuffer.isView(data) && 'length' in data && typeof (data as Float32Array)[0] !== 'bigint';

/** Calls `take` with each run of numbers. If they do not fit the shape, it says why. */
function misfit(
  data: unknown,
  shape: Shape,
  path: string,
  take: (numbers: ArrayLike<number>) => void,
): string | undefined {
  if (typeof data === 'number' && shape.length === 0) return void take([data]);
  if (!Array.isArray(data) && !isNumbers(data))
    return `${path} is ${show(data)}, where ${shape.length > 0 ? `a list of ${shape[0]}` : 'a number'} belongs`;
  const isNested = shape.length > 1 && typeof data[0] === 'object';
  const wanted = isNested ? shape[0] : countOf(shape);
  if (data.length !== wanted) return `the length of ${path} is ${data.length}, not ${wanted}`;
  for (let i = 0; i < wanted && Array.isArray(data); i++) {
    const flaw = isNested
      ? misfit(data[i], shape.slice(1), `${path}[${i}]`, take)
      : typeof data[i] !== 'number' && `${path}[${i}] is ${show(data[i])}, where a number belongs`;
    if (flaw) return flaw;
  }
  return isNested ? undefined : void take(data);
}

/** Why the data is not of this shape, if it is not. */
export function mismatch(data: unknown, shape: Shape, name: string): string | undefined {
  const given = typeof data === 'number' && countOf(shape) === 1 ? [data] : data;
  const flaw = misfit(given, shape, name, () => {});
  return flaw && `${name} must be ${showShape(shape)}, but ${flaw}.`;
}

/** The data must fit the shape. */
export function flatten<Into extends Float32Array>(
  data: TensorData,
  shape: Shape,
  into: Into,
): Into {
  let at = 0;
  misfit(typeof data === 'number' ? [data] : data, shape, '', (numbers) => {
    into.set(numbers, at);
    at += numbers.length;
  });
  return into;
}

// The operations of a graph: what each takes, and the shape that it gives.
import * as forGraph from 'superstep/internal';
import { invalidGraph } from '../errors';
import { countOf, flawOf, isSameShape, showShape, type Shape } from '../tensors';

export interface Options {
  axis?: number;
  keep?: boolean;
  stride?: number;
  padding?: number;
  epsilon?: number;
  shape?: Shape;
}

interface Operation {
  /** The counts of tensors that it takes. */
  counts: number[];
  options?: (keyof Options)[];
  shape(shapes: Shape[], options: Options): Shape;
}

function refuse(reason: string): never {
  throw invalidGraph(reason);
}

/** As in NumPy: shapes line up at their ends, and a size of 1 stretches. */
export function broadcast(shapes: Shape[]): Shape {
  const rank = Math.max(...shapes.map(({ length }) => length));
  return Array.from({ length: rank }, (_, axis) => {
    const sizes = new Set(shapes.map((shape) => shape[axis - rank + shape.length] ?? 1));
    const [size = 1, other] = [...sizes].filter((one) => one > 1);
    return other
      ? refuse(
          `cannot broadcast ${shapes.map(showShape).join(' and ')}: ${size} and ${other} differ`,
        )
      : size;
  });
}

/** A negative one counts from the end. */
export function axisIn(shape: Shape, axis: number): number {
  return axis >= -shape.length && axis < shape.length
    ? (axis + shape.length) % shape.length
    : refuse(`got ${showShape(shape)}, which has no axis ${axis}`);
}

function reduced([shape]: Shape[], { axis, keep }: Options): Shape {
  const isGone = (i: number): boolean => axis === undefined || i === axisIn(shape, axis);
  if (axis !== undefined) axisIn(shape, axis);
  return shape.flatMap((size, i) => (!isGone(i) ? [size] : keep ? [1] : []));
}

function product([a, b]: Shape[]): Shape {
  if (a.length === 0 || b.length === 0 || b.length > 2)
    refuse(
      `takes a tensor of one or more axes, and a vector or a matrix, but got ${showShape(a)} and ${showShape(b)}`,
    );
  if (a.at(-1) !== b[0])
    refuse(`cannot multiply ${showShape(a)} by ${showShape(b)}: ${a.at(-1)} and ${b[0]} differ`);
  return [...a.slice(0, -1), ...b.slice(1)];
}

export interface Convolution {
  batch: number;
  channels: number;
  length: number;
  filters: number;
  taps: number;
  stride: number;
  padding: number;
  /** The length of the result. */
  places: number;
}

export function convolutionOf(
  [x, w, bias]: Shape[],
  { stride = 1, padding = 0 }: Options,
): Convolution {
  const isPlain = x.length === 1 && w.length === 1;
  if (!isPlain && (x.length < 2 || x.length > 3 || w.length !== 3 || x.at(-2) !== w[1]))
    refuse(
      `takes [batch, channels, length] or [channels, length], and [filters, channels, taps]; or two vectors. It got ${showShape(x)} and ${showShape(w)}`,
    );
  const [length, taps, filters, channels] = [x.at(-1)!, w.at(-1)!, w.at(-3) ?? 1, w.at(-2) ?? 1];
  if (taps > length + 2 * padding)
    refuse(`has ${taps} taps, and only ${length + 2 * padding} elements with the padding`);
  if (bias && !isSameShape(bias, [filters]))
    refuse(`needs a bias of ${showShape([filters])}, but got ${showShape(bias)}`);
  const places = Math.floor((length + 2 * padding - taps) / stride) + 1;
  return { batch: x.at(-3) ?? 1, channels, length, filters, taps, stride, padding, places };
}

function convolved(shapes: Shape[], options: Options): Shape {
  const { batch, filters, places } = convolutionOf(shapes, options);
  return [batch, filters, places].slice(-shapes[0].length);
}

/** In a vector, each element is a channel. */
export const channelAxisOf = (shape: Shape): number => Math.min(shape.length - 1, 1);

function normalised([x, ...others]: Shape[]): Shape {
  if (x.length === 0) refuse('takes a tensor with an axis of channels, but got a scalar');
  const wanted = [x[channelAxisOf(x)]];
  const wrong = others.find((shape) => !isSameShape(shape, wanted));
  return wrong
    ? refuse(
        `of ${showShape(x)} needs ${showShape(wanted)} for each channel's values, but got ${showShape(wrong)}`,
      )
    : x;
}

export const holdsClasses = (logits: Shape, labels: Shape): boolean =>
  labels.length < logits.length;

function entropy([logits, labels]: Shape[]): Shape {
  const fits =
    logits.length > 0 &&
    isSameShape(labels, holdsClasses(logits, labels) ? logits.slice(0, -1) : logits);
  return fits
    ? []
    : refuse(
        `of ${showShape(logits)} needs classes of ${showShape(logits.slice(0, -1))} or probabilities of ${showShape(logits)}, but got ${showShape(labels)}`,
      );
}

const UNARY: Operation = { counts: [1], shape: broadcast };
const BINARY: Operation = { counts: [2], shape: broadcast };
const REDUCTION: Operation = { counts: [1], options: ['axis', 'keep'], shape: reduced };

export const OPERATIONS = {
  add: BINARY,
  sub: BINARY,
  mul: BINARY,
  div: BINARY,
  maximum: BINARY,
  neg: UNARY,
  exp: UNARY,
  log: UNARY,
  sqrt: UNARY,
  relu: UNARY,
  sigmoid: UNARY,
  tanh: UNARY,
  gelu: UNARY,
  sum: REDUCTION,
  mean: REDUCTION,
  max: REDUCTION,
  softmax: { counts: [1], options: ['axis'], shape: ([x], { axis = -1 }) => (axisIn(x, axis), x) },
  matmul: { counts: [2], shape: product },
  conv1d: { counts: [2, 3], options: ['stride', 'padding'], shape: convolved },
  batchnorm: { counts: [3, 5], options: ['epsilon'], shape: normalised },
  squaredError: {
    counts: [2],
    shape: ([a, b]) =>
      isSameShape(a, b)
        ? []
        : refuse(`needs one shape twice, but got ${showShape(a)} and ${showShape(b)}`),
  },
  crossEntropy: { counts: [2], shape: entropy },
  reshape: {
    counts: [1],
    options: ['shape'],
    shape: ([x], { shape }) =>
      shape && countOf(shape) === countOf(x)
        ? [...shape]
        : refuse(
            `needs a shape of ${countOf(x)} elements, but got ${shape ? showShape(shape) : 'none'}`,
          ),
  },
  transpose: {
    counts: [1],
    shape: ([x]) =>
      x.length === 2 ? x.toReversed() : refuse(`takes a matrix, but got ${showShape(x)}`),
  },
  grad: { counts: [2], shape: ([, x]) => x },
} satisfies Record<string, Operation>;

export type OperationName = keyof typeof OPERATIONS;

const isWhole =
  (least: number) =>
  (value: unknown): boolean =>
    Number.isInteger(value) && (value as number) >= least && (value as number) < 2 ** 28;

const OPTIONS: Record<keyof Options, [isValid: (value: unknown) => boolean, what: string]> = {
  axis: [Number.isInteger, 'a whole number'],
  keep: [(value) => typeof value === 'boolean', 'true or false'],
  stride: [isWhole(1), 'a whole number from 1 up'],
  padding: [isWhole(0), 'a whole number from 0 up'],
  epsilon: [(value) => Number.isFinite(value) && (value as number) >= 0, 'a number from 0 up'],
  shape: [(value) => !flawOf(value), 'a list of sizes within the limits'],
};

export function shapeOf(name: OperationName, shapes: Shape[], options: Options): Shape {
  const { counts, options: known = [], shape }: Operation = OPERATIONS[name];
  try {
    if (!counts.includes(shapes.length))
      refuse(
        `takes ${counts.join(' or ')} tensor${counts.at(-1) === 1 ? '' : 's'}, but got ${shapes.length}${known.includes('axis') ? '. Give an axis by name, as in axis=1' : ''}${name === 'max' ? '; for the greater of two, use maximum' : ''}`,
      );
    for (const [key, value] of Object.entries(options) as [keyof Options, unknown][]) {
      if (!known.includes(key))
        refuse(
          `has no option "${key}". ${known.length > 0 ? `It has ${known.join(' and ')}` : 'It has none'}`,
        );
      const [isValid, what] = OPTIONS[key];
      if (!isValid(value)) refuse(`needs ${what} as ${key}, but got ${forGraph.show(value)}`);
    }
    return shape(shapes, options);
  } catch (error) {
    throw invalidGraph(`${name} ${(error as Error).message}.`);
  }
}

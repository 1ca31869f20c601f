// Graphs in TypeScript.
import * as forGraph from 'superstep/internal';
import { isPromise } from 'superstep/internal';
import { invalidArgument, invalidGraph } from '../errors';
import type { Shape, TensorData } from '../tensors';
import { Draft } from './draft';
import type { Model, Node } from './model';
import { OPERATIONS, type OperationName, type Options } from './operations';
import { kernelNode, type KernelOptions } from './user-kernels';

export type { KernelOptions };

/** A node of the graph that is being built. */
export interface Tensor {
  readonly shape: Shape;
}

/** A number stands for a scalar constant. */
export type Operand = Tensor | number;

/** Options of `sum`, `mean` and `max`. */
export interface ReduceOptions {
  /** The default is all of them. */
  axis?: number;
  /** Leaves a size of 1 in its place. */
  keep?: boolean;
}

type Unary = (x: Operand) => Tensor;
type Binary = (a: Operand, b: Operand) => Tensor;
type Reduction = (x: Tensor, options?: ReduceOptions) => Tensor;

/** It has the statements and operations of a spec, which docs/graphs.md lists. */
export interface Builder
  extends
    Record<'neg' | 'exp' | 'log' | 'sqrt' | 'relu' | 'sigmoid' | 'tanh' | 'gelu', Unary>,
    Record<'add' | 'sub' | 'mul' | 'div' | 'maximum', Binary>,
    Record<'sum' | 'mean' | 'max', Reduction> {
  input(name: string, shape: Shape): Tensor;
  /** The data is copied. One number stands for every element. */
  param(name: string, shape: Shape, data: TensorData): Tensor;
  state(name: string, shape: Shape, data: TensorData): Tensor;
  next(state: Tensor, value: Operand): void;
  output(name: string, value: Operand): void;
  /** Names a node, for timings and pictures. */
  name(name: string, value: Tensor): Tensor;
  softmax(x: Tensor, options?: { axis?: number }): Tensor;
  matmul(a: Tensor, b: Tensor): Tensor;
  conv1d(x: Tensor, weights: Tensor, options?: { stride?: number; padding?: number }): Tensor;
  conv1d(
    x: Tensor,
    weights: Tensor,
    bias: Tensor,
    options?: { stride?: number; padding?: number },
  ): Tensor;
  batchnorm(x: Tensor, scale: Tensor, shift: Tensor, options?: { epsilon?: number }): Tensor;
  batchnorm(
    x: Tensor,
    scale: Tensor,
    shift: Tensor,
    mean: Tensor,
    variance: Tensor,
    options?: { epsilon?: number },
  ): Tensor;
  squaredError(a: Tensor, b: Tensor): Tensor;
  crossEntropy(logits: Tensor, labels: Tensor): Tensor;
  reshape(x: Tensor, shape: Shape): Tensor;
  transpose(x: Tensor): Tensor;
  /** The gradient of the sum of `y` by `x`. */
  grad(y: Tensor, x: Tensor): Tensor;
  /** `args` are the kernel's, without the one array that it writes. */
  kernel(
    kernel: (...args: never[]) => void,
    args: (Operand | boolean)[],
    options?: KernelOptions,
  ): Tensor;
}

const nodes = /* @__PURE__ */ new WeakMap<object, Node>();

function tensorOf(node: Node): Tensor {
  const tensor = Object.freeze({ shape: node.shape });
  nodes.set(tensor, node);
  return tensor;
}

function builderFor(draft: Draft): Builder {
  function nodeOf(value: unknown): Node {
    if (typeof value === 'number') return draft.constant(value);
    const node = nodes.get(value as object);
    if (node && draft.has(node)) return node;
    throw invalidGraph(
      node
        ? 'This tensor is of another graph.'
        : `Expected a tensor or a number, but got ${forGraph.show(value)}.`,
    );
  }
  const operation =
    (name: OperationName) =>
    (...given: unknown[]): Tensor => {
      const args = given.filter((arg) => arg !== undefined || arg !== given.at(-1));
      const last = args.at(-1);
      const hasOptions =
        typeof last === 'object' &&
        !!last &&
        !nodes.has(last) &&
        !ArrayBuffer.isView(last) &&
        (name === 'reshape' || !Array.isArray(last));
      const options = hasOptions ? (args.pop() as Options) : undefined;
      return tensorOf(
        draft.apply(name, args.map(nodeOf), Array.isArray(options) ? { shape: options } : options),
      );
    };
  const operations = Object.keys(OPERATIONS).map((name) => [
    name,
    operation(name as OperationName),
  ]);
  return {
    ...(Object.fromEntries(operations) as Builder),
    input: (name, shape) => tensorOf(draft.declare('input', name, shape)),
    param: (name, shape, data) => tensorOf(draft.declare('param', name, shape, () => data)),
    state: (name, shape, data) => tensorOf(draft.declare('state', name, shape, () => data)),
    next: (state, value) => draft.next(nodeOf(state), nodeOf(value)),
    output: (name, value) => draft.output(name, nodeOf(value)),
    name: (name, value) => (draft.name(nodeOf(value), name), value),
    kernel(kernel, args, options = {}): Tensor {
      if (!Array.isArray(args))
        throw invalidGraph(`kernel() takes a list of arguments, but got ${forGraph.show(args)}.`);
      const given = args.map((arg) =>
        typeof arg === 'number' || typeof arg === 'boolean' ? arg : nodeOf(arg),
      );
      return tensorOf(draft.add(kernelNode(kernel, given, options)));
    },
  };
}

/** The model that `build` describes. Each call of the builder checks its shapes at once. */
export function buildGraph(build: (g: Builder) => void): Model {
  if (typeof build !== 'function')
    throw invalidArgument(`buildGraph() takes a function, but got ${forGraph.show(build)}.`);
  const draft = new Draft();
  if (isPromise(build(builderFor(draft))))
    throw invalidArgument('The callback of buildGraph() must be synchronous.');
  return draft.finish();
}

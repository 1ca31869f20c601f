// A graph as its author wrote it, checked and in order.
import * as forGraph from 'superstep/internal';
import type { Artifact, Geometry } from 'superstep/internal';
import { invalidArgument } from '../errors';
import type { Shape, Shapes } from '../tensors';
import type { OperationName, Options } from './operations';

/** A user's kernel, and how it is launched. */
export interface KernelUse extends Pick<Geometry, 'threads' | 'block'> {
  artifact: Artifact;
  /** For each parameter: the position of one of the node's arguments, the output, or a scalar. */
  params: ({ arg: number } | 'output' | { scalar: number })[];
}

export interface Node {
  op: OperationName | 'input' | 'param' | 'state' | 'constant' | 'kernel';
  args: readonly Node[];
  shape: Shape;
  name?: string;
  options?: Options;
  /** Of a param, a state or a constant. A number stands for every element. */
  data?: Float32Array | number;
  /** A param that has this is held in 8 bits, with a scale for each index along it. */
  axis?: number;
  kernel?: KernelUse;
  /** Makes the error for a fault that shows later, at the node's place in its spec. */
  blame?: (message: string) => Error;
}

export interface Definition {
  /** Each after its arguments. Only inputs may be unused. */
  nodes: Node[];
  /** By state. */
  nexts: Map<Node, Node>;
  outputs: Map<string, Node>;
}

/** A checked graph, which never changes. */
export interface Model {
  readonly inputs: Shapes;
  readonly params: Shapes;
  readonly states: Shapes;
  readonly outputs: Shapes;
}

const definitions = /* @__PURE__ */ new WeakMap<object, Definition>();

/** What the roots depend on, each after its arguments. A graph may be deeper than the stack. */
export function inOrder<One extends object>(
  roots: Iterable<One>,
  argsOf: (one: One) => readonly One[],
): One[] {
  const [ordered, seen] = [new Set<One>(), new Set<One>()];
  const stack = [...roots].reverse();
  while (stack.length > 0) {
    const top = stack.at(-1)!;
    if (seen.has(top)) ordered.add(stack.pop()!);
    else
      stack.push(
        ...argsOf(top)
          .filter((arg) => !seen.has(arg))
          .toReversed(),
      );
    seen.add(top);
  }
  return [...ordered];
}

export const nodesOf = ({ nodes }: Definition, op: Node['op']): Node[] =>
  nodes.filter((node) => node.op === op);

export function modelOf(definition: Definition): Model {
  const shapes = (entries: (readonly [string, Node])[]): Shapes =>
    Object.freeze(Object.fromEntries(entries.map(([name, { shape }]) => [name, shape])));
  const declared = (op: Node['op']): Shapes =>
    shapes(nodesOf(definition, op).map((node) => [node.name!, node]));
  const model = Object.freeze({
    inputs: declared('input'),
    params: declared('param'),
    states: declared('state'),
    outputs: shapes([...definition.outputs]),
  });
  definitions.set(model, definition);
  return model;
}

export function definitionOf(model: Model): Definition {
  const definition = definitions.get(model);
  if (definition) return definition;
  throw invalidArgument(
    `Expected a model from buildGraph() or parseGraph(), but got ${forGraph.show(model)}.`,
  );
}

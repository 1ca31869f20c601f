// Linear nodes that can become one.
import { countOf, isSameShape } from '../tensors';
import { nodesOf, type Definition, type Node } from './model';
import type { Replace } from './rewrites';

export interface Merge {
  /** The node that it replaces. */
  last: Node;
  nodes: Node[];
  replace: Replace;
}

/** x w + bias, where w has `columns` columns. */
interface Linear {
  x: Node;
  weights: Float64Array;
  bias: Float64Array;
  /** The first is its matrix. */
  params: Node[];
  nodes: Node[];
}

const isPlainParam = (node: Node, rank: number): boolean =>
  node.op === 'param' && node.axis === undefined && node.shape.length === rank;

const valuesOf = ({ data, shape }: Node): Float64Array =>
  typeof data === 'number' ? new Float64Array(countOf(shape)).fill(data) : Float64Array.from(data!);

function product(a: Float64Array, b: Float64Array, inner: number): Float64Array {
  const [rows, columns] = [a.length / inner, b.length / inner];
  const c = new Float64Array(rows * columns);
  for (let i = 0; i < rows; i++)
    for (let k = 0; k < inner; k++)
      for (let j = 0; j < columns; j++) c[i * columns + j] += a[i * inner + k] * b[k * columns + j];
  return c;
}

const nameOf = ({ name, op }: Node): string => name ?? op;

export const describe = ({ nodes }: Merge): string => nodes.map(nameOf).join(', ');

export function mergesIn(definition: Definition): Merge[] {
  const uses = new Map<Node, number>();
  for (const node of [
    ...definition.nodes.flatMap(({ args }) => args),
    ...definition.outputs.values(),
    ...definition.nexts.values(),
  ])
    uses.set(node, (uses.get(node) ?? 0) + 1);
  const isPrivate = (node: Node): boolean => uses.get(node) === 1;

  function linearOf(node: Node): Linear | undefined {
    const { op, args } = node;
    if (!isPrivate(node)) return undefined;
    if (op === 'matmul' && isPlainParam(args[1], 2))
      return {
        x: args[0],
        weights: valuesOf(args[1]),
        bias: new Float64Array(args[1].shape[1]),
        params: [args[1]],
        nodes: [node],
      };
    const at =
      op === 'add'
        ? args.findIndex(
            (arg) => isPlainParam(arg, 1) && isSameShape(arg.shape, node.shape.slice(-1)),
          )
        : -1;
    const inner =
      at >= 0 &&
      args[1 - at].op === 'matmul' &&
      isSameShape(args[1 - at].shape, node.shape) &&
      linearOf(args[1 - at]);
    return inner
      ? {
          ...inner,
          bias: valuesOf(args[at]),
          params: [...inner.params, args[at]],
          nodes: [...inner.nodes, node],
        }
      : undefined;
  }

  function merge(
    last: Node,
    first: Linear,
    others: Node[],
    partner: Node,
    combine: () => Pick<Linear, 'weights' | 'bias'>,
  ): Merge {
    const name = `${first.params[0].name}*${partner.name}`;
    const replace: Replace = (node, draft, now) => {
      if (node !== last) return undefined;
      const { weights, bias } = combine();
      const matrix = draft.declare(
        'param',
        name,
        [weights.length / bias.length, bias.length],
        () => weights,
      );
      const y = draft.apply('matmul', [now(first.x), matrix]);
      if (!bias.some(Boolean)) return y;
      draft.name(y, name);
      return draft.apply('add', [
        y,
        draft.declare('param', `${name}.bias`, [bias.length], () => bias),
      ]);
    };
    return { last, nodes: [...first.nodes, ...others, last], replace };
  }

  // A relu between them goes too. That costs nothing where the samples never make it cut.
  function ofProducts(last: Node): Merge[] {
    const [between, second] = last.args;
    const dropped = between.op === 'relu' && isPrivate(between) ? [between] : [];
    const first =
      isPlainParam(second, 2) && linearOf(dropped.length > 0 ? between.args[0] : between);
    if (!first) return [];
    const [[rows], [inner, columns]] = [first.params[0].shape, second.shape];
    if (rows * columns > inner * (rows + columns)) return [];
    const next = (values: Float64Array): Float64Array => product(values, valuesOf(second), inner);
    return [
      merge(last, first, dropped, second, () => ({
        weights: next(first.weights),
        bias: next(first.bias),
      })),
    ];
  }

  function ofNormalisation(last: Node): Merge[] {
    const [x, ...given] = last.args;
    const first =
      x.shape.length <= 2 &&
      given.length === 4 &&
      given.every((one) => isPlainParam(one, 1)) &&
      linearOf(x);
    if (!first) return [];
    const [scale, shift, mean, variance] = given.map(valuesOf);
    const factors = scale.map(
      (value, i) => value / Math.sqrt(variance[i] + (last.options!.epsilon ?? 1e-5)),
    );
    return [
      merge(last, first, [], given[0], () => ({
        weights: first.weights.map((value, i) => value * factors[i % factors.length]),
        bias: first.bias.map((value, i) => (value - mean[i]) * factors[i] + shift[i]),
      })),
    ];
  }

  // A gradient by a param needs that param.
  if (nodesOf(definition, 'grad').length > 0) return [];
  return definition.nodes.flatMap((node) =>
    node.op === 'matmul' ? ofProducts(node) : node.op === 'batchnorm' ? ofNormalisation(node) : [],
  );
}

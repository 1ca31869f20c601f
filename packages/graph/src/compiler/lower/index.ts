// From a model's nodes to prims.
import { countOf } from '../../tensors';
import type { Definition, Node } from '../model';
import { axisIn, convolutionOf } from '../operations';
import { Arithmetic } from './arithmetic';
import { Gradients } from './gradients';
import { launchOf } from './launches';
import { batchnorm, crossEntropy, softmax, squaredError } from './layers';
import { reshaped, type Prim, type Value } from './prims';
import { Convolver, scaledProduct, type Narrow } from './products';

export interface Lowered {
  /** Each has a prim of its own, which a kernel computes. */
  outputs: Map<string, Prim>;
  nexts: Map<Node, Prim>;
  names: Map<Prim, string>;
  maker: Arithmetic;
}

class Lowering {
  readonly cx = new Arithmetic();
  readonly values = new Map<Node, Value>();
  private readonly narrow = new Map<Node, Narrow>();
  private readonly gradients = new Map<Node, Gradients>();

  /** Some gradient is taken by each of the `targets`. */
  constructor(private readonly targets: Set<Node>) {}

  private given(node: Node): Value {
    const { cx } = this;
    const { shape, axis } = node;
    if (axis === undefined) return cx.make({ kind: 'given', shape, args: [] });
    const levels = cx.make({ kind: 'given', shape, args: [], part: 'levels' });
    const scales = cx.make({
      kind: 'given',
      shape: shape.map((size, i) => (i === axis ? size : 1)),
      args: [],
      part: 'scales',
    });
    if (!this.targets.has(node)) this.narrow.set(node, { levels, scales });
    return cx.mul(levels, scales);
  }

  private narrowAlong(node: Node, rank: number, axis: number): Narrow | undefined {
    return node.shape.length === rank && node.axis === axis ? this.narrow.get(node) : undefined;
  }

  private matmul({ args }: Node, [a, b]: Value[]): Value {
    const [length] = b.shape;
    const [left, right] = [
      reshaped(a, [countOf(a.shape) / length, length]),
      reshaped(b, [length, b.shape[1] ?? 1]),
    ];
    return scaledProduct(
      this.cx,
      left,
      right,
      this.narrowAlong(args[0], 2, 0),
      this.narrowAlong(args[1], 2, 1),
    );
  }

  private conv1d({ args, options }: Node, [x, w, bias]: Value[]): Value {
    const { cx } = this;
    const sizes = convolutionOf(
      args.map(({ shape }) => shape),
      options!,
    );
    const narrow = this.narrowAlong(args[1], 3, 0);
    let y = new Convolver(cx, sizes).forward(x, narrow?.levels ?? w);
    if (narrow) y = cx.mul(y, reshaped(narrow.scales, [sizes.filters, 1]));
    return bias ? cx.add(y, reshaped(bias, [sizes.filters, 1])) : y;
  }

  private reduce({ op, options, shape }: Node, x: Value): Value {
    const axis = options!.axis === undefined ? undefined : axisIn(x.shape, options!.axis);
    const total = this.cx.reduce(
      op === 'max' ? op : 'sum',
      x,
      axis,
      axis === undefined ? axis : axis + 1,
    );
    return op === 'mean' ? this.cx.div(total, countOf(x.shape) / countOf(shape)) : total;
  }

  private lower(node: Node, args: Value[]): Value {
    const { cx } = this;
    const { op, options } = node;
    const [a, b] = args;
    switch (op) {
      case 'input':
      case 'param':
      case 'state':
        return this.given(node);
      case 'constant':
        return cx.constant(node.data as number);
      case 'kernel':
        return launchOf(cx, node.kernel!, args, node.shape);
      case 'sum':
      case 'mean':
      case 'max':
        return this.reduce(node, a);
      case 'softmax':
        return softmax(cx, a, axisIn(a.shape, options!.axis ?? -1));
      case 'matmul':
      case 'conv1d':
        return this[op](node, args);
      case 'batchnorm':
        return batchnorm(cx, args, options!.epsilon ?? 1e-5);
      case 'squaredError':
        return squaredError(cx, a, b);
      case 'crossEntropy':
        return crossEntropy(cx, a, b);
      case 'reshape':
        return a;
      case 'grad':
        if (!this.gradients.has(node.args[0]))
          this.gradients.set(node.args[0], new Gradients(cx, a));
        return this.gradients.get(node.args[0])!.by(b);
      default:
        return cx[op](a, b);
    }
  }

  add(node: Node): void {
    this.cx.node = node;
    const args = node.args.map((arg) => this.values.get(arg)!);
    const value = reshaped(this.lower(node, args), node.shape);
    // It may be another node's prim, whose other uses are no part of a gradient by this node.
    const isShared = value.prim.node !== node || node.op === 'grad';
    this.values.set(node, isShared && this.targets.has(node) ? this.cx.copy(value) : value);
  }
}

export function lower({ nodes, outputs, nexts }: Definition): Lowered {
  const lowering = new Lowering(
    new Set(nodes.filter(({ op }) => op === 'grad').map(({ args }) => args[1])),
  );
  const { cx, values } = lowering;
  for (const node of nodes) lowering.add(node);
  const names = new Map(
    nodes
      .toReversed()
      .flatMap((node): [Prim, string][] =>
        node.name ? [[values.get(node)!.prim, node.name]] : [],
      ),
  );
  const taken = new Set<Prim>();
  function sinkOf(node: Node, name: string, { shape }: Node = node): Prim {
    cx.node = node;
    const value = values.get(node)!;
    const isFree =
      !taken.has(value.prim) && value.prim.kind !== 'given' && value.prim.kind !== 'formula';
    const { prim } = isFree ? value : cx.copy(value, shape);
    names.set(prim, name);
    taken.add(prim);
    return prim;
  }
  return {
    outputs: new Map([...outputs].map(([name, node]) => [name, sinkOf(node, name)])),
    nexts: new Map(
      [...nexts].map(([state, node]) => [state, sinkOf(node, `next ${state.name}`, state)]),
    ),
    names,
    maker: cx,
  };
}

// A model in the making. The spec, the builder and every rewrite go through it, so they check alike.
import * as forGraph from 'superstep/internal';
import { invalidGraph } from '../errors';
import { LIMITS } from '../limits';
import {
  countOf,
  flatten,
  flawOf,
  isSameShape,
  mismatch,
  showShape,
  type Shape,
  type TensorData,
} from '../tensors';
import { mergeCommonNodes } from './common-nodes';
import { inOrder, modelOf, type Definition, type Model, type Node } from './model';
import { holdsClasses, shapeOf, type OperationName, type Options } from './operations';

function checkName(name: unknown): asserts name is string {
  if (typeof name !== 'string' || !name || name === '__proto__')
    throw invalidGraph(`A name must be some text, but this is ${forGraph.show(name)}.`);
}

/** Labels that are known now need not wait for a tick to be refused. */
function checkClasses(logits: Node, { op, shape, data }: Node): void {
  if (data === undefined || op === 'state' || !holdsClasses(logits.shape, shape)) return;
  const classes = logits.shape.at(-1)!;
  for (const label of typeof data === 'number' ? [data] : data)
    if (!Number.isInteger(label) || label < 0 || label >= classes)
      throw invalidGraph(
        `crossEntropy has the classes 0 to ${classes - 1}, but got the label ${label}.`,
      );
}

export class Draft {
  readonly nexts = new Map<Node, Node>();
  readonly outputs = new Map<string, Node>();
  private readonly declared = new Map<string, Node>();
  private readonly numbers = new Map<Node, number>();
  private readonly constants = new Map<number | '-0', Node>();
  private payloadBytes = 0;

  has(node: Node): boolean {
    return this.numbers.has(node);
  }

  add(node: Node): Node {
    const flaw = flawOf(node.shape);
    if (flaw) throw invalidGraph(flaw);
    if (this.numbers.size >= LIMITS.nodes)
      throw invalidGraph(`A graph has at most ${LIMITS.nodes} nodes.`);
    const own = { ...node, shape: Object.freeze([...node.shape]) };
    this.numbers.set(own, this.numbers.size);
    return own;
  }

  /** `data` is asked for its numbers only once they are known to be within the limits. */
  declare(
    op: 'input' | 'param' | 'state',
    name: string,
    shape: Shape,
    data?: () => TensorData,
  ): Node {
    checkName(name);
    if (this.declared.has(name)) throw invalidGraph(`${name} is declared twice.`);
    const node = this.add({ op, name, shape, args: [] });
    this.declared.set(name, node);
    if (!data) return node;
    const isLarge = (this.payloadBytes += 4 * countOf(shape)) > LIMITS.payloadBytes;
    const given = isLarge && op === 'param' ? undefined : data();
    if (typeof given === 'number') {
      this.payloadBytes -= op === 'state' ? 4 * countOf(shape) : 0;
      return Object.assign(node, { data: Math.fround(given) });
    }
    if (isLarge)
      throw invalidGraph(
        `With ${name}, the params and states take more than ${LIMITS.payloadBytes} bytes, which is the limit.`,
      );
    const flaw = mismatch(given, shape, name);
    if (flaw) throw invalidGraph(flaw);
    return Object.assign(node, { data: flatten(given!, shape, new Float32Array(countOf(shape))) });
  }

  constant(value: number): Node {
    const key = Object.is(value, -0) ? '-0' : value;
    if (!this.constants.has(key))
      this.constants.set(
        key,
        this.add({ op: 'constant', args: [], shape: [], data: Math.fround(value) }),
      );
    return this.constants.get(key)!;
  }

  apply(op: OperationName, args: readonly Node[], given: Options = {}): Node {
    const entries = Object.entries(given)
      .filter(([, value]) => value !== undefined)
      .sort();
    const options = Object.fromEntries(entries);
    const shape = shapeOf(
      op,
      args.map((arg) => arg.shape),
      options,
    );
    if (op === 'grad' && args[1].op === 'constant')
      throw invalidGraph('grad needs a tensor to differentiate by, but got a number.');
    if (op === 'crossEntropy') checkClasses(args[0], args[1]);
    return this.add({ op, args, shape, options });
  }

  name(node: Node, name: string): void {
    checkName(name);
    if (node.op !== 'constant') node.name ??= name;
  }

  next(state: Node, value: Node): void {
    if (state.op !== 'state')
      throw invalidGraph(`${state.name ?? 'This tensor'} is not a state, so it has no next value.`);
    if (this.nexts.has(state)) throw invalidGraph(`${state.name} has a next value already.`);
    if (value.op !== 'constant' && !isSameShape(state.shape, value.shape))
      throw invalidGraph(
        `${state.name} is ${showShape(state.shape)}, but its next value is ${showShape(value.shape)}.`,
      );
    this.nexts.set(state, value);
  }

  output(name: string, value: Node): void {
    this.name(value, name);
    if (this.outputs.has(name)) throw invalidGraph(`The output ${name} is declared twice.`);
    this.outputs.set(name, value);
  }

  /** Unless it is `lean`, every input and state stays, used or not. */
  finish(lean = false): Model {
    const { outputs } = this;
    const kept = [...this.declared.values()].filter(({ op }) => op !== 'param' && !lean);
    const still = [...this.declared.values()].find(
      (node) => node.op === 'state' && !this.nexts.has(node),
    );
    if (still)
      throw (still.blame ?? invalidGraph)(
        `The state ${still.name} has no next value. Give it one, or make it a param.`,
      );
    const roots = [...kept, ...outputs.values()];
    const live = inOrder(roots, (node) =>
      node.op === 'state' ? [this.nexts.get(node)!] : node.args,
    );
    const states = live
      .filter(({ op }) => op === 'state')
      .sort((a, b) => this.numbers.get(a)! - this.numbers.get(b)!);
    const nexts = new Map(states.map((state) => [state, this.nexts.get(state)!]));
    if (outputs.size + nexts.size === 0)
      throw invalidGraph('The graph has no output and no state.');
    const definition: Definition = {
      nodes: inOrder(
        [...kept, ...states, ...outputs.values(), ...nexts.values()],
        ({ args }) => args,
      ),
      nexts,
      outputs,
    };
    return modelOf(mergeCommonNodes(definition));
  }
}

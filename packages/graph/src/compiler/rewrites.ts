// Models that are made from other models.
import * as forGraph from 'superstep/internal';
import { invalidArgument } from '../errors';
import type { TensorData } from '../tensors';
import { Draft } from './draft';
import { definitionOf, nodesOf, type Definition, type Model, type Node } from './model';
import type { OperationName } from './operations';

/** Gives a node's replacement, or undefined to keep it. `now` gives what an earlier node has become. */
export type Replace = (node: Node, draft: Draft, now: (node: Node) => Node) => Node | undefined;

function copyOf(node: Node, draft: Draft, args: Node[]): Node {
  const { op, name, shape, data, axis, blame } = node;
  if (op === 'constant') return draft.constant(data as number);
  if (op === 'kernel') return draft.add({ ...node, args });
  if (op === 'input' || op === 'param' || op === 'state')
    return Object.assign(
      draft.declare(op, name!, shape, data === undefined ? undefined : () => data),
      { axis, blame },
    );
  return Object.assign(draft.apply(op as OperationName, args, node.options), { blame });
}

/** A draft with all that the model has, and what each of its nodes became. */
export function redraft(
  { nodes, nexts, outputs }: Definition,
  replace: Replace = () => undefined,
): [Draft, (node: Node) => Node] {
  const draft = new Draft();
  const made = new Map<Node, Node>();
  const now = (node: Node): Node => made.get(node)!;
  for (const node of nodes) {
    made.set(node, replace(node, draft, now) ?? copyOf(node, draft, node.args.map(now)));
    if (node.name) draft.name(now(node), node.name);
  }
  for (const [state, next] of nexts) draft.next(now(state), now(next));
  for (const [name, node] of outputs) draft.output(name, now(node));
  return [draft, now];
}

export const rewritten = (model: Model, replace: Replace): Model =>
  redraft(definitionOf(model), replace)[0].finish();

export function checkNames(names: unknown, known: object, kind: string): asserts names is string[] {
  if (!Array.isArray(names))
    throw invalidArgument(
      `Expected a list of the names of ${kind}s, but got ${forGraph.show(names)}.`,
    );
  const unknown = names.filter((name) => !Object.hasOwn(known, name));
  if (unknown.length > 0)
    throw invalidArgument(
      `The model has no ${kind} ${forGraph.show(unknown[0])}. It has ${Object.keys(known).slice(0, 20).join(', ') || 'none'}.`,
    );
}

/** The model with only these outputs, and only the inputs, params and states that they need. */
export function selectOutputs(model: Model, names: readonly string[]): Model {
  const [draft] = redraft(definitionOf(model));
  checkNames(names, model.outputs, 'output');
  for (const name of [...draft.outputs.keys()])
    if (!names.includes(name)) draft.outputs.delete(name);
  return draft.finish(true);
}

/** The model with other values for some of its params, or other first values for its states. */
export function withParams(model: Model, values: Record<string, TensorData>): Model {
  definitionOf(model);
  checkNames(Object.keys(values ?? {}), { ...model.params, ...model.states }, 'param or state');
  return rewritten(model, ({ op, name, shape, axis }, draft) =>
    (op === 'param' || op === 'state') && Object.hasOwn(values, name!)
      ? Object.assign(
          draft.declare(op, name!, shape, () => values[name!]),
          { axis },
        )
      : undefined,
  );
}

/** The params whose every use is a product that can read them in 8 bits, each with the axis of its channels. */
export function quantisable(definition: Definition): Map<Node, number> {
  const axes = new Map<Node, Set<number | undefined>>(
    nodesOf(definition, 'param').map((param) => [param, new Set()]),
  );
  for (const { op, args } of definition.nodes) {
    args.forEach((arg, i) => {
      const rank = arg.shape.length;
      axes
        .get(arg)
        ?.add(
          op === 'matmul' && rank === 2
            ? i
            : op === 'conv1d' && i === 1 && rank === 3
              ? 0
              : undefined,
        );
    });
  }
  for (const node of [...definition.outputs.values(), ...definition.nexts.values()])
    axes.get(node)?.add(undefined);
  const isFinite = ({ data }: Node): boolean =>
    typeof data === 'object' && data.every(Number.isFinite);
  return new Map(
    [...axes].flatMap(([param, [axis, ...others]]): [Node, number][] =>
      axis !== undefined && others.length === 0 && param.axis === undefined && isFinite(param)
        ? [[param, axis]]
        : [],
    ),
  );
}

/** The model with these params in 8 bits. The default is all that only `matmul` or `conv1d` read. */
export function quantiseGraph(model: Model, names?: readonly string[]): Model {
  const axes = quantisable(definitionOf(model));
  if (names !== undefined)
    checkNames(
      names,
      Object.fromEntries([...axes.keys()].map(({ name }) => [name, true])),
      'quantisable param',
    );
  return rewritten(model, (node, draft) =>
    axes.has(node) && (names?.includes(node.name!) ?? true)
      ? Object.assign(
          draft.declare('param', node.name!, node.shape, () => node.data!),
          { axis: axes.get(node) },
        )
      : undefined,
  );
}

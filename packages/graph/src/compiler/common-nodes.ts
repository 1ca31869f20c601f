// Common subexpression elimination: one node serves all that compute the same.
import { nodesOf, type Definition, type Node } from './model';

/** A gradient by a node counts the uses of that node alone, so such a node is never merged. */
export function mergeCommonNodes(definition: Definition): Definition {
  const apart = new Set(nodesOf(definition, 'grad').map(({ args }) => args[1]));
  const nodes: Node[] = [];
  const places = new Map<Node, number>();
  const byWork = new Map<string, number>();
  const now = (node: Node): Node => nodes[places.get(node)!];

  function workOf(node: Node): string | undefined {
    const { op, args, options } = node;

    if (args.length === 0 || op === 'kernel' || apart.has(node)) return undefined;
    return JSON.stringify([op, args.map((arg) => places.get(arg)), options]);
  }

  for (const node of definition.nodes) {
    const work = workOf(node);
    const place =
      (work ? byWork.get(work) : undefined) ??
      nodes.push({ ...node, args: node.args.map(now) }) - 1;
    if (work) byWork.set(work, place);
    places.set(node, place);
    nodes[place].name ??= node.name;
  }
  return {
    nodes,
    nexts: new Map([...definition.nexts].map(([state, next]) => [now(state), now(next)])),
    outputs: new Map([...definition.outputs].map(([name, node]) => [name, now(node)])),
  };
}

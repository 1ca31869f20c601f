// Finds the singles that a loop builds up: running sums, and running products.
import type { ArrayVariable, Expr, For, Loop, Stmt } from '../../ir/nodes';
import type { OpName } from '../../ir/ops';
import { declaredIn, resultsOf, slotRead, visitStatements, type Slot } from '../../ir/walk';
import { getOrInsert } from '../../maps';

/** The slots that hand one running value on to each other. */
export type Chain = ReadonlySet<Slot>;

type Positions = Partial<Record<OpName, number[]>>;

/** The positions at which operations may take a chain's value. */
export interface Steps {
  /** These extend it. */
  links: Positions;
  /** These give it as it is, or give another value. */
  choices: Positions;
}
export const SUMS: Steps = {
  links: { add: [0, 1], sub: [0] },
  choices: { select: [1, 2], min: [0, 1], max: [0, 1] },
};
export const PRODUCTS: Steps = {
  links: { mul: [0, 1], div: [0], quotient: [0] },
  choices: { select: [1, 2] },
};

/** JavaScript holds its elements as doubles. It rounds those of a typed array as a device does. */
export const isLiteral = ({ space, literal }: ArrayVariable): boolean =>
  space === 'private' && !!literal;

export function written(stmt: Stmt): { slot: Slot; value: Expr } | undefined {
  if (stmt.kind === 'store') return { slot: stmt.array, value: stmt.value };
  const isSet = stmt.kind === 'declare' || stmt.kind === 'assign';
  return isSet && stmt.value ? { slot: stmt.variable, value: stmt.value } : undefined;
}

/** The slots whose value an expression may hand on. */
export function origins(expr: Expr, steps: Steps): Slot[] {
  const slot = slotRead(expr);
  if (expr.kind !== 'op') return slot ? [slot] : [];
  const positions = steps.choices[expr.op] ?? steps.links[expr.op] ?? [];
  return positions.flatMap((i) => origins(expr.args[i], steps));
}

/** The sets of nodes that all lead to each other, by Tarjan's algorithm. */
export function components<Node>(edges: Map<Node, Node[]>): Set<Node>[] {
  const found: Set<Node>[] = [];
  const depths = new Map<Node, number>();
  const stack: Node[] = [];
  function search(node: Node): number {
    if (depths.has(node)) return depths.get(node)!;
    const depth = stack.push(node) - 1;
    depths.set(node, depth);
    const lowest = (edges.get(node) ?? []).reduce(
      (low, next) => Math.min(low, search(next)),
      depth,
    );
    if (lowest < depth) return lowest;
    const members = stack.splice(depth);
    for (const member of members) depths.set(member, Infinity);
    if (members.length > 1 || edges.get(node)?.includes(node)) found.push(new Set(members));
    return Infinity;
  }
  for (const node of edges.keys()) search(node);
  return found;
}

export class Chains {
  readonly bySlot = new Map<Slot, Chain>();

  constructor(
    body: Stmt[],
    private readonly steps: Steps,
  ) {
    const own = declaredIn(body);
    const edges = new Map<Slot, Slot[]>();
    visitStatements(body, (stmt) => {
      for (const result of resultsOf(stmt)) own.delete(result);
      if (stmt.kind === 'atomic') own.delete(stmt.array);
      const { slot, value } = written(stmt) ?? {};
      if (slot && value?.type === 'f32' && (slot.kind === 'variable' || isLiteral(slot)))
        getOrInsert(edges, slot, () => []).push(...origins(value, steps));
    });
    for (const slot of edges.keys()) if (!own.has(slot)) edges.delete(slot);
    for (const chain of components(edges)) for (const slot of chain) this.bySlot.set(slot, chain);
  }

  /** The position of the operand by which a step takes the chain's value, if the expression is a step. */
  linkOf(expr: Expr, chain: Chain): number | undefined {
    if (expr.kind !== 'op') return undefined;
    return this.steps.links[expr.op]?.find((i) => this.handsOn(expr.args[i], chain));
  }

  /** The values among which an expression chooses, if it does. */
  armsOf(expr: Expr): Expr[] | undefined {
    return expr.kind === 'op' ? this.steps.choices[expr.op]?.map((i) => expr.args[i]) : undefined;
  }

  handsOn(expr: Expr, chain: Chain): boolean {
    return origins(expr, this.steps).some((slot) => chain.has(slot));
  }

  /** The steps by which a value extends the chain. */
  stepsIn(expr: Expr, chain: Chain): Expr[] {
    if (expr.kind !== 'op') return [];
    const arms = this.armsOf(expr);
    if (arms) return arms.flatMap((arm) => this.stepsIn(arm, chain));
    const link = this.linkOf(expr, chain);
    return link === undefined ? [] : [...this.stepsIn(expr.args[link], chain), expr];
  }

  /** The slots in which a loop takes a chain from one round to the next. */
  carriedBy(loop: Loop | For): Slot[] {
    const inner = declaredIn(loop.body);
    const carried = new Set<Slot>();
    visitStatements(loop.body, (stmt) => {
      const slot = written(stmt)?.slot;
      if (slot && this.bySlot.has(slot) && !inner.has(slot)) carried.add(slot);
    });
    return [...carried];
  }
}

// Spells out what happens at an index that may be out of range.
import { analyseUniformity } from '../analyse/uniformity';
import { canFault } from '../analyse/usage';
import { declare, int, jump, lengthOf, op, read, variable, when } from '../ir/build';
import type { ArrayVariable, Expr, Kernel, Span, Stmt, Store } from '../ir/nodes';
import {
  contains,
  escapes,
  mapBodies,
  mayFault,
  rewriteExpressions,
  rewriteStatements,
} from '../ir/walk';

export interface Site {
  at: Span;
  array: string;
}

/** The places that can reject a launch. A fault names one by its number, counted from 1. */
export class Sites {
  readonly all: Site[] = [];
  private readonly numbers = new Map<string, number>();

  numberOf(at: Span, { name }: ArrayVariable): number {
    const key = `${at.start.index} ${at.end.index} ${name}`;
    if (!this.numbers.has(key)) this.numbers.set(key, this.all.push({ at, array: name }));
    return this.numbers.get(key)!;
  }
}

/** For `unchecked` kernels. A constant index keeps its guard: WGSL refuses one that is out of range. */
export function dropGuards(kernel: Kernel): Kernel {
  if (!kernel.options.unchecked) return kernel;
  const drop = <Node extends Expr | Stmt>(node: Node): Node =>
    (node.kind === 'load' || node.kind === 'store') && node.index.kind !== 'const'
      ? { ...node, guarded: false }
      : node;
  return { ...kernel, body: rewriteStatements(rewriteExpressions(kernel.body, drop), drop) };
}

/** Wraps each guarded read's index in `check`. */
export function checkReads(kernel: Kernel, sites: Sites): Kernel {
  const check = <Node extends Expr | Stmt>(node: Node): Node => {
    // JavaScript would grow an array literal, which a kernel cannot.
    const faults = node.kind === 'load' || (node.kind === 'store' && node.array.growthVisible);
    if (!faults || !node.guarded) return node;
    const site = int(sites.numberOf(node.at ?? kernel.at, node.array));
    return {
      ...node,
      guarded: false,
      index: op('check', [node.index, lengthOf(node.array), site]),
    };
  };
  return { ...kernel, body: rewriteStatements(rewriteExpressions(kernel.body, check), check) };
}

function guardStore(stmt: Store): Stmt[] {
  const before: Stmt[] = [];
  const named = (name: string, value: Expr): Expr => {
    const holder = variable(name, value.type);
    before.push(declare(holder, value, stmt.at));
    return read(holder);
  };
  const isSimple =
    stmt.index.kind === 'read' || stmt.index.kind === 'const' || stmt.index.kind === 'builtin';
  const index = isSimple ? stmt.index : named('index', stmt.index);
  // A read that faults does so even if the write is dropped.
  const value = contains(stmt.value, mayFault) ? named('value', stmt.value) : stmt.value;
  const inside = op('within', [index, lengthOf(stmt.array)]);
  if (index.kind === 'const' && index.value < 0) return before;
  if (inside.kind === 'const' && !inside.value) return before;
  return [...before, when(inside, [{ ...stmt, index, value, guarded: false }], [], stmt.at)];
}

/** Puts each guarded write to the chosen arrays inside an `if`. */
export function guardWrites(
  kernel: Kernel,
  needs: (array: ArrayVariable) => boolean = () => true,
): Kernel {
  const body = rewriteStatements(kernel.body, (stmt) =>
    stmt.kind === 'store' && stmt.guarded && needs(stmt.array) ? guardStore(stmt) : stmt,
  );
  return { ...kernel, body };
}

/**
 * A GPU thread runs on after a fault, with a wrong value. So that it still ends, every loop whose
 * end depends on memory also ends on a fault.
 */
export function endLoopsOnFault(kernel: Kernel): Kernel {
  if (!canFault(kernel)) return kernel;
  const { divergent } = analyseUniformity(kernel, (expr) =>
    expr.kind === 'load' ? 'read' : undefined,
  );
  const run = (body: Stmt[]): Stmt[] =>
    body.map((stmt) => {
      const inner = mapBodies(stmt, run);
      if (stmt.kind !== 'loop' || inner.kind !== 'loop' || stmt.rounds) return inner;
      if (![...escapes(stmt.body)].some((exit) => divergent.has(exit))) return inner;
      const leave = when(op('faulted', [], 'bool'), [jump(stmt.label)]);
      return {
        ...inner,
        body: inner.body.toSpliced(inner.body[0]?.kind === 'if' ? 1 : 0, 0, leave),
      };
    });
  return { ...kernel, body: run(kernel.body) };
}
